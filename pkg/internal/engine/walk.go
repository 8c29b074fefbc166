package engine

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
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
	// notNeeded nodes were not triggered, or a guard held. They satisfy their dependents.
	notNeeded
	// skipped nodes have a false condition, or depend on a node that has.
	skipped
	failed
	blocked
	// mayChange and mayBeSkipped are the fates that only an apply can settle.
	mayChange
	mayBeSkipped
)

// mode is what differs between a plan, an audit and an apply.
type mode interface {
	// wouldChange judges a node that has not been reached, for a prereq.
	wouldChange(*model.Node) (answer, error)
	// admit precedes a visit. It returns false if it has done other work instead, and the walk must look again.
	admit(*model.Node) bool
	// examine compares with the host a node whose requisites are met.
	examine(*visit)
	// settle acts on a visit. The walk goes on from the node after the last that was concluded.
	settle(*visit)
	// drain finishes what is under way, and reports whether anything was.
	drain() bool
}

// visit is what the walk has found out about one node.
type visit struct {
	node *model.Node
	passage
	assessment
	// checked says that a plan or an audit has run its checks, and satisfied that they leave nothing to do.
	checked, satisfied bool
	err                error
	// doubted says that a plan knows the steps, but not whether they will do.
	doubted bool
}

// walk is one pass over a program's nodes.
type walk struct {
	*execution
	tally
	nodes []*model.Node
	// next is the index of the node to visit.
	next  int
	fates []fate
	// affected marks the nodes that change or may, and all that depend on one.
	affected []bool
	run      *model.Run
	bindings map[*model.Node]binding
	// applicable holds the nodes that are not known to be skipped.
	applicable []*model.Node
	owners     map[host.Thing]*model.Node
	debts      debts
	handlers   []*handler
	manager    manager
	checker    checker
	progress   *stage

	// halted says that every node from here on is blocked.
	halted bool
	// inFlight says that nothing may be observed now, because steps are on their way.
	inFlight bool
	// The nodes before horizon have been observed. Reach is how many nodes that may run a program the next look passes.
	horizon, reach int
}

// newWalk checks what depends on the host's facts alone.
func newWalk(x *execution) (*walk, error) {
	nodes := x.Program.Nodes
	w := &walk{
		execution: x, nodes: nodes, fates: make([]fate, len(nodes)), reach: len(nodes),
		affected: make([]bool, len(nodes)), checker: checker{reach: maxCheckReach, epoch: x.changes},
		bindings: map[*model.Node]binding{}, owners: map[host.Thing]*model.Node{},
	}
	hostFacts, err := x.facts()
	if err != nil {
		return nil, err
	}
	sources := x.Sources
	sources.Secret = w.decrypt
	w.run, w.manager = model.NewRun(x.Program, hostFacts, sources), manager{execution: x}
	if err := w.run.Conflicts(); err != nil {
		return nil, exit.Errorf(stream.ClassSchema, "%w", err)
	}
	w.findApplicable()
	w.findDebts()
	w.learnSensitive()
	x.state.Manage(x.Program.Named)
	x.state.Spare(x.Program.Spared(x.ctx, x.Target.Recipe, x.History.declared))
	if w.lacksManager() {
		return nil, exit.Errorf(stream.ClassConnect, "the target does not run systemd, which this recipe's services and handlers need (skip them there with when, or choose another host)")
	}
	w.bindTrees()
	return w, nil
}

// through visits every node. The caller ends the progress.
func (w *walk) through(name stream.Mode, m mode) {
	w.progress = w.startStage(string(name), len(w.nodes))
	for w.next < len(w.nodes) || m.drain() {
		if w.next == len(w.nodes) || !m.admit(w.nodes[w.next]) {
			continue
		}
		n := w.nodes[w.next]
		if !w.halted && !w.inFlight {
			w.progress.at(n.Type, n.Label())
		}
		m.settle(w.look(n, m))
	}
}

func (w *walk) look(n *model.Node, m mode) *visit {
	v := &visit{node: n}
	if v.passage, v.err = w.requisites(n, m.wouldChange); v.err == nil && v.open() {
		m.examine(v)
	}
	return v
}

// conclude records a node's fate, for the nodes that follow, and moves on.
func (w *walk) conclude(n *model.Node, f fate) {
	w.fates[n.Index], w.next = f, max(w.next, n.Index+1)
	w.affected[n.Index] = w.changer(n) != nil || f == mayChange || f == mayBeSkipped || w.followsChange(n)
	if registering, is := n.Spec.(kind.Registering); is && f == notNeeded {
		w.run.Register(n, registering.Unexecuted())
	}
}

// rewind makes the walk visit again from the given index.
func (w *walk) rewind(index int) {
	w.next = index
	clear(w.fates[index:])
}

// fail stops the walk at a failure, unless that of a state file may be passed.
func (w *walk) fail(n *model.Node) {
	w.halted = w.halted || n.State == nil || n.State.FailHard || w.observeErr != nil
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

func (w *walk) applies(n *model.Node) bool {
	_, found := slices.BinarySearchFunc(w.applicable, n.Index, byIndex)
	return found
}

func byIndex(n *model.Node, index int) int { return n.Index - index }

func isFalse(v value.Value) bool { return v.Kind == value.Bool && !v.IsTrue() }
