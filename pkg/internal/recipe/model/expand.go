package model

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

type expander struct {
	*compiler
	recipe *Recipe
	// home is the absolute path of the recipe's folder.
	home    string
	records Records
	// places holds where each draft is written, and handlerPlaces each handler.
	places, handlerPlaces []*Place
	// loops holds the list that each looped draft comes from, as it is written.
	loops map[*draft]value.Value
	// refs holds the ref to each file and pointer.
	refs map[[2]string]ref
}

func newExpander(recipe *Recipe) *expander {
	return &expander{compiler: newCompiler(), recipe: recipe, loops: map[*draft]value.Value{}, refs: map[[2]string]ref{}}
}

// Expand applies overrides to a recipe, unrolls its loops, and validates all
// that can be known without a host. It reports every problem, in file order.
func Expand(recipe *Recipe, overrides []Override) (*Expansion, error) {
	e := newExpander(recipe)
	if err := e.expand(overrides); err != nil {
		return nil, err
	}
	expansion := e.expansion()
	if len(e.problems) > 0 {
		return nil, errors.Join(e.problems...)
	}
	return expansion, nil
}

// SecretUses lists the references to age files in a recipe that is valid but for those files.
func SecretUses(recipe *Recipe) ([]SecretUse, error) {
	e := newExpander(recipe)
	e.trusting = true
	err := e.expand(nil)
	return e.uses, err
}

func (e *expander) expand(overrides []Override) (err error) {
	if e.home, err = filepath.Abs(filepath.Dir(e.recipe.Path)); err != nil {
		return err
	}
	e.confined = e.recipe.Confined
	e.report(e.recipe.Problems)
	if !e.recipe.Partial {
		e.expandVars(overrides)
		e.declareBackup(e.identifiers("a backup path", e.recipe.Backup, value.Value{}))
		for i := range e.recipe.Handlers {
			e.expandHandler(&e.recipe.Handlers[i])
		}
		for i := range e.recipe.Resources {
			e.expandResource(&e.recipe.Resources[i])
		}
		e.finish()
	}
	return inFileOrder(errors.Join(e.problems...))
}

func inFileOrder(err error) error {
	problems, files := diag.Problems(err), map[string]int{}
	for _, p := range problems {
		if _, seen := files[p.At.File]; !seen {
			files[p.At.File] = len(files)
		}
	}
	slices.SortStableFunc(problems, func(a, b diag.Problem) int {
		return cmp.Or(files[a.At.File]-files[b.At.File], a.At.Line-b.At.Line, a.At.Column-b.At.Column)
	})
	sorted := make([]error, len(problems))
	for i := range problems {
		sorted[i] = &problems[i]
	}
	return errors.Join(sorted...)
}

// identifiers evaluates a list of names, and leaves out those that it reports.
func (e *expander) identifiers(name string, written []value.Value, item value.Value) []value.Value {
	var all []value.Value
	for _, v := range written {
		if v, err := e.identifier(name, v, item); e.report(err) {
			all = append(all, v)
		}
	}
	return all
}

func (e *expander) expandHandler(declared *HandlerDeclaration) {
	id, err := e.identifier("id", declared.ID, value.Value{})
	if !e.report(err) {
		return
	}
	var service value.Value
	if declared.Service.IsScalar() {
		if v, err := e.identifier("service", declared.Service, value.Value{}); e.report(err) {
			service = v
		}
	}
	e.handlerPlaces = append(e.handlerPlaces, &declared.Place)
	e.declareHandler(&Handler{
		ID: id.Text, Action: declared.Action, Sensitive: declared.Sensitive,
		at: declared.At, check: declared.Check, verify: declared.Verify,
	}, service)
}

func (e *expander) expandResource(declared *Resource) {
	if e.stopped {
		return
	}
	if declared.Loop.get().Kind == value.Null {
		e.expandItem(declared, declared.LoopIndex, value.Value{})
		return
	}
	list, err := e.loop(declared)
	if e.report(err); len(list.Items) == 0 {
		e.expandNothing(declared)
	}
	for i := range list.Items {
		e.expandItem(declared, &i, itemOf(list, i))
	}
}

func (e *expander) loop(declared *Resource) (value.Value, error) {
	member := field.Member{Name: "loop", Identifier: true}
	if err := e.checkNames(&Node{}, member, declared.Loop.get()); err != nil {
		return value.Value{}, err
	}
	list, err := interpolate(member, declared.Loop.get(), expr.Scope{Vars: e.program.vars})
	switch {
	case err != nil:
		return value.Value{}, err
	case list.HasUnknown():
		return value.Value{}, nil // only a var that has been reported is unknown here
	case list.Kind != value.List:
		return value.Value{}, diag.Errorf(list.At, `loop must be a list, such as [a, b] or "{{ vars.NAME }}", not %s`, list.Kind)
	case slices.ContainsFunc(list.Items, func(item value.Value) bool { return item.Kind == value.Null }):
		return value.Value{}, diag.Errorf(list.At, "an item of loop is null: give it a value, or remove it")
	}
	return list, nil
}

// itemOf returns an item, which is as sensitive as its list.
func itemOf(list value.Value, i int) value.Value {
	item := list.Items[i]
	item.Sensitive = item.Sensitive || list.Sensitive
	return item
}

// expandNothing lets others name a loop that has no items, and checks what is written out in it.
func (e *expander) expandNothing(declared *Resource) {
	if id, err := e.identifier("id", declared.ID, unknown); err == nil && e.named[id.Text] == nil {
		e.named[id.Text] = nil
	}
	d := e.draft(declared, new(0), unknown)
	d.when = Maybe(value.Boolean(false))
	// A name that needs an item cannot be checked.
	for _, l := range declared.Links {
		if to, err := e.identifier("", l.To, unknown); err == nil {
			d.links = append(d.links, Link{Kind: l.Kind, To: to})
		}
	}
	for _, written := range declared.Notify {
		if id, err := e.identifier("", written, unknown); err == nil {
			d.notify = append(d.notify, id)
		}
	}
	e.hollow = append(e.hollow, d)
}

func (e *expander) expandItem(declared *Resource, index *int, item value.Value) {
	if e.stopped {
		return
	}
	d := e.draft(declared, index, item)
	if declared.State != nil {
		d.links, d.with = declared.Links, expr.Literal(declared.With)
	} else {
		if id, err := e.identifier("id", declared.ID, item); e.report(err) {
			d.ID = id.Text
		}
		for _, l := range declared.Links {
			if to, err := e.identifier(l.Kind.field(nil), l.To, item); e.report(err) {
				d.links = append(d.links, Link{Kind: l.Kind, To: to})
			}
		}
		d.notify = e.identifiers("notify", declared.Notify, item)
	}
	e.places = append(e.places, &declared.Place)
	if index != nil {
		e.loops[d] = declared.Loop.get()
	}
	e.declare(d)
}

func (e *expander) draft(declared *Resource, index *int, item value.Value) *draft {
	folder := e.home
	if filepath.IsAbs(declared.File) {
		folder = filepath.Dir(declared.File)
	}
	// A file that is included from elsewhere has its templates there.
	readable := folder
	if strings.HasPrefix(folder, e.home+"/") {
		readable = e.home
	}
	origin := declared.At
	origin.Column = 0
	return &draft{
		Node: &Node{
			Subject: stream.Subject{ID: declared.ID.Text, Type: declared.Type, LoopIndex: index, Origin: origin.String(), Sensitive: declared.Sensitive},
			State:   declared.State, at: declared.At, when: declared.When, item: Maybe(item), with: declared.With,
		},
		typeAt: declared.TypeAt, folder: folder, readable: readable,
	}
}
