package model

import (
	"slices"
	"sync"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// expression is all that a result depends on, besides what its names lead to.
type expression struct {
	text            string
	at              diag.Position
	bare, sensitive bool
}

// once computes for the whole fleet what names nothing but its groups and hosts, and so is the same on each.
// Going through a group for each host would take time with the square of its size. The Inventory may be nil.
func (inv *Inventory) once(written value.Value, bare bool, compute func() (value.Value, error)) (value.Value, error) {
	if inv == nil || written.Kind != value.String {
		return compute()
	}
	names := expr.References(written, bare)
	if names == nil || slices.ContainsFunc(names, func(r expr.Reference) bool { return r.Root != "inventory" || r.Name != "groups" && r.Name != "hosts" }) {
		return compute()
	}
	result, _ := inv.results.LoadOrStore(expression{written.Text, written.At, bare, written.Sensitive}, sync.OnceValues(compute))
	return result.(func() (value.Value, error))()
}

// condition evaluates a `when`.
func (v InventoryView) condition(when value.Value, scope expr.Scope) (value.Value, error) {
	return v.Inventory.once(when, true, func() (value.Value, error) { return expr.Condition(when, scope) })
}

// interpolate evaluates a var or a loop.
func (v InventoryView) interpolate(written value.Value, scope expr.Scope) (value.Value, error) {
	return v.Inventory.once(written, false, func() (value.Value, error) { return interpolate(field.Member{}, written, scope) })
}
