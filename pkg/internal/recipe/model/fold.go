package model

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// A loop over other hosts is folded into one skipped entry on a host where none of its items can apply.
// Otherwise a balancer's loop over its backends would give each backend a resource for every other.

// mayFold reports whether a loop goes through other hosts, and is skipped here whatever its items are.
func (e *expander) mayFold(u *unit, declared *Resource) bool {
	user := &Node{scope: u.scope, item: Maybe(unknown), when: declared.When}
	if !e.folds || !u.off && !user.hasWhen() || namesItem(declared.ID) && !address.FitsUse(declared.ID.Text) {
		return false
	}
	names := expr.References(declared.Loop.get(), false)
	if !slices.ContainsFunc(names, user.namesOtherHosts) {
		return false
	}
	names = append(names, expr.References(user.when.get(), true)...)
	if slices.ContainsFunc(names, user.drawsOnSensitive) || !u.off && !e.isOff(user) {
		return false
	}
	// The entry will no longer have these names, but the outcome depends on them.
	for _, r := range names {
		e.noteHostData(r)
	}
	return true
}

// fold expands the entry once, for an unknown item and without the names that need one.
func (e *expander) fold(u *unit, declared *Resource, expandItem func(*unit, *Resource, *int, value.Value)) {
	entry := *declared
	if namesItem(entry.ID) {
		entry.ID = expr.Literal(entry.ID)
	}
	entry.When = Maybe(value.Boolean(false))
	entry.Links = slices.DeleteFunc(slices.Clone(entry.Links), func(l Link) bool { return namesItem(l.To) })
	entry.Notify = slices.DeleteFunc(slices.Clone(entry.Notify), namesItem)
	entry.Tags = slices.DeleteFunc(slices.Clone(entry.Tags), namesItem)
	before := len(e.drafts)
	expandItem(u, &entry, nil, unknown)
	e.hasFolded, e.folded = true, append(e.folded, e.drafts[before:]...)
}

// missesItems reports whether the run could differ for want of the folded items. Even a skipped
// resource can be named by another, keeps purge and recurse off its path, and has sensitive values to hide.
func (e *expander) missesItems() bool {
	return e.hasFolded && (len(e.problems) > 0 || e.root.idsUnknown ||
		slices.ContainsFunc(e.folded, func(d *draft) bool { return d.Sensitive }) ||
		slices.ContainsFunc(e.drafts, func(d *draft) bool { return !d.off && sparesNamed(d.with) }))
}

func sparesNamed(with value.Value) bool { return with.Has("purge") || with.Has("recurse") }

// SparesNamed reports whether the recipe or a component has a resource that must know every path that the run names.
func (r *Recipe) SparesNamed() bool {
	seen := map[*Recipe]bool{}
	var spares func(*Recipe) bool
	spares = func(r *Recipe) bool {
		if r == nil || seen[r] {
			return false
		}
		seen[r] = true
		return slices.ContainsFunc(r.Resources, func(entry Resource) bool {
			return entry.Use == nil && sparesNamed(entry.With) || entry.Use != nil && spares(entry.Use.Component)
		})
	}
	return spares(r)
}

func namesItem(v value.Value) bool {
	return slices.ContainsFunc(expr.References(v, false), func(r expr.Reference) bool { return r.Root == "item" })
}
