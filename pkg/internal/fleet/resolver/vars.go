package resolver

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/fleet/inventory"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// maxRecent bounds the expansions kept for one recipe, so that memory does not follow the fleet.
const maxRecent = 8

// overrides holds the values that outrank a recipe's own.
type overrides struct {
	flags     map[string]string
	inventory *inventory.Inventory
	// file is the inventory's absolute path.
	file string
	// sensitive holds the vars that any recipe declares so.
	sensitive map[string]bool
	shared    sharedInventory
}

// sensitiveVars says of each var that a recipe declares whether any declares it sensitive.
func (w *work) sensitiveVars() map[string]bool {
	sensitive := map[string]bool{}
	for _, p := range w.parts {
		for _, v := range p.recipe.Vars {
			sensitive[v.Name] = sensitive[v.Name] || isSensitive(v)
		}
	}
	return sensitive
}

func newOverrides(flags []string, f *fleet, w *work) (*overrides, error) {
	sensitive := w.sensitiveVars()
	o := &overrides{flags: map[string]string{}, inventory: f.inventory, sensitive: sensitive}
	for _, flag := range flags {
		name, text, assigns := strings.Cut(flag, "=")
		_, twice := o.flags[name]
		switch isSensitive, declared := sensitive[name]; {
		case !assigns || name == "":
			return nil, errors.New("--var needs NAME=VALUE")
		case !declared && w.computes(name):
			return nil, fmt.Errorf("--var %s: a computed var cannot be overridden (set the vars that it is computed from)", name)
		case !declared:
			return nil, fmt.Errorf("--var %s: no recipe declares that var%s", name, diag.Hint(name, slices.Sorted(maps.Keys(sensitive))))
		case isSensitive:
			return nil, fmt.Errorf("--var %s: the var is sensitive, and others can read a command line (set it in the inventory, or use a secret)", name)
		case twice:
			return nil, fmt.Errorf("--var %s is given twice", name)
		}
		o.flags[name] = text
	}
	var err error
	if f.inventory != nil {
		o.file, err = absolute(f.source.Name())
	}
	return o, err
}

func isSensitive(v model.Var) bool { return v.Sensitive || v.Secret.Kind != value.Null }

// of returns the winning override of each var that has one.
func (o *overrides) of(recipe *model.Recipe, host string) ([]model.Override, error) {
	var all []model.Override
	var problems []error
	for _, v := range recipe.Vars {
		override, err := o.find(host, v.Name, isSensitive(v))
		if override != nil {
			all = append(all, *override)
		}
		problems = append(problems, err)
	}
	return all, errors.Join(problems...)
}

// find returns the winning override of one var, or nil.
func (o *overrides) find(host, name string, sensitive bool) (*model.Override, error) {
	if text, set := o.flags[name]; set {
		return &model.Override{Name: name, Value: value.Text(text), From: model.FromFlag}, nil
	}
	if o.inventory == nil {
		return nil, nil
	}
	setting, err := o.inventory.Var(host, name, sensitive)
	if setting == nil {
		return nil, err
	}
	return &model.Override{Name: name, Value: setting.Value, From: setting.From, File: o.file, Pointer: setting.Pointer}, nil
}

// expand returns a recipe as it is on one host. Hosts whose values have the same origins share the work.
func (o *overrides) expand(p *part, host string) (*model.Expansion, error) {
	all, err := o.of(p.recipe, host)
	if err != nil || len(all) == 0 && !p.declared.NamesInventory() {
		return p.declared, err
	}
	var origins strings.Builder
	for _, override := range all {
		fmt.Fprintf(&origins, "%q%q", override.Name, override.Pointer)
	}
	if expansion, known := p.recent[origins.String()]; known {
		return expansion, nil
	}
	expansion, err := o.expandAnew(p, host, all)
	if err != nil || expansion.NamesOwnHost() {
		return expansion, err
	}
	if len(p.recent) == maxRecent {
		clear(p.recent)
	}
	p.recent[origins.String()] = expansion
	return expansion, nil
}

// expandAnew brings in the inventory's data only for a recipe that names it, which a host's vars may decide.
func (o *overrides) expandAnew(p *part, host string, all []model.Override) (*model.Expansion, error) {
	if p.inventory == nil && !p.declared.NamesInventory() {
		if expansion, err := model.Expand(p.recipe, all); err != nil || !expansion.NamesInventory() {
			return expansion, onHost(host, err)
		}
	}
	view, err := o.view(p, host)
	if err != nil {
		return nil, err
	}
	expansion, err := model.ExpandWith(p.recipe, all, view)
	return expansion, onHost(host, o.advise(err))
}

// onHost says of each problem that it took one host's vars to bring it out.
func onHost(host string, err error) error {
	var problems []error
	for _, p := range diag.Problems(err) {
		problems = append(problems, diag.Errorf(p.At, "with the vars of %s: %s", host, p.Message))
	}
	return errors.Join(problems...)
}
