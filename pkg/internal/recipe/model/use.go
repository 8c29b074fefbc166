package model

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// unit is a recipe or a component as it is being expanded in one scope, with what its uses pass down.
type unit struct {
	*scope
	recipe *Recipe
	// entry is the use that opened the scope, and given holds the fields of its `with`.
	entry *Resource
	given map[string]value.Value
	// callersFolder is that of the file in which the use is written.
	callersFolder string
	// record is what the stream says of the scope.
	record *stream.Vars

	// These hold for all its resources.
	sensitive bool
	links     []Link
	notify    []value.Value
	tags      []string
}

// expandUse expands a component for one use, or for one item of a looped use.
func (e *expander) expandUse(caller *unit, declared *Resource, index *int, item value.Value) {
	d := e.expandEntry(caller, declared, index, item)
	use := d.Node
	use.with = value.Value{}
	if e.stopped {
		return
	}
	if !e.checkUse(d, declared) {
		e.declareUse(use)
		caller.markIDsUnknown()
		return
	}
	// Naming a sensitive var makes the condition sensitive, but not all that the use gives.
	guard := *use
	e.references.each(use.when.get(), true, func(r expr.Reference, _ diag.Position) {
		guard.Sensitive = guard.Sensitive || guard.drawsOnSensitive(r)
	})
	guard.conceal()
	use.when = guard.when

	u := &unit{
		scope: e.openScope(use), recipe: declared.Use.Component, entry: declared, given: given(declared),
		callersFolder: d.folder, sensitive: use.Sensitive, links: d.links, notify: d.notify, tags: d.tags,
	}
	u.record = &stream.Vars{Scope: string(u.address), Origin: use.Origin, When: e.conceal(&declared.Place, "/when", condition(use.when.get()))}
	// The item may be where the value of a sensitive input is written.
	hidden := guard.Sensitive || slices.ContainsFunc(u.recipe.Vars, func(v Var) bool {
		return v.Sensitive && namesItem(u.given[v.Name])
	})
	u.record.Item = e.encodeItem(d, hidden)
	e.expandUnit(u, nil)
}

func given(declared *Resource) map[string]value.Value {
	all := map[string]value.Value{}
	for _, f := range declared.With.Fields {
		if f.Value.Kind != value.Null {
			all[f.Name] = f.Value
		}
	}
	return all
}

// checkUse holds a use to what its component declares. It reports whether the component can be expanded.
func (e *expander) checkUse(d *draft, declared *Resource) bool {
	component, with := declared.Use.Component, declared.With
	if name := d.address().Name; !address.FitsUse(name) && !strings.Contains(name, "{{") {
		return e.reportFor(d, diag.Errorf(declared.ID.At, "the id of a use cannot be empty or hold a slash or a bracket, since it starts the ids of its resources: rename it"))
	}
	if component == nil {
		return false // the loader has said so
	}
	if component.Partial {
		e.reportIn(newScope(d.address().Inside(), d.Node), diag.Place(declared.Use.At, component.Problems))
		return false
	}
	if e.checkedUses[declared] {
		return true
	}
	var problems []error
	var names []string
	for _, v := range component.Vars {
		names = append(names, v.Name)
	}
	private := d.Sensitive || slices.ContainsFunc(component.Vars, func(v Var) bool { return v.Sensitive })
	misspelled := map[string]bool{}
	for _, f := range with.Fields {
		if slices.Contains(names, f.Name) {
			continue
		}
		meant, near := diag.Nearest(f.Name, names)
		misspelled[meant] = true
		switch {
		case slices.ContainsFunc(component.Computed, func(v Var) bool { return v.Name == f.Name }):
			problems = append(problems, diag.Errorf(f.At, "with cannot set %q, which %s computes: set the inputs that it is computed from", f.Name, component.Path))
		case f.Value.Kind == value.Null:
			problems = append(problems, diag.Errorf(f.At, "unknown input with no value: %s", diag.CommaAdvice))
		case private && !near:
			problems = append(problems, diag.Errorf(f.At, "%s has no such input or var%s", component.Path, diag.Hint("", names)))
		default:
			problems = append(problems, diag.Errorf(f.At, "%s has no input or var %q%s", component.Path, f.Name, diag.Hint(f.Name, names)))
		}
	}
	for _, v := range component.Vars {
		if v.Required() && !with.Has(v.Name) && !misspelled[v.Name] && InputTypes[v.Input.Type] != value.Null {
			problems = append(problems, diag.Errorf(cmp.Or(with.At, d.at), "%s needs the input %s: add it to with", component.Path, v.Describe()))
		}
	}
	// Such faults leave inputs unknown, and the component can still be checked.
	e.reportFor(d, errors.Join(problems...))
	e.checkedUses[declared] = true
	return true
}

// give sets up a var whose value a use gives.
func (u *unit) give(declared Var, given value.Value, v *variable) (setting, error) {
	set := setting{Place: u.entry.Place, from: fromUse, written: given}
	set.Pointer += "/with/" + document.EscapePointer(declared.Name)
	v.at = given.At
	switch {
	case given.Kind == value.Unknown:
		set.known = unknown
	case isSecret(declared, given):
		return set.admitted(declared, "with."+declared.Name, given)
	default:
		v.expression, v.user, v.input = given, u.use, typeOf(declared)
		v.folder = u.callersFolder
	}
	return set, nil
}

// tryComponent checks a component that a loop uses for no item, as validate would check it by itself.
func (e *expander) tryComponent(d *draft, declared *Resource) {
	if e.checkedUses[declared] || !e.checkUse(d, declared) {
		return
	}
	trial := newExpander(e.recipe)
	trial.home, trial.secretsUnopened, trial.uses, trial.opened, trial.checkedUses = e.home, e.secretsUnopened, e.uses, e.opened, e.checkedUses
	trial.top, trial.incomplete, trial.trial = e.top, true, true
	use := *d.Node
	use.when, use.LoopIndex = Optional{}, nil
	use.scope = &scope{address: d.scope.address, use: d.scope.use, vars: d.scope.vars, variables: d.scope.variables}
	u := &unit{scope: trial.openScope(&use), recipe: declared.Use.Component, entry: declared, given: given(declared), record: new(stream.Vars), sensitive: use.Sensitive}
	for name := range u.given {
		u.given[name] = unknown
	}
	trial.expandUnit(u, nil)
	trial.finish()
	trial.noteNames()
	e.problems, e.stopped = append(e.problems, trial.problems...), e.stopped || trial.stopped
	e.secretUses = append(e.secretUses, trial.secretUses...)
}

// markIDsUnknown notes that not all the ids in a scope are known, and so neither in those around it.
func (s *scope) markIDsUnknown() {
	for outer := range s.outward {
		outer.idsUnknown = true
	}
}

// findHandler returns the full id of the handler that a scope means by a name: its own, or that of the nearest caller.
func (e *expander) findHandler(s *scope, name value.Value) (value.Value, bool) {
	for outer := range s.outward {
		if h := e.handlers[outer.address.ID(name.Text)]; h != nil {
			name.Text = h.ID
			return name, !h.user.scope.off
		}
	}
	if e.trial || s.idsUnknown || e.exhausted(s, name.At) {
		return name, false
	}
	visible := map[string]bool{}
	for outer := range s.outward {
		for _, h := range e.handlerNames[outer] {
			visible[h] = true
		}
	}
	e.reportIn(s, diag.Errorf(name.At, "notify names %q, but no handler has that id%s", name.Text, hint(e.compiler, name.Text, visible)))
	return name, false
}

// inherit adds to a resource or a use what the uses around it say.
func (u *unit) inherit(d *draft) {
	// What an inner on_change names is itself held to the outer one, so it is enough to wait for that.
	waits := slices.ContainsFunc(d.links, func(l Link) bool { return l.Kind == OnChange })
	for _, l := range u.links {
		if waits {
			l.Kind = Require
		}
		d.links = append(d.links, l)
	}
	d.notify = append(d.notify, u.notify...)
	for _, tag := range u.tags {
		if !slices.Contains(d.tags, tag) {
			d.tags = append(d.tags, tag)
		}
	}
}

// checkOwnership refuses an id that the stream would take to lie in a component.
func (e *expander) checkOwnership(s *scope, id string, at diag.Position) {
	if other := e.scopeOf(id); other != nil && other != s && other.use != nil {
		e.reportIn(s, diag.Errorf(at, "the id %q would lie inside the use %q%s: rename one", id, other.address, also(other.use.at)))
	}
}

// leastUses counts the uses that a recipe makes whatever its vars are, so that most recipes with too many are refused unexpanded.
func leastUses(r *Recipe, counted map[*Recipe]int) (int, error) {
	total, done := counted[r]
	if done {
		return total, nil
	}
	for _, entry := range r.Resources {
		loop, times := entry.Loop.get(), 1
		if loop.Kind != value.Null {
			times = len(loop.Items)
		}
		if entry.Use == nil || entry.Use.Component == nil || times == 0 {
			continue
		}
		inner, err := leastUses(entry.Use.Component, counted)
		if err != nil {
			return 0, err
		}
		if total += times * (1 + inner); total > MaxUses {
			return 0, diag.Place(entry.At, errTooManyUses)
		}
	}
	counted[r] = total
	return total, nil
}
