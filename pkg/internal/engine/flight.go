package engine

import (
	"errors"
	"path"
	"slices"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// The most that may be unacknowledged. If the link drops, that much is indeterminate.
const (
	maxFlyingSteps = 256
	maxFlyingBytes = 4 << 20
)

// flight is a run of nodes whose steps are not waited for one by one, with the nodes between
// them. Until it lands, their fates are predictions. It holds either edits, which have been
// sent, or actions that have been joined into one, which runs when it lands.
type flight struct {
	entries []*flying
	steps   int
	bytes   int64
	// ways holds each path in flight and the directories above it.
	ways   map[string]bool
	joined change.Joinable
}

type flying struct {
	*entry
	// The rest is set if it has steps.
	tasks []task
	waits []func() error
	shown illustration
}

func allEdits(steps []change.Step) bool {
	return !slices.ContainsFunc(steps, func(step change.Step) bool { return !isEdit(step) })
}

// admits reports whether the steps may join the flight. None may touch the way
// to a path that is yet to be verified.
func (f *flight) admits(steps []change.Step) bool {
	if len(steps) > 0 && f.joined != nil {
		return f.with(steps) != nil
	}
	bytes := f.bytes
	for _, step := range steps {
		e, is := step.(*change.Edit)
		if !is || f.ways[e.Old.Path] {
			return false
		}
		bytes += e.Size()
	}
	return len(steps) == 0 || f.steps+len(steps) <= maxFlyingSteps && bytes <= maxFlyingBytes
}

func (f *flight) occupy(p string) {
	if f.ways == nil {
		f.ways = map[string]bool{}
	}
	for ; !f.ways[p]; p = path.Dir(p) {
		f.ways[p] = true
	}
}

// board adds a node with steps to the flight, and goes on as if they had succeeded.
func (a *applier) board(e *entry) *flying {
	f := &flying{entry: e, shown: a.illustrate(e.assessment)}
	e.result, e.fate = a.assessed(e.visit, putRight), changed
	a.flight.entries, a.flight.bytes, a.inFlight = append(a.flight.entries, f), a.flight.bytes+f.shown.held, true
	a.conclude(e.node, changed)
	return f
}

// launch sends a node's edits.
func (a *applier) launch(e *entry) {
	f := a.board(e)
	a.attempt(e.result.Subject)
	f.tasks = a.tasks(e)
	for i, t := range f.tasks {
		if i > 0 && i%maxFlyingSteps == 0 {
			// One resource, such as a purge, may have more steps than a flight. The result is read again on landing.
			f.waits[i-1]()
		}
		edit := t.Step.(*change.Edit)
		f.waits = append(f.waits, a.worker.send(edit, t.ledger))
		a.flight.occupy(edit.Old.Path)
		a.flight.steps, a.flight.bytes = a.flight.steps+1, a.flight.bytes+edit.Size()
	}
	for _, c := range e.node.Spec.Claims() {
		if c.Writes() {
			a.flight.occupy(c.Name)
		}
	}
}

// land waits for the flight, verifies it, and reports its nodes. The verifying
// questions follow the edits at once, so all this takes one round trip.
func (a *applier) land() {
	entries, joined := a.flight.entries, a.flight.joined
	if a.flight, a.inFlight = (flight{}), false; joined != nil {
		a.performJoined(entries, joined)
		return
	}
	flushed := a.session.Changer.Finish()
	a.state.Settle()
	// A failure shows when the nodes are verified.
	a.fetch(func(q *host.Query) {
		for _, f := range entries {
			if f.tasks != nil {
				f.node.Spec.Observe(q)
			}
		}
		if a.next < len(a.nodes) {
			a.lookAhead(q, a.next)
		}
	})
	flushErr := flushed()
	doubtful := false
	for _, f := range entries {
		switch {
		case f.tasks != nil:
			a.progress.at(f.node.Type, f.node.Label())
			stopped := a.arrive(f, flushErr)
			if doubtful = doubtful || f.result.Executed == stream.Indeterminate; stopped && !doubtful {
				// The target ran nothing after this, so what was predicted for the rest is void.
				a.rewind(f.node.Index + 1)
				a.commit(f.entry)
				return
			}
		case a.halted:
			f.result, f.fate = a.passedOver(f.node, haltedPassage), blocked
		}
		a.commit(f.entry)
	}
}

// arrive settles the result of a node that sent edits, and reports whether one of them failed.
func (a *applier) arrive(f *flying, flushErr error) (stopped bool) {
	var done work
	for i, wait := range f.waits {
		if done.err = wait(); done.err != nil {
			break
		}
		done.landed, done.recorded = true, append(done.recorded, f.tasks[i].ledger.Debts...)
	}
	if !errors.Is(done.err, change.ErrMoved) {
		f.shown.addTo(&f.result)
	}
	if a.debts.record(done.recorded); done.err == nil && flushErr != nil {
		f.result.Effect, f.fate = unverified(flushErr), failed
		return false
	}
	a.judge(f.entry, done)
	return done.err != nil
}
