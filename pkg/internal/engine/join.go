package engine

import (
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// with returns the flight's action with the steps joined to it, or nil if they cannot be.
func (f *flight) with(steps []change.Step) change.Joinable {
	if len(steps) != 1 {
		return nil
	}
	next, offers := steps[0].(change.Joinable)
	if !offers || f.joined == nil {
		return next
	}
	if both, can := f.joined.Join(next); can {
		return both
	}
	return nil
}

// mayUnsettle reports whether a node that needs no steps now might need some once the joined action has run.
func (f *flight) mayUnsettle(v *visit) bool {
	return f.joined != nil && len(v.steps) == 0 && v.fate != skipped && !v.Stable
}

// mayJoin reports whether a node's action may wait for those of the nodes after it.
func (a *applier) mayJoin(v *visit) bool {
	return v.node.Index >= a.aloneUntil && !solitary(v.node) && a.flight.with(v.steps) != nil
}

func (a *applier) join(e *entry) {
	a.flight.joined = a.flight.with(e.steps)
	a.board(e)
	e.steps[0].Predict(a.state)
}

// performJoined runs the joined action, and then gives each node the result that the host bears out.
func (a *applier) performJoined(entries []*flying, joined change.Joinable) {
	a.state.Assume(new(host.Predictions))
	var members []*flying
	var nodes []*model.Node
	for _, f := range entries {
		if f.steps != nil {
			members, nodes = append(members, f), append(nodes, f.node)
		}
	}
	first := members[0]
	if len(members) == 1 {
		// The nodes behind it were judged without its side effects.
		a.goAlone(first.node, first.node)
		return
	}
	for _, f := range members {
		f.tasks = a.tasks(f.entry)
		a.attempt(f.result.Subject)
	}
	done, started := a.noteLedgers(members), time.Now()
	if done.err == nil {
		noted := done
		done = a.worker.do([]task{{Step: joined}}, func() { a.askBehind(members[len(members)-1].node.Index+1, nodes...) })
		done.recorded, done.incurred = noted.recorded, noted.incurred
	}
	if a.record(done); change.IsUntouched(done.err) {
		for _, f := range members {
			a.discardRecords(f.tasks)
			a.noteFor(f.node, done.Notes)
		}
		a.goAlone(first.node, nodes[len(nodes)-1])
		return
	}
	first.result.DurationMS = time.Since(started).Milliseconds()
	last := members[len(members)-1]
	for _, f := range entries[:slices.Index(entries, last)+1] {
		if f.steps != nil {
			a.progress.at(f.node.Type, f.node.Label())
			f.shown.addTo(&f.result)
			a.judge(f.entry, a.shareOf(f, done, f == last))
			done.Notes = nil
		}
		a.commit(f.entry)
	}
	a.rewind(last.node.Index + 1)
}

// goAlone makes the walk visit a run of nodes again, and join none of them.
func (a *applier) goAlone(first, last *model.Node) {
	a.aloneUntil = last.Index + 1
	a.rewind(first.Index)
}

func (a *applier) noteLedgers(members []*flying) (noted work) {
	for _, f := range members {
		incurred, err := a.session.Changer.Note(f.tasks[0].ledger)
		if noted.recorded, noted.incurred = append(noted.recorded, incurred...), append(noted.incurred, incurred...); err != nil {
			noted.err = err
			break
		}
	}
	return noted
}

func (a *applier) discardRecords(tasks []task) {
	for _, t := range tasks {
		if t.ledger.Undo != "" {
			a.session.Changer.Discard(t.ledger.Undo)
		}
	}
}

// shareOf returns one node's part in joined work. After a failure, a node that is as declared has
// succeeded all the same, except that the last must answer for a failure which no other has.
func (a *applier) shareOf(f *flying, done work, last bool) work {
	if done.err != nil && !change.IsIndeterminate(done.err) && (!last || a.failed) && a.verify(f.entry).Executed == stream.Succeeded {
		done.landed, done.err = true, nil
	}
	return done
}
