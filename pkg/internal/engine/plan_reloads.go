package engine

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// plannedReloads follows the daemon-reloads that an apply would run.
type plannedReloads struct {
	pending []party
	// any says that one has been planned, which also cures what is stale now.
	any bool
}

func (p *planner) expectInput(n *model.Node, inputs ...input) {
	for _, in := range inputs {
		if p.unsettled == nil {
			p.unsettled = map[string]bool{}
		}
		p.unsettled[in.unit] = true
		p.reloads.pending = append(p.reloads.pending, partyOf(n))
	}
}

// mayChangeInput expects a change to the file of a node whose result is unknown.
func (p *planner) mayChangeInput(n *model.Node) error {
	declared, ok := pathOf(n)
	if !ok || n.Type == "directory" {
		return nil
	}
	return p.observe(n, func() error {
		in, err := p.inputAt(declared)
		if err == nil && in.is {
			p.expectInput(n, in)
		}
		return err
	})
}

// awaitsManager plans the reload before a service, and says why the service cannot be judged before it, if that is so.
func (p *planner) awaitsManager(n *model.Node) (string, error) {
	name := unitOf(n)
	if name == "" {
		return "", nil
	}
	follows := slices.ContainsFunc(n.Edges, func(e model.Edge) bool {
		return requires(e) && slices.Contains(p.reloads.pending, partyOf(e.To))
	})
	const deferred = "deferred/unknown until manager synchronization at apply: "
	switch stale, err := p.planReload(name, partyOf(n)); {
	case err != nil:
		return "", err
	case follows || p.unsettled[name] || p.unsettled[""]:
		return deferred + "systemd has yet to read a file that this run changes", nil
	case stale:
		return deferred + name + " reports NeedDaemonReload=yes", nil
	}
	return "", nil
}

// planReload lists the reload that precedes a consumer, if one does, and reports whether its unit is stale now.
func (p *planner) planReload(name string, consumer party) (stale bool, err error) {
	var unit host.Unit
	if err := p.observing(nothingMore, func() (err error) { unit, err = p.state.Unit(name); return err }); err != nil {
		return false, err
	}
	if p.reloads.pending != nil {
		p.listReload(pendingInput, p.reloads.pending, consumer)
	} else if unit.NeedDaemonReload && !p.reloads.any {
		p.listReload(observedStale, []party{consumer}, consumer)
	}
	return unit.NeedDaemonReload, nil
}

func (p *planner) planLastReloads(due []*handler) error {
	for _, h := range due {
		if _, err := p.planReload(h.unit, party{h.ID, h.Sensitive}); err != nil {
			return err
		}
	}
	if p.reloads.pending != nil {
		p.listReload(pendingInput, p.reloads.pending, party{})
	}
	if p.reloads.any {
		return nil
	}
	stale, err := p.staleInputs()
	if err == nil && stale != nil {
		p.listReload(observedStale, stale, party{})
	}
	return err
}

func (p *planner) listReload(trigger string, causes []party, consumer party) {
	effect := unknown("apply runs systemctl daemon-reload here")
	effect.Verification = stream.VerificationNotPerformed
	p.emitReload(reload{phasePlanned, trigger, causes, consumer}, effect)
	p.reloads = plannedReloads{any: true}
}
