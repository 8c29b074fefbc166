package engine

import (
	"path"
	"slices"
	"strings"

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

// party is a resource or a handler, as a cause or as the consumer of a reload.
type party struct {
	id        string
	sensitive bool
}

func partyOf(n *model.Node) party { return party{n.Label(), n.Sensitive} }

// reload describes one daemon-reload. The final one has no consumer.
type reload struct {
	phase, trigger string
	causes         []party
	consumer       party
}

func (x *execution) emitReload(r reload, effect stream.Effect) {
	record := stream.Reload{Execution: x.Target.Execution, Phase: r.phase, Trigger: r.trigger, Causes: []string{}, Effect: effect, Sensitive: r.consumer.sensitive}
	for _, cause := range r.causes {
		record.Causes, record.Sensitive = append(record.Causes, cause.id), record.Sensitive || cause.sensitive
	}
	record.Causes = slices.Compact(record.Causes)
	if r.consumer.id != "" {
		record.Consumer = &r.consumer.id
	}
	record.Reason = redactReason(record.Reason, record.Sensitive)
	x.emit(record)
}

// input says whether the manager reads a path, and the one unit that it belongs to, if it has one.
type input struct {
	is   bool
	unit string
}

// inputAt may return [host.ErrUnobserved].
func (x *execution) inputAt(p string) (input, error) {
	if !x.state.Systemd || !systemd.MayBeInput(p) {
		return input{}, nil
	}
	roots, err := x.state.UnitPath()
	unit, is := systemd.Input(p, roots)
	return input{is, unit}, err
}

// inputsOf returns the manager input that a node's steps change.
func (x *execution) inputsOf(declared string, steps []change.Step) (inputs []input, err error) {
	for _, step := range steps {
		e, edits := step.(*change.Edit)
		if !edits || e.MetadataOnly() || !e.Tree && (e.Old.Type == host.Directory || e.New.Type == host.Directory) {
			continue
		}
		for _, p := range []string{e.Old.Path, declared} {
			if e.Tree {
				p = path.Join(p, "any.conf") // a folder of drop-ins goes with all that is in it
			}
			in, err := x.inputAt(p)
			if err != nil {
				return nil, err
			}
			if in.is {
				inputs = append(inputs, in)
				break
			}
		}
	}
	return inputs, nil
}

// managedInput returns what a node's file is to the manager. Links and directories have no such facet.
func (w *walk) managedInput(n *model.Node) (input, error) {
	if p, ok := pathOf(n); ok && n.Type != "link" && n.Type != "directory" {
		return w.inputAt(p)
	}
	return input{}, nil
}

// staleInput reports whether the node manages a file of one unit, and that unit needs a reload.
func (w *walk) staleInput(n *model.Node) (bool, error) {
	in, err := w.managedInput(n)
	if err != nil || in.unit == "" {
		return false, err
	}
	unit, err := w.state.Unit(in.unit)
	return unit.NeedDaemonReload, err
}

// staleInputs returns the nodes that went well, and whose unit needs a reload all the same.
func (w *walk) staleInputs() (stale []party, err error) {
	done := slices.DeleteFunc(slices.Clone(w.applicable), func(n *model.Node) bool {
		return w.fates[n.Index] != unchanged && w.fates[n.Index] != changed
	})
	ahead := func(q *host.Query) {
		for _, n := range done {
			askManager(q, n)
		}
	}
	for _, n := range done {
		var is bool
		if err := w.observing(ahead, func() (err error) { is, err = w.staleInput(n); return err }); err != nil {
			return []party{partyOf(n)}, err
		}
		if is {
			stale = append(stale, partyOf(n))
		}
	}
	return stale, nil
}

// askManager asks in advance what a node's file will raise, on the bet that it lies where systemd looks.
func askManager(q *host.Query, n *model.Node) {
	p, _ := pathOf(n)
	if !strings.Contains(p, "/systemd/") || !systemd.MayBeInput(p) {
		return
	}
	q.UnitPath()
	if unit, _ := systemd.Input(p, []string{path.Dir(p), path.Dir(path.Dir(p))}); unit != "" && n.Type != "link" {
		q.Unit(unit)
	}
}
