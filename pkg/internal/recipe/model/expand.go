package model

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/feature"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

type expander struct {
	*compiler
	recipe *Recipe
	// home is the absolute path of the recipe's folder.
	home string
	// units holds the recipe and then each use of a component.
	units []*unit
	// missing lists the recipe's inputs that have no value.
	missing []Var
	// trial says that a component is being checked by itself, and so may notify handlers that are not there.
	trial bool
	// folds allows [expander.fold], and folded holds the resources that it has made.
	folds, hasFolded bool
	folded           []*draft

	// handlerPlaces holds where each handler is written, and handlerNames the ids that each scope declares.
	handlerPlaces map[*Handler]*Place
	handlerNames  map[*scope][]string
	// firstHandlers holds the first handler to do each thing.
	firstHandlers map[string]*Handler
	// checkedUses holds the uses whose `with` has been held to their component.
	checkedUses map[*Resource]bool
	// refs holds the ref to each file and pointer.
	refs     map[[2]string]ref
	features map[feature.Name]bool
}

func newExpander(recipe *Recipe) *expander {
	return &expander{
		compiler: newCompiler(), recipe: recipe,
		handlerPlaces: map[*Handler]*Place{}, handlerNames: map[*scope][]string{}, firstHandlers: map[string]*Handler{},
		checkedUses: map[*Resource]bool{}, refs: map[[2]string]ref{}, features: map[feature.Name]bool{},
	}
}

// Expand applies overrides to a recipe, unrolls its loops and components, and validates all
// that can be known without a host. It reports every problem, in file order.
// An input that has no value is no problem here: see [Expansion.Missing].
// Nor is it that the inventory is unknown: see [Expansion.NamesInventory].
func Expand(recipe *Recipe, overrides []Override) (*Expansion, error) {
	return ExpandWith(recipe, overrides, InventoryView{})
}

// ExpandWith is [Expand] for a host of an inventory.
func ExpandWith(recipe *Recipe, overrides []Override, inventory InventoryView) (*Expansion, error) {
	attempt := func(postpones, folds bool) (*expander, error) {
		e := newExpander(recipe)
		e.static.inventory, e.postpones, e.folds = inventory.open(), postpones, folds
		return e, e.expand(overrides)
	}
	known := inventory.Inventory != nil
	folds := known && !recipe.BesidePurge
	e, err := attempt(known && !inventory.Thorough, folds)
	if e.postpones && (err != nil || e.needsPostponed) {
		e, err = attempt(false, folds)
	}
	if e.missesItems() {
		e, err = attempt(false, false)
	}
	if err != nil {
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
	e.secretsUnopened = true
	err := e.expand(nil)
	return e.secretUses, err
}

func (e *expander) expand(overrides []Override) (err error) {
	if e.home, err = filepath.Abs(filepath.Dir(e.recipe.Path)); err != nil {
		return err
	}
	if e.top, err = filepath.Abs(filepath.Dir(cmp.Or(e.recipe.Bundle, e.recipe.Path))); err != nil {
		return err
	}
	e.confined = e.recipe.Confined
	if e.recipe.Partial {
		return inFileOrder(e.recipe.Problems)
	}
	if _, err := leastUses(e.recipe, map[*Recipe]int{}); err != nil {
		return err
	}
	e.report(checkExports(e.recipe, e.recipe.AllExports()))
	e.expandUnit(&unit{scope: e.root, recipe: e.recipe, record: new(stream.Vars)}, overrides)
	if len(e.units) > 1 && !e.stopped {
		for _, d := range e.drafts {
			e.checkOwnership(d.scope, d.ID, d.at)
		}
		for _, h := range e.program.Handlers {
			e.checkOwnership(h.user.scope, h.ID, h.user.at)
		}
	}
	e.finish()
	return inFileOrder(errors.Join(e.problems...))
}

func (e *expander) expandUnit(u *unit, overrides []Override) {
	if e.stopped {
		return
	}
	e.units = append(e.units, u)
	e.reportIn(u.scope, u.recipe.Problems)
	if len(u.recipe.Computed) > 0 {
		e.features[feature.Computed] = true
	}
	e.reportIn(u.scope, checkExports(u.recipe, u.recipe.Exports))
	e.expandVars(u, overrides)
	e.declareEnv(u.scope, u.recipe.Env)
	e.declareBackup(u.scope, e.identifiers(&Node{scope: u.scope}, "a backup path", u.recipe.Backup))
	e.declareIgnored(u.scope, e.identifiers(&Node{scope: u.scope}, "a pattern of ignore_unmanaged", u.recipe.Ignore))
	for i := range u.recipe.Handlers {
		e.expandHandler(u, &u.recipe.Handlers[i])
	}
	for i := range u.recipe.Resources {
		e.expandResource(u, &u.recipe.Resources[i])
	}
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

// name evaluates an identifier. It reports false for one that is at fault, or cannot be known.
func (e *expander) name(user *Node, what string, written value.Value) (value.Value, bool) {
	v, err := e.identifier(user, what, written)
	return v, e.reportIn(user.scope, err) && v.Kind != value.Unknown
}

// identifiers evaluates a list of names, and leaves out those that it cannot.
func (e *expander) identifiers(user *Node, what string, written []value.Value) []value.Value {
	var all []value.Value
	for _, v := range written {
		if v, ok := e.name(user, what, v); ok {
			all = append(all, v)
		}
	}
	return all
}

func (e *expander) expandHandler(u *unit, declared *HandlerDeclaration) {
	user := &Node{scope: u.scope, at: declared.At}
	id, ok := e.name(user, "id", declared.ID)
	if !ok {
		u.idsUnknown = u.idsUnknown || id.Kind == value.Unknown
		return
	}
	var service value.Value
	if declared.Service.IsScalar() {
		if v, ok := e.name(user, "service", declared.Service); ok {
			service = v
		}
	}
	h := &Handler{
		ID: u.address.ID(id.Text), Action: declared.Action, Sensitive: declared.Sensitive || u.sensitive,
		user: user, check: declared.Check, verify: declared.Verify,
	}
	if declared.Command.Kind != value.Null {
		command := e.draft(u, &Resource{Place: declared.Place, ID: id, Type: commandType, Sensitive: h.Sensitive, With: declared.Command, Retry: declared.Retry}, nil, value.Value{})
		h.Action, h.user, e.commands[h] = commandType, command.Node, command
	}
	e.countBytes(declared.At, value.ListOf(value.Text(h.ID), h.check, h.verify))
	e.declareHandler(h, service)
	e.handlerPlaces[h], e.handlerNames[u.scope] = &declared.Place, append(e.handlerNames[u.scope], id.Text)

	if u.off {
		// Nothing can notify it, and its values need not make sense.
		e.program.Handlers, e.skippedHandlers = e.program.Handlers[:len(e.program.Handlers)-1], append(e.skippedHandlers, h)
		return
	}
	// A component's handler gives way to an earlier one that is the same but for its id.
	identity := e.handlerIdentity(h)
	if first := e.firstHandlers[identity]; first == nil {
		e.firstHandlers[identity] = h
	} else if u.use != nil {
		e.handlers[h.ID], e.program.Handlers = first, e.program.Handlers[:len(e.program.Handlers)-1]
	}
}
