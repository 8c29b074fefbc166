package template

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nikolalohinski/gonja/v2/exec"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// roots are the names under which a template sees its scope.
var roots = []string{"vars", "item", "facts", "registers", "template"}

// jinja is a template of that engine, with all the files that it includes.
type jinja struct {
	main *exec.Template
	uses []use
}

func (t *jinja) references() []expr.Reference {
	var refs []expr.Reference
	seen := map[expr.Reference]bool{}
	for _, u := range t.uses {
		ref := expr.Reference{Root: u.path[0]}
		if len(u.path) > 1 {
			ref.Name = u.path[1]
		}
		if slices.Contains(roots, ref.Root) && !seen[ref] {
			seen[ref], refs = true, append(refs, ref)
		}
	}
	return refs
}

func (t *jinja) render(s expr.Scope) (value.Value, error) {
	visible := t.visible(s)
	result := value.Value{Kind: value.Unknown, Sensitive: visible.HasSensitive()}
	if err := t.checkUses(s); err != nil || visible.HasUnknown() {
		return result, err
	}
	var out strings.Builder
	r := &run{sensitive: result.Sensitive}
	if err := r.execute(t.main, native(visible).(map[string]any), &out); err != nil {
		return value.Value{}, err
	}
	result.Kind, result.Text = value.String, out.String()
	return result, nil
}

// visible returns the parts of the scope that the template names. It can reach no others.
func (t *jinja) visible(s expr.Scope) value.Value {
	whole, members := map[string]bool{}, map[string][]value.Field{}
	seen := map[[2]string]bool{}
	for _, u := range t.uses {
		root := u.path[0]
		if len(u.path) == 1 || s.Root(root).Kind != value.Map {
			whole[root] = true
		} else if key := [2]string{root, u.path[1]}; !seen[key] {
			seen[key] = true
			if v, ok := s.Root(root).Get(u.path[1]); ok {
				members[root] = append(members[root], value.Field{Name: u.path[1], Value: v})
			}
		}
	}
	visible := value.MapOf()
	// Salt's templates name their context with no prefix.
	for _, f := range s.Template.Fields {
		if whole[f.Name] && s.Root(f.Name).Kind == value.Null {
			f.Value.Sensitive = f.Value.Sensitive || s.Template.Sensitive
			visible.Fields = append(visible.Fields, f)
		}
	}
	for _, root := range roots {
		switch v := s.Root(root); {
		case v.Kind == value.Null:
		case whole[root]:
			visible.Fields = append(visible.Fields, value.Field{Name: root, Value: v})
		default:
			visible.Fields = append(visible.Fields, value.Field{Name: root, Value: value.MapOf(members[root]...)})
		}
	}
	return visible
}

// checkUses finds what can be found without rendering, which an unknown value rules out.
func (t *jinja) checkUses(s expr.Scope) error {
	var problems []error
	for _, u := range t.uses {
		var err error
		if u.certain {
			_, err = s.Lookup(u.path...)
		}
		if err == nil && u.path[0] == "registers" {
			err = checkStreams(s, u.path)
		}
		if err != nil {
			problems = append(problems, diag.Errorf(u.at, "%v", err))
		}
	}
	return errors.Join(problems...)
}

// checkStreams refuses a path through which a cut stream can be reached.
func checkStreams(s expr.Scope, path []string) error {
	for _, register := range s.Registers.Fields {
		for _, stream := range []string{"stdout", "stderr"} {
			full := []string{"registers", register.Name, stream}
			if n := min(len(path), len(full)); register.Value.Has(stream) && slices.Equal(path[:n], full[:n]) {
				if _, err := s.Lookup(full...); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// native returns a fresh copy of v as gonja takes it, which a template may change.
func native(v value.Value) any {
	switch v.Kind {
	case value.Null:
		return nil
	case value.Bool:
		return v.IsTrue()
	case value.Number:
		// A number that would not print as it was typed, such as 1.10 or 0644, stays text.
		if n, err := strconv.Atoi(v.Text); err == nil && strconv.Itoa(n) == v.Text {
			return n
		}
		if f, err := strconv.ParseFloat(v.Text, 64); err == nil && exec.AsValue(f).String() == v.Text {
			return f
		}
	case value.List:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = native(item)
		}
		return items
	case value.Map:
		entries := make(map[string]any, len(v.Fields))
		for _, f := range v.Fields {
			entries[f.Name] = native(f.Value)
		}
		return entries
	}
	return v.Text
}
