package engine

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// The phases and triggers of a daemon-reload.
const (
	phaseResource = "resource"
	phaseHandler  = "handler"
	phaseFinal    = "final"
	phasePlanned  = "planned"

	pendingInput     = "pending_input"
	observedStale    = "observed_stale"
	packageDiscovery = "package_discovery"
)

// participant is a resource or a handler, as a cause or as the consumer of a reload.
type participant struct {
	id        string
	sensitive bool
}

func participantOf(n *model.Node) participant { return participant{n.Label(), n.Sensitive} }

// reload describes one daemon-reload. The final one has no consumer.
type reload struct {
	phase, trigger string
	causes         []participant
	consumer       participant
}

// A reloader carries out a reload, or plans it. Verify may be nil.
type reloader interface {
	reload(r reload, verify func() error) error
}

// manager holds the rule for when systemd must read its files again, for every mode and for a revert.
type manager struct {
	*execution
	reloader reloader
	// pending lists the resources whose changes the manager has not read, and packages those that may have brought units.
	pending, packages []participant
	// assumed says that a reload is only planned, so what the host says of stale units no longer counts.
	assumed bool
}

// before reloads the manager if a resource or a handler that acts on the thing needs that.
func (m *manager) before(thing host.Thing, phase string, consumer participant, observe observer) error {
	name := systemd.UnitOf(thing)
	if name == "" && phase == phaseHandler && m.pending != nil {
		// A handler that is a command may well call systemctl.
		return untouched(m.run(reload{phase, pendingInput, m.pending, consumer}, nil))
	} else if name == "" {
		return nil
	}
	var unit systemd.Unit
	look := func() error {
		return observe(func() (err error) { unit, err = systemd.Units.Get(m.state, name); return err })
	}
	needed := reload{phase, pendingInput, m.pending, consumer}
	if m.pending == nil {
		switch err := look(); {
		case err != nil:
			return change.Untouched(err)
		case unit.NeedDaemonReload && !m.assumed:
			needed.trigger, needed.causes = observedStale, []participant{consumer}
		case !unit.Found() && m.packages != nil:
			needed.trigger, needed.causes = packageDiscovery, m.packages
		default:
			return nil
		}
	}
	return untouched(m.run(needed, func() error {
		if err := look(); err != nil || !unit.NeedDaemonReload {
			return err
		}
		return stillStale(name)
	}))
}

// untouched is what a failed reload means to its consumer. The reload has its own record, which says whether it is indeterminate.
func untouched(err error) error {
	if err != nil {
		return change.Untouched(err)
	}
	return nil
}

// last leaves the manager in step with the files of the nodes, which went well.
// It returns the reload about which it could not find out. One that fails reports that itself.
func (m *manager) last(done []*model.Node) (reload, error) {
	needed := reload{phase: phaseFinal, trigger: pendingInput, causes: m.pending}
	if needed.causes == nil && !m.assumed {
		stale, err := m.stale(done)
		if needed.trigger, needed.causes = observedStale, stale; err != nil {
			return needed, err
		}
	}
	if needed.causes != nil {
		m.run(needed, func() error {
			stale, err := m.stale(done)
			if err == nil && stale != nil {
				err = stillStale("the unit of " + stale[0].id)
			}
			return err
		})
	}
	return needed, nil
}

// skip reports the reload that a failure has left undone, if there is one.
func (m *manager) skip() {
	if m.pending != nil {
		m.report(reload{phase: phaseFinal, trigger: pendingInput, causes: m.pending}, notRun("skipped, because the apply did not succeed"))
		m.pending = nil
	}
}

func (m *manager) run(needed reload, verify func() error) error {
	m.pending, m.packages = nil, nil
	return m.reloader.reload(needed, verify)
}

func stillStale(what string) error {
	return fmt.Errorf("%s still needs a daemon-reload after one (check whether its files are dated in the future)", what)
}

// stale returns the nodes that manage a file of a unit which needs a reload.
func (m *manager) stale(nodes []*model.Node) (stale []participant, err error) {
	observe := m.observing(func(q *host.Query) {
		for _, n := range nodes {
			for _, c := range n.Spec.Claims() {
				systemd.AskAhead(q, c)
			}
		}
	})
	for _, n := range nodes {
		var reading systemd.Reading
		if err := observe(func() (err error) { reading, err = systemd.ReadingOfFiles(m.state, n.Spec.Claims()); return err }); err != nil {
			return []participant{participantOf(n)}, err
		}
		if reading.Stale {
			stale = append(stale, participantOf(n))
		}
	}
	return stale, nil
}

func (m *manager) report(r reload, effect stream.Effect) {
	record := stream.Reload{Execution: m.Target.Execution, Phase: r.phase, Trigger: r.trigger, Causes: []string{}, Effect: effect, Sensitive: r.consumer.sensitive}
	for _, cause := range r.causes {
		record.Causes, record.Sensitive = append(record.Causes, cause.id), record.Sensitive || cause.sensitive
	}
	record.Causes = slices.Compact(record.Causes)
	if r.consumer.id != "" {
		record.Consumer = &r.consumer.id
	}
	m.emit(record)
}

// lacks reports whether the thing is a unit, on a host without systemd.
func (m *manager) lacks(thing host.Thing) bool {
	return !m.state.Systemd && systemd.UnitOf(thing) != ""
}

// lacksManager reports whether the recipe needs systemd on a host that has none.
func (w *walk) lacksManager() bool {
	return slices.ContainsFunc(w.applicable, func(n *model.Node) bool { return w.manager.lacks(serviceOf(n)) }) ||
		slices.ContainsFunc(w.handlers, func(h *handler) bool { return h.causes != nil && w.manager.lacks(h.Thing) })
}

// serviceOf returns the thing that a node runs, or none.
func serviceOf(n *model.Node) host.Thing {
	if _, is := n.Spec.(kind.Service); is {
		return n.Spec.Claims()[0].Thing
	}
	return host.Thing{}
}

// wentWell lists the nodes that are as declared, or will be.
func (w *walk) wentWell() []*model.Node {
	return slices.DeleteFunc(slices.Clone(w.applicable), func(n *model.Node) bool {
		return w.fates[n.Index] != unchanged && w.fates[n.Index] != changed
	})
}
