package engine

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// doChores does the housekeeping of a node that is about to be compared.
func (a *applier) doChores(n *model.Node) error {
	keeper, is := a.bind(n).Resource.(kind.Housekeeper)
	if !is || a.bind(n).err != nil {
		return nil
	}
	var chores []change.Action
	err := a.observingFor(n)(func() (err error) {
		chores, err = keeper.Chores(a.state)
		return err
	})
	if err != nil || len(chores) == 0 {
		return err
	}
	if a.inFlight {
		// The flight lands, and the walk comes back.
		return host.ErrUnobserved
	}
	if err := a.mayChange(); err != nil {
		return err
	}
	var tasks []task
	for _, chore := range chores {
		tasks = append(tasks, task{Step: chore, harmless: true})
	}
	done := a.worker.do(tasks, nil)
	if a.noteFor(n, done.Notes); done.landed || done.err != nil {
		a.forget()
	}
	return done.err
}

// noteFor keeps notes for the result that a node has yet to get.
func (a *applier) noteFor(n *model.Node, notes []string) {
	if a.notes == nil {
		a.notes = map[*model.Node][]string{}
	}
	a.notes[n] = append(a.notes[n], notes...)
}

// doubt says why a plan cannot vouch for a node's comparison, if that is so.
// A saved plan is not held to that: what it showed can still be tried.
func (p *planner) doubt(v *visit) (why string, err error) {
	r, is := v.declared.(kind.Doubtful)
	if !is || p.History.reviewing {
		return "", nil
	}
	err = p.observing(func(q *host.Query) {
		for _, n := range p.applicable[max(0, slices.Index(p.applicable, v.node)):] {
			if spec, is := n.Spec.(kind.DoubtfulSpec); is {
				spec.ObserveDoubt(q)
			}
		}
	})(func() (err error) {
		why, err = r.Doubt(p.state)
		return err
	})
	return why, err
}
