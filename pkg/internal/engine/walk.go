package engine

import (
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/command"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// fate is what became of a node, as the nodes that depend on it see it.
type fate uint8

const (
	unvisited fate = iota
	unchanged
	changed
	// spared nodes were not triggered, or a guard held. They satisfy their dependents.
	spared
	// excused nodes have a false condition, or depend on a node that has.
	excused
	failed
	blocked
	// mayChange and mayBeExcused are the fates that only an apply can settle.
	mayChange
	mayBeExcused
)

// walk is one pass over a program's nodes.
type walk struct {
	*execution
	nodes    []*model.Node
	run      *model.Run
	fates    []fate
	debts    debts
	handlers []*handler
	// halted says that every node from here on is blocked.
	halted bool
	// deaf says that nothing may be observed now, because edits are in flight.
	deaf bool

	// The nodes before horizon have been observed. Reach is how many possible barriers the next look passes.
	horizon, reach int
	bindings       map[*model.Node]binding
	owners         map[kind.Claim]*model.Node
	// veiled holds the paths that a sensitive resource writes to.
	veiled map[string]bool
	// applicable holds the nodes that are not known to be excused.
	applicable []*model.Node
}

// newWalk checks what depends on the host's facts alone.
func newWalk(x *execution) (*walk, error) {
	nodes := x.Program.Nodes
	w := &walk{
		execution: x, nodes: nodes, fates: make([]fate, len(nodes)), reach: len(nodes),
		bindings: map[*model.Node]binding{}, owners: map[kind.Claim]*model.Node{}, veiled: map[string]bool{},
	}
	w.run = model.NewRun(x.Program, x.state.Facts, model.Sources{Secret: w.decrypt})
	if err := w.run.Conflicts(); err != nil {
		return nil, exit.Errorf(stream.ClassSchema, "%w", err)
	}
	w.findApplicable()
	w.findDebts()
	var named []string
	for _, n := range nodes {
		if p, ok := pathOf(n); ok {
			named, w.veiled[p] = append(named, p), w.veiled[p] || n.Sensitive
		} else if producer, ok := n.Spec.(kind.Producing); ok {
			named = append(named, producer.Produces())
		}
	}
	x.state.Manage(named)
	if !x.state.Systemd && slices.ContainsFunc(w.applicable, needsSystemd) {
		return nil, exit.Errorf(stream.ClassConnect, "the target does not run systemd, which this recipe's services and handlers need (skip them there with when, or choose another host)")
	}
	return w, nil
}

func (w *walk) findApplicable() {
	out := make([]bool, len(w.nodes))
	for _, n := range w.nodes {
		condition, err := w.run.Condition(n)
		out[n.Index] = err == nil && isFalse(condition) ||
			slices.ContainsFunc(n.Edges, func(e model.Edge) bool { return requires(e) && out[e.To.Index] })
		if !out[n.Index] {
			w.applicable = append(w.applicable, n)
		}
	}
}

func isFalse(v value.Value) bool { return v.Kind == value.Bool && !v.IsTrue() }

func needsSystemd(n *model.Node) bool { return unitOf(n) != "" || len(n.Notify) > 0 }

func pathOf(n *model.Node) (string, bool) {
	claim := n.Spec.Claim()
	return claim.Name, claim.Class == kind.PathClass
}

// unitOf returns the unit that a service manages, and "" for any other node.
func unitOf(n *model.Node) string {
	if service, ok := n.Spec.(kind.Managing); ok {
		return service.Unit()
	}
	return ""
}

// keyError is a secret that could not be decrypted.
type keyError struct{ error }

// decrypt puts its failure in the remark, because the reason of a resource with a secret is redacted.
func (w *walk) decrypt(path string) ([]byte, error) {
	plaintext, err := w.Sources.Secret(path)
	if err != nil {
		w.remark = err.Error()
		return nil, keyError{err}
	}
	return plaintext, nil
}

func isKeyError(err error) bool {
	_, is := errors.AsType[keyError](err)
	return is
}

// conclude records a node's fate, for the nodes that follow.
func (w *walk) conclude(n *model.Node, f fate) {
	if w.fates[n.Index] = f; f == spared {
		w.run.Register(n, command.Unexecuted())
	}
}

// fail stops the walk at a failure, unless that of a state file may be passed.
func (w *walk) fail(n *model.Node) {
	w.halted = w.halted || n.State == nil || n.State.FailHard || w.blind != nil
}

// observe calls f, which looks at the host on behalf of n, until it has its answers.
func (w *walk) observe(n *model.Node, f func() error) error {
	if w.deaf {
		return f()
	}
	return w.observing(func(q *host.Query) { w.lookAhead(q, n.Index) }, f)
}

// lookAhead asks on behalf of the nodes from the given one. The first look
// covers them all. After a barrier it stops at the next node that may be one,
// and goes further each time that none was, which keeps the whole cost linear.
func (w *walk) lookAhead(q *host.Query, from int) {
	const growth, neighbours = 8, 2 * maxFlyingSteps
	end := from
	if from < w.horizon {
		// What one node has missed, those beside it probably have too.
		end = min(from+neighbours, w.horizon)
	} else {
		for passed := 0; end < len(w.nodes) && passed < w.reach; end++ {
			if _, edits := pathOf(w.nodes[end]); !edits {
				passed++
			}
		}
		w.horizon, w.reach = end, min(w.reach*growth, len(w.nodes))
	}
	first, _ := slices.BinarySearchFunc(w.applicable, from, func(n *model.Node, index int) int { return n.Index - index })
	for _, n := range w.applicable[first:] {
		if n.Index >= end {
			break
		}
		askFor(q, n)
	}
}

func askFor(q *host.Query, n *model.Node) {
	n.Spec.Observe(q)
	askManager(q, n)
}

// forget drops what was observed, after a step that may have altered anything.
func (w *walk) forget() {
	w.state.Forget()
	w.horizon, w.reach, w.underway = 0, 1, nil
}
