package engine

import (
	"errors"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// binding is kept until its node is reported, since binding may read a large file.
type binding struct {
	model.Bound
	err error
}

func (w *walk) bind(n *model.Node) binding {
	b, known := w.bindings[n]
	if !known {
		// An unknown value may become known.
		if b.Bound, b.err = w.run.Bind(n); !errors.Is(b.err, kind.ErrUnknown) {
			w.bindings[n] = b
		}
	}
	return b
}

// assessment is how the host departs from a node, and what would put that right.
type assessment struct {
	kind.Comparison
	// declared is the resource to verify with. It knows nothing of a forced restart.
	declared kind.Resource
	steps    []change.Step
	// obstacle is why there are no steps for the differences.
	obstacle error
	// restart says whether a watch forces a restart.
	restart answer
	details *stream.ServiceDetails
}

func (a assessment) wantsChange() bool { return a.Blind || len(a.Differences) > 0 }

// assess compares a node with the host. It fails where it cannot bind or observe.
func (w *walk) assess(n *model.Node) (a assessment, err error) {
	b := w.bind(n)
	if b.err != nil {
		return a, b.err
	}
	a.declared = b.Resource
	wanted := b.Resource
	if service, ok := wanted.(kind.Service); ok {
		if a.restart = w.forced(n); a.restart == yes {
			wanted = service.Restarting()
		}
	}
	err = w.observe(n, func() (err error) {
		if a.Comparison, err = wanted.Compare(w.state); err != nil || !a.wantsChange() {
			return err
		}
		if a.steps, a.obstacle = wanted.Steps(w.state, a.Comparison); errors.Is(a.obstacle, host.ErrUnobserved) {
			return a.obstacle
		}
		return nil
	})
	if service, ok := wanted.(kind.Service); ok && err == nil {
		a.details = service.Details(a.Comparison)
	}
	return a, err
}

// restartable reports whether watch and listen mean a restart to the node.
func restartable(n *model.Node) bool {
	return n.State != nil && n.State.Function == "service.running"
}

func (w *walk) forced(n *model.Node) answer {
	switch {
	case !restartable(n) || !has(n, model.Watch):
		return no
	case w.debts.owed[w.watchDebt(n)]:
		return yes
	}
	return w.anyChanged(ends(n, model.Watch))
}
