package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
)

// debts is the work that changes make necessary: a restart, a reload, or a
// resource with on_change. Each is an empty file on the target from just
// before the change until the work is done, so it outlives any failure.
type debts struct {
	// owed holds the names that earlier runs left, and that are still unpaid.
	owed map[string]bool
	// recorded adds those that this run has put on the target.
	recorded map[string]bool
	// causedBy lists what a change to each node makes necessary.
	causedBy map[*model.Node][]debt
}

type debt struct {
	name string
	// creditor is the handler or resource that pays it, and unit the one that it concerns, if any.
	creditor, unit string
}

// debtName is version 1 of the name of a debt's file. It is a hash because a unit's name can fill a file name by itself.
func debtName(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return "v1-" + hex.EncodeToString(sum[:16])
}

func unitDebt(unit, action string) string { return debtName("unit", unit, action) }

func (w *walk) watchDebt(n *model.Node) string { return unitDebt(unitOf(n), systemd.Restart) }

func (w *walk) onChangeDebt(n *model.Node) string {
	return debtName("resource", w.Target.Recipe, n.Label())
}

// handler is one that the recipe declares, or the restart that a listen asks for.
type handler struct {
	*model.Handler
	debt
	causes []*model.Node
	// listener is the state that listens.
	listener *model.Node
}

func newHandler(h *model.Handler) *handler {
	unit := systemd.UnitName(h.Service).Full()
	return &handler{Handler: h, debt: debt{unitDebt(unit, h.Action), h.ID, unit}}
}

func (w *walk) findDebts() {
	w.debts = debts{owed: map[string]bool{}, recorded: map[string]bool{}, causedBy: map[*model.Node][]debt{}}
	for _, name := range w.observer.Owed {
		w.debts.owed[name], w.debts.recorded[name] = true, true
	}
	cause := func(nodes []*model.Node, d debt) {
		for _, n := range nodes {
			w.debts.causedBy[n] = append(w.debts.causedBy[n], d)
		}
	}
	declared := map[*model.Handler]*handler{}
	for _, h := range w.Program.Handlers {
		declared[h] = newHandler(h)
		w.handlers = append(w.handlers, declared[h])
	}
	for _, n := range w.applicable {
		for _, h := range n.Notify {
			declared[h].causes = append(declared[h].causes, n)
		}
		if n.OnChange {
			cause(ends(n, model.OnChange), debt{name: w.onChangeDebt(n), creditor: n.Label()})
		}
		if !restartable(n) {
			continue
		}
		cause(ends(n, model.Watch), debt{w.watchDebt(n), n.Label(), unitOf(n)})
		if has(n, model.Listen) {
			h := newHandler(&model.Handler{ID: n.Label(), Service: unitOf(n), Action: systemd.Restart, Sensitive: n.Sensitive})
			h.causes, h.listener = ends(n, model.Listen), n
			w.handlers = append(w.handlers, h)
		}
	}
	for _, h := range w.handlers {
		cause(h.causes, h.debt)
	}
}

// namesCausedBy lists the debts that must be on the target before n changes it.
func (d debts) namesCausedBy(n *model.Node) (names []string) {
	for _, caused := range d.causedBy[n] {
		names = append(names, caused.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// namesPaidBy lists the debts that n's own work settles.
func (w *walk) namesPaidBy(n *model.Node) (names []string) {
	if n.OnChange {
		names = append(names, w.onChangeDebt(n))
	}
	// A listen may have incurred the same debt, so only a restart that was forced pays it.
	if w.fates[n.Index] == changed && w.forced(n) == yes {
		names = append(names, w.watchDebt(n))
	}
	return names
}

// notified reports whether a change of this run calls for the handler.
func (w *walk) notified(h *handler) bool { return w.anyChanged(h.causes) != no }

// due reports whether a handler has been notified, or is owed and not cancelled.
func (w *walk) due(h *handler) bool { return w.notified(h) || w.stillOwed(h.debt) }

func (w *walk) stillOwed(d debt) bool {
	return w.debts.owed[d.name] && (d.unit == "" || !w.declaredStopped(d.unit))
}

// declaredStopped reports whether the recipe's last word on the unit is that it must not run.
func (w *walk) declaredStopped(unit string) bool {
	for _, n := range slices.Backward(w.applicable) {
		if unitOf(n) != unit || w.fates[n.Index] == excused || w.fates[n.Index] == spared {
			continue
		}
		bound, _ := w.run.Bind(n)
		if service, ok := bound.Resource.(kind.Service); ok && service.Declares() != "" {
			return service.Declares() == "stopped"
		}
	}
	return false
}
