package model

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// AllExports lists, once each, the names under `exports` in a recipe and in the components that it uses.
func (r *Recipe) AllExports() (all []value.Value) {
	visited, listed := map[*Recipe]bool{}, map[string]bool{}
	var visit func(*Recipe)
	visit = func(r *Recipe) {
		if r == nil || visited[r] {
			return
		}
		visited[r] = true
		for _, name := range r.Exports {
			if !listed[name.Text] {
				listed[name.Text], all = true, append(all, name)
			}
		}
		for i := range r.Resources {
			if use := r.Resources[i].Use; use != nil {
				visit(use.Component)
			}
		}
	}
	visit(r)
	return all
}

// checkExports refuses those of the names that a recipe keeps private, or computes.
func checkExports(r *Recipe, names []value.Value) error {
	var problems []error
	for _, name := range names {
		is := func(v Var) bool { return v.Name == name.Text }
		if i := slices.IndexFunc(r.Vars, is); i >= 0 && (r.Vars[i].Sensitive || r.Vars[i].Secret.Kind != value.Null) {
			problems = append(problems, diag.Errorf(name.At, "cannot export %s: it is sensitive, and the stream shows what is exported", name.Text))
		} else if slices.ContainsFunc(r.Computed, is) {
			problems = append(problems, diag.Errorf(name.At, "cannot export %s: it is computed for one host at a time (export the vars that it is computed from)", name.Text))
		}
	}
	return errors.Join(problems...)
}

// Exported returns a host's exported vars as the stream has them, or nil if it has none. One that the
// recipe declares has the value and the type that vars.NAME has on that host. Overrides go by name.
func Exported(r *Recipe, names []value.Value, overrides map[string]Override) (json.RawMessage, error) {
	vars := value.MapOf()
	for _, name := range names {
		o, overridden := overrides[name.Text]
		set, err := setting{known: o.Value}, error(nil)
		if i := slices.IndexFunc(r.Vars, func(v Var) bool { return v.Name == name.Text }); i >= 0 && overridden {
			set, err = override(r.Vars[i], o)
		} else if i >= 0 {
			set, err = ownSetting(r.Vars[i])
		}
		if err != nil {
			return nil, err
		}
		if set.known.Kind != value.Null {
			vars.Fields = append(vars.Fields, value.Field{Name: name.Text, Value: set.known})
		}
	}
	if len(vars.Fields) == 0 {
		return nil, nil
	}
	return encoder{keepsUnquoted: true}.encode(vars), nil
}
