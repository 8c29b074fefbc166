package engine

import (
	"slices"

	"github.com/sinter/sinter/pkg/stream"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// debts is the work that changes make necessary: a handler, a restart, or a
// resource with on_change. Each is an empty file on the target from just
// before the change until the work is done, so it outlives any failure.
type debts struct {
	// owed holds the names that earlier runs left, and that are still unpaid.
	owed map[string]bool
	// recorded adds those that this run has put on the target.
	recorded map[string]bool
	// causedBy lists what a change to each node makes necessary.
	causedBy map[*model.Node][]debt
	// onChange lists the names under which each node with on_change can be owed.
	onChange map[*model.Node]*[]string
}

type debt struct {
	name string
	// creditor is the handler or resource that pays it, and thing what that acts on, if anything.
	creditor string
	thing    host.Thing
	// former marks a name that version 1 wrote, or the recipe before an edit. It is still paid, but never incurred.
	former bool
}

// handler is one that the recipe declares, or the restart that a listen asks for.
type handler struct {
	kind.Handler
	participant
	// err is why its steps cannot be had.
	err    error
	retry  *stream.Retry
	causes []*model.Node
	// debts holds the names under which it can be owed.
	debts []string
	// listener is the state that listens.
	listener *model.Node
}

func (w *walk) findDebts() {
	w.debts = debts{owed: map[string]bool{}, recorded: map[string]bool{}, causedBy: map[*model.Node][]debt{}, onChange: map[*model.Node]*[]string{}}
	for _, name := range w.session.Owed {
		w.debts.owed[name], w.debts.recorded[name] = true, true
	}
	cause := func(d debt, nodes ...*model.Node) {
		for _, n := range nodes {
			w.debts.causedBy[n] = append(w.debts.causedBy[n], d)
		}
	}
	declared := map[*model.Handler]*handler{}
	for _, h := range w.Program.Handlers {
		bound, err := w.run.BindHandler(h)
		declared[h] = &handler{Handler: bound, participant: participant{h.ID, h.Sensitive}, err: err, retry: h.Retry()}
		w.handlers = append(w.handlers, declared[h])
	}
	for _, n := range w.applicable {
		for _, h := range n.Notify {
			declared[h].causes = append(declared[h].causes, n)
		}
		for _, key := range n.Owes {
			cause(debt{name: w.iouOf(key, "", n, "").name(), creditor: "a resource that this run leaves out"}, n)
		}
		for _, h := range n.OwesServices {
			cause(debt{name: h.Debt, creditor: h.Service, thing: h.Thing}, n)
		}
		service, restarts := restartable(n)
		if !restarts {
			continue
		}
		for _, watch := range watches {
			cause(debt{name: service.Handler(watch.action, false).Debt, creditor: n.Label(), thing: serviceOf(n)}, ends(n, watch.edge)...)
		}
		if has(n, model.Listen) {
			w.handlers = append(w.handlers, &handler{Handler: service.Handler(kind.Restart, n.Sensitive), participant: participantOf(n), causes: ends(n, model.Listen), listener: n})
		}
	}
	for _, h := range w.handlers {
		if h.Debt != "" {
			h.debts = []string{h.Debt}
			cause(debt{name: h.Debt, creditor: h.id, thing: h.Thing}, h.causes...)
		}
	}
	// A node that is skipped now may have incurred a debt, or be owed one, from when it was not.
	var claimants []claimant
	for _, n := range w.nodes {
		if n.OnChange {
			w.debts.onChange[n] = &[]string{w.version1Debt(n)}
			claimants = append(claimants, w.resourceClaimants(n)...)
		}
		if n.OnChange && w.applies(n) {
			cause(debt{name: w.version1Debt(n), creditor: n.Label(), former: true}, ends(n, model.OnChange)...)
		}
		for _, h := range n.Notify {
			if declared[h].Debt == "" {
				claimants = append(claimants, w.handlerClaimants(declared[h], h.Work, n)...)
			}
		}
	}
	for _, c := range claimants {
		if *c.names = append(*c.names, c.name()); !c.skipped {
			cause(debt{name: c.name(), creditor: c.label}, c.from)
		}
	}
	w.debts.adopt(w.session.Owed, claimants)
}

// record notes that debts are on the target.
func (d debts) record(names []string) {
	for _, name := range names {
		d.recorded[name] = true
	}
}

// namesCausedBy lists the debts that must be on the target before n changes it.
// They include those of the later nodes for which its change will count.
func (w *walk) namesCausedBy(n *model.Node) (names []string) {
	all := slices.Clone(w.debts.causedBy[n])
	for _, other := range n.Duplicates {
		if w.applies(other) && other.Index > n.Index {
			all = append(all, w.debts.causedBy[other]...)
		}
	}
	for _, caused := range all {
		if !caused.former {
			names = append(names, caused.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// namesPaidBy lists the debts that n's own work settles.
func (w *walk) namesPaidBy(n *model.Node) []string {
	names := w.onChangeDebts(n)
	// A handler may be owed under the same name, so only an action that was forced pays it.
	if action, due := w.forced(n); due == yes && (w.fates[n.Index] == changed || w.fates[n.Index] == unchanged) {
		service, _ := restartable(n)
		for _, watch := range watches {
			if has(n, watch.edge) && (action == kind.Restart || action == watch.action) {
				names = append(names, service.Handler(watch.action, false).Debt)
			}
		}
	}
	return names
}

// pay takes debts off the target. If that fails they stay owed, and the next apply does the work once more.
func (a *applier) pay(names ...string) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !a.debts.recorded[name] })
	if a.session.Changer.Pay(names...) == nil {
		for _, name := range names {
			delete(a.debts.recorded, name)
			delete(a.debts.owed, name)
		}
	}
}

// notified reports whether a change of this run calls for the handler.
func (w *walk) notified(h *handler) bool { return w.anyChanged(h.causes) != no }

// due reports whether a handler has been notified, or is owed and not cancelled.
func (w *walk) due(h *handler) bool {
	return w.notified(h) || slices.ContainsFunc(h.debts, func(name string) bool { return w.stillOwed(debt{name: name, thing: h.Thing}) })
}

func (w *walk) stillOwed(d debt) bool { return w.debts.owed[d.name] && !w.declaredStopped(d.thing) }

// declaredStopped reports whether the recipe's last word on a service is that it must not run.
func (w *walk) declaredStopped(thing host.Thing) bool {
	if thing == (host.Thing{}) {
		return false
	}
	for _, n := range slices.Backward(w.applicable) {
		if serviceOf(n) != thing || w.fates[n.Index] == skipped || w.fates[n.Index] == notNeeded {
			continue
		}
		bound, _ := w.run.Bind(n)
		if service, is := bound.Resource.(kind.BoundService); is {
			if stopped, declared := service.Stopped(); declared {
				return stopped
			}
		}
	}
	return false
}
