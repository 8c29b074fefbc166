package engine

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// The most that may be unacknowledged. If the link drops, that much is indeterminate.
const (
	maxFlyingSteps = 256
	maxFlyingBytes = 4 << 20
)

// flight is a run of edits that were sent without waiting, with the nodes
// between them. Until it lands, their fates are predictions.
type flight struct {
	entries []*flying
	steps   int
	bytes   int64
	// ways holds each path in flight and the directories above it.
	ways map[string]bool
}

type flying struct {
	*entry
	// The rest is set if it sent edits.
	declared   kind.Resource
	edits      []*change.Edit
	acks       []func() error
	illustrate func(*stream.Result)
}

func allEdits(steps []change.Step) bool {
	return !slices.ContainsFunc(steps, func(step change.Step) bool { _, is := step.(*change.Edit); return !is })
}

// admits reports whether the steps may join the flight. None may touch the way
// to a path that is yet to be verified.
func (f *flight) admits(steps []change.Step) bool {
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

// launch sends a node's edits, and goes on as if they had succeeded.
func (a *applier) launch(e *entry, work assessment) {
	n := e.node
	f := &flying{entry: e, declared: work.declared}
	a.noteStaging()
	illustrate, held := a.illustrate(n, work.Comparison)
	e.result, e.fate, f.illustrate = a.assessed(n, work, putRight), changed, illustrate
	for i, step := range work.steps {
		if i > 0 && i%maxFlyingSteps == 0 {
			// One resource, such as a purge, may have more steps than a flight. The result is read again on landing.
			f.acks[i-1]()
		}
		edit := step.(*change.Edit)
		var debts []string
		if !edit.Incidental {
			debts = a.debts.namesCausedBy(n)
		}
		ledger := a.journal.ledger(editRecord(e.result.Subject, edit), debts)
		f.edits, f.acks = append(f.edits, edit), append(f.acks, a.changer.Send(edit, ledger))
		edit.Predict(a.state)
		a.flight.occupy(edit.Old.Path)
		a.flight.steps, a.flight.bytes = a.flight.steps+1, a.flight.bytes+edit.Size()
	}
	declared, _ := pathOf(n)
	a.flight.occupy(declared)
	a.flight.entries, a.flight.bytes = append(a.flight.entries, f), a.flight.bytes+held
	a.touched, a.deaf = true, true
	a.conclude(n, changed)
}

// land waits for the flight, verifies it, and reports its nodes. The verifying
// questions follow the edits at once, so all this takes one round trip.
func (a *applier) land() {
	entries := a.flight.entries
	a.flight, a.deaf = flight{}, false
	flushed := a.changer.Finish()
	a.state.Settle()
	// A failure shows when the nodes are verified.
	a.fetch(func(q *host.Query) {
		for _, f := range entries {
			if f.edits != nil {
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
		case f.edits != nil:
			a.progress.at(f.node.Type, f.node.Label())
			stopped := a.arrive(f, flushErr)
			if doubtful = doubtful || f.result.Executed == stream.Indeterminate; stopped && !doubtful {
				// The target ran nothing after this, so what was predicted for the rest is void.
				a.next = f.node.Index + 1
				clear(a.fates[a.next:])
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
	var err error
	landed := 0
	for ; landed < len(f.acks); landed++ {
		if err = f.acks[landed](); err != nil {
			break
		}
	}
	if !errors.Is(err, change.ErrMoved) {
		f.illustrate(&f.result)
	}
	if slices.ContainsFunc(f.edits[:landed], func(e *change.Edit) bool { return !e.Incidental }) {
		a.record(a.debts.namesCausedBy(f.node))
	}
	switch {
	case err != nil:
		f.result.Effect = stumbled(err, landed > 0)
	case flushErr != nil:
		f.result.Effect = unverified(flushErr)
	default:
		f.result.Effect = a.verify(f.entry, f.declared)
	}
	if f.result.Executed != stream.Succeeded {
		f.fate = failed
	}
	return err != nil
}

// record notes that debts are on the target.
func (a *applier) record(names []string) {
	for _, name := range names {
		a.debts.recorded[name] = true
	}
}

// verify compares a node with the host again, after all its steps went through.
func (a *applier) verify(e *entry, declared kind.Resource) stream.Effect {
	err := a.observe(e.node, func() error {
		c, err := declared.Compare(a.state)
		if err == nil && len(c.Differences) > 0 {
			d := c.Differences[0]
			if d.Dimension == kind.ContentDimension {
				d.Observed, d.Desired = "different", "as it was written"
			}
			err = fmt.Errorf("the change did not last: %s is %s, not %s (look for whatever else changes it)", d.Dimension, d.Observed, d.Desired)
		}
		return err
	})
	if err != nil {
		return unverified(err)
	}
	return putRight
}

// unverified is the effect of a change that went through, but that observing did not confirm.
func unverified(err error) stream.Effect {
	e := stumbled(err, true)
	if e.Executed == stream.Failed {
		e.Verification = stream.VerificationFailed
	}
	return e
}
