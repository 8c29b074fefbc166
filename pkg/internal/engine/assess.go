package engine

import (
	"errors"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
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
	// hidden says that the content of its files must not be shown.
	hidden bool
	steps  []change.Step
	// obstacle is why there are no steps for the differences.
	obstacle error
	// inputs is what the steps change of the files that systemd reads.
	inputs []systemd.InputFile
	// restart says whether what it watches forces a restart or a reload.
	restart answer
}

func (a assessment) wantsChange() bool { return a.Unverifiable || len(a.Differences) > 0 }

// compare sets a resource against the host. It may return [host.ErrUnobserved].
func (w *walk) compare(n *model.Node, r kind.Resource, a *assessment) (err error) {
	if a.Comparison, err = r.Compare(w.state); err == nil {
		a.hidden, err = w.hidesContent(n, a.Contents)
	}
	return err
}

// assess compares a node with the host, and finds its steps. It fails where it cannot bind or observe.
func (w *walk) assess(n *model.Node) (a assessment, err error) {
	b := w.bind(n)
	if b.err != nil {
		return a, b.err
	}
	a.declared = b.Resource
	wanted := b.Resource
	var action string
	if action, a.restart = w.forced(n); a.restart == yes {
		wanted = wanted.(kind.BoundService).Due(action)
	}
	err = w.observingFor(n)(func() (err error) {
		if err := w.compare(n, wanted, &a); err != nil || !a.wantsChange() {
			return err
		}
		if a.steps, a.obstacle = wanted.Steps(w.state, a.Comparison); errors.Is(a.obstacle, host.ErrUnobserved) {
			return a.obstacle
		}
		if a.inputs, err = systemd.InputsOf(w.state, n.Spec.Claims(), a.steps); a.Generates && w.state.Systemd {
			// No service is named so, and none need wait for it.
			a.inputs = append(a.inputs, systemd.InputFile{Unit: n.Label()})
		}
		return err
	})
	return a, err
}

// restartable returns the service of a node to which watch and listen mean a restart.
func restartable(n *model.Node) (kind.Service, bool) {
	service, is := n.Spec.(kind.Service)
	return service, is && service.Restartable()
}

// watches pairs each action of a service with the edges that call for it. A restart does the work of both.
var watches = []struct {
	action string
	edge   model.EdgeKind
}{{kind.Restart, model.Watch}, {kind.Reload, model.ReloadOn}}

// watched returns the nodes whose change restarts or reloads a service.
func watched(n *model.Node) []*model.Node {
	return append(ends(n, model.Watch), ends(n, model.ReloadOn)...)
}

// forced says whether something that the node watches calls for an action, and which.
func (w *walk) forced(n *model.Node) (action string, due answer) {
	service, restarts := restartable(n)
	for _, watch := range watches {
		if !restarts || !has(n, watch.edge) {
			continue
		}
		changed := w.anyChanged(ends(n, watch.edge))
		if changed == yes || w.debts.owed[service.Handler(watch.action, false).Debt] {
			return watch.action, yes
		}
		due = max(due, changed)
	}
	return "", due
}
