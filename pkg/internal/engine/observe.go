package engine

import (
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// askFirst holds the questions that go out behind the greeting, since they do not depend on its answer.
func (x *execution) askFirst(q *host.Query) {
	if x.Program == nil {
		return
	}
	q.Facts(x.Program.Facts)
	for _, n := range x.Program.Nodes {
		if !n.Conditional() {
			askFor(q, n)
		}
	}
	for _, c := range x.History.sensitive {
		q.Entry(c.Name)
	}
}

func askFor(q *host.Query, n *model.Node) {
	n.Spec.Observe(q)
	for _, c := range n.Spec.Claims() {
		systemd.AskAhead(q, c)
	}
}

// fetch observes what ask wants, and whatever was missed since the last time.
func (x *execution) fetch(ask func(*host.Query)) error {
	if x.observeErr == nil && x.awaited != nil {
		x.observeErr, x.awaited = x.awaited(), nil
	}
	if x.observeErr == nil {
		x.observeErr = x.session.Ask(ask)()
	}
	if x.observeErr != nil {
		x.remark = x.observeErr.Error()
	}
	return x.observeErr
}

// An observer calls f until the state holds all that f needs.
type observer func(f func() error) error

// observing returns an observer whose every fetch also takes the questions of ahead.
func (x *execution) observing(ahead func(*host.Query)) observer {
	// A comparison finds its questions a few at a time, but not without end.
	const maxRounds = 32
	return func(f func() error) error {
		for range maxRounds {
			if err := f(); !errors.Is(err, host.ErrUnobserved) {
				return err
			}
			if err := x.fetch(ahead); err != nil {
				return err
			}
		}
		return errors.New("cannot observe the target: it keeps changing (run again when it is quiet)")
	}
}

func nothingMore(*host.Query) {}

// observingFor returns the observer that looks at the host on behalf of n.
func (w *walk) observingFor(n *model.Node) observer {
	if w.inFlight {
		return func(f func() error) error { return f() }
	}
	return w.observing(func(q *host.Query) { w.lookAhead(q, n.Index) })
}

// lookAhead asks on behalf of the nodes from the given one. The first look covers them
// all. After a program has run, it stops at the next node that may run one, and goes
// further each time that none did, which keeps the whole cost linear.
func (w *walk) lookAhead(q *host.Query, from int) {
	const growth, neighbours = 8, 2 * maxFlyingSteps
	end := from
	if from < w.horizon {
		// What one node has missed, those beside it probably have too.
		end = min(from+neighbours, w.horizon)
	} else {
		for passed := 0; end < len(w.nodes) && passed < w.reach; end++ {
			if !onlyEdits(w.nodes[end]) {
				passed++
			}
		}
		w.horizon, w.reach = end, min(w.reach*growth, len(w.nodes))
	}
	first, _ := slices.BinarySearchFunc(w.applicable, from, byIndex)
	for _, n := range w.applicable[first:] {
		if n.Index >= end {
			break
		}
		askFor(q, n)
		if bound, asks := w.bindings[n].Resource.(kind.Observing); asks {
			bound.Observe(q)
		}
	}
}

// onlyEdits reports whether a node manages nothing but single paths, and so is unlikely to run a program.
func onlyEdits(n *model.Node) bool {
	claims := n.Spec.Claims()
	return len(claims) > 0 && !slices.ContainsFunc(claims, func(c kind.Claim) bool { return !c.Writes() || c.Hold == kind.OwnedSubtree })
}

// forget drops what was observed, after a step that may have altered anything.
func (x *execution) forget() {
	x.state.Forget()
	x.awaited, x.changes = nil, x.changes+1
}

func (w *walk) forget() {
	w.execution.forget()
	w.horizon, w.reach = 0, 1
}
