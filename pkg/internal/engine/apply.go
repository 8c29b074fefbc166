package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/stream"
)

// ApplyOptions say what an apply does besides converging.
type ApplyOptions struct {
	// Journal keeps undo records on the host, for a later [Revert].
	Journal bool
	// RevertOnFailure undoes the execution if it fails, or if it locks the account out.
	RevertOnFailure bool
	// Reviewed lists all the host's executions of a saved plan, in order. It comes with the first of them only.
	Reviewed []Reviewed
}

// Apply brings the host to the state that the recipe describes.
func Apply(ctx context.Context, job Job, options ApplyOptions) stream.Outcome {
	x := &execution{Job: job, ctx: ctx}
	if err := x.connect(readWrite); err != nil {
		return x.refuse(err, stream.ClassConnect)
	}
	defer x.session.Close()
	if err := x.review(options.Reviewed); err != nil {
		return x.refuse(err, stream.ClassPlan)
	}
	w, err := newWalk(x)
	if err != nil {
		return x.refuse(err, stream.ClassApply)
	}
	a := &applier{walk: w, tries: map[*model.Node]attempts{}}
	a.reloader = reloader{x: x, tally: &a.tally, forget: w.forget}
	if options.Journal || options.RevertOnFailure {
		a.journal = newJournal(job.Target.RunID, x.observer.Owed)
	}
	if a.keyless, a.keyErr = w.firstKeyless(); a.keyless == nil {
		if err := x.backUp(); err != nil {
			return x.refuse(err, stream.ClassApply)
		}
	}
	a.resources()
	pending := a.runHandlers()
	a.lastReload()
	if options.RevertOnFailure {
		a.revertIfFailed()
	}
	a.journal.close(x, options.Journal)
	outcome := x.outcome(a.status())
	outcome.HandlersPending = pending
	return outcome
}

type applier struct {
	*walk
	tally
	reloader reloader
	journal  *journal
	progress *stage
	// next is the index of the node to visit. A failure in flight moves it back.
	next   int
	flight flight
	tries  map[*model.Node]attempts
	// touched says that a step has been sent.
	touched bool

	// keyless is a node whose secret cannot be read, for the reason in keyErr.
	keyless *model.Node
	keyErr  error
}

// attempts is what the failed tries of a state with retry came to.
type attempts struct {
	count   int
	changed bool
}

// entry is a node on its way to being reported.
type entry struct {
	node   *model.Node
	result stream.Result
	fate   fate
	// inputs says that its steps change what the systemd manager reads.
	inputs bool
}

// firstKeyless finds out before the first change whether every secret that will be needed can be read.
func (w *walk) firstKeyless() (*model.Node, error) {
	for _, n := range w.applicable {
		for _, file := range n.Secrets {
			if _, err := w.decrypt(file); err != nil {
				// A state that depends on facts may have turned out absent.
				if b := w.bind(n); isKeyError(b.err) || errors.Is(b.err, kind.ErrUnknown) {
					return n, err
				}
				w.remark = ""
			}
		}
	}
	return nil, nil
}

func (a *applier) resources() {
	a.progress = a.startStage(string(stream.ModeApply), len(a.nodes))
	a.halted = a.keyless != nil
	for a.next < len(a.nodes) || a.deaf {
		if a.next == len(a.nodes) || !a.visit(a.nodes[a.next]) {
			a.land()
		}
	}
	a.progress.end(a.tally)
}

// solitary nodes need the host as it really is, and nothing in flight behind them.
func solitary(n *model.Node) bool {
	return unitOf(n) != "" || hasGuards(n) || has(n, model.Prereq) || n.State != nil && n.State.Retry != nil
}

// visit works on a node and moves on. It returns false, having done nothing, if what is in flight must land first.
func (a *applier) visit(n *model.Node) bool {
	if a.deaf && solitary(n) {
		return false
	}
	if !a.halted && !a.deaf {
		a.progress.at(n.Type, n.Label())
	}
	e := &entry{node: n}
	p, work, err := a.prepare(e)
	if a.deaf && (err != nil || !a.flight.admits(work.steps)) {
		return false
	}
	a.next++
	switch {
	case err != nil:
		e.result, e.fate = a.assessed(n, work, stumbledIfRun(err)), failed
	case !p.open():
		e.result, e.fate = a.passedOver(n, p), p.fate
	case !work.wantsChange():
		e.result, e.fate = a.assessed(n, work, alreadyRight), unchanged
	case allEdits(work.steps):
		if a.launch(e, work); solitary(n) {
			a.land()
		}
		return true
	default:
		a.perform(e, work)
	}
	if a.conclude(n, e.fate); a.deaf {
		a.flight.entries = append(a.flight.entries, &flying{entry: e})
	} else {
		a.commit(e)
	}
	return true
}

// prepare does all that precedes a node's steps.
func (a *applier) prepare(e *entry) (p passage, work assessment, err error) {
	n := e.node
	if n == a.keyless {
		return p, work, a.keyErr
	}
	if err := a.interrupted(); err != nil && !a.halted {
		a.halted = !a.deaf
		return p, work, err
	}
	if p, err = a.gate(n, a.aboutToChange); err != nil || !p.open() {
		if p.disposition == stream.Normal {
			err = errors.New("it depends on the result of a command that has not run")
		}
		return p, work, err
	}
	if stop, err := a.guards(n); err != nil || stop != "" {
		return guarded(stop), work, err
	}
	if unit := unitOf(n); unit != "" {
		if _, err := a.reloader.before(unit, phaseResource, partyOf(n), func(f func() error) error { return a.observe(n, f) }); err != nil {
			return p, work, err
		}
	}
	work, err = a.assess(n)
	if err = cmp.Or(err, work.obstacle); err != nil {
		return p, work, err
	}
	if work.Guard != "" {
		return guarded(work.Guard), work, nil
	}
	declared, _ := pathOf(n)
	return p, work, a.observe(n, func() error {
		inputs, err := a.inputsOf(declared, work.steps)
		e.inputs = len(inputs) > 0
		return err
	})
}

// commit reports a node whose fate is certain, unless it is to be tried again.
func (a *applier) commit(e *entry) {
	n := e.node
	if e.inputs && e.result.Change != stream.ChangeNone {
		a.reloader.pending = append(a.reloader.pending, partyOf(n))
	}
	if a.retry(e) {
		return
	}
	a.conclude(n, e.fate)
	a.count(e.result.Executed)
	if e.fate == failed {
		a.fail(n)
		a.halted = a.halted || a.indeterminate || a.session.Err() != nil
	} else if e.fate != blocked {
		a.pay(a.namesPaidBy(n)...)
	}
	if e.result.Disposition != stream.BlockedByFailFast {
		a.progress.finished()
	}
	a.emit(redact(e.result))
}

func (a *applier) retry(e *entry) bool {
	n := e.node
	if n.State == nil || n.State.Retry == nil {
		return false
	}
	tried := a.tries[n]
	if e.fate == unchanged && tried.changed {
		e.fate, e.result.Change = changed, stream.ChangeChanged
	}
	tried.count, tried.changed = tried.count+1, tried.changed || e.result.Change != stream.ChangeNone
	if e.result.Executed != stream.Failed || tried.count >= n.State.Retry.Attempts || a.halted || a.indeterminate || a.session.Err() != nil {
		if tried.changed && e.result.Change == stream.ChangeNone && e.fate == failed {
			e.result.Change = stream.ChangePossible
		}
		return false
	}
	a.tries[n], a.next = tried, n.Index
	a.sleep(time.Duration(n.State.Retry.IntervalSeconds) * time.Second)
	a.forget()
	return true
}

// pay takes debts off the target. If that fails they stay owed, and the next apply does the work once more.
func (a *applier) pay(names ...string) {
	names = slices.DeleteFunc(names, func(name string) bool { return !a.debts.recorded[name] })
	if a.changer.Pay(names...) == nil {
		for _, name := range names {
			delete(a.debts.recorded, name)
			delete(a.debts.owed, name)
		}
	}
}

// revertIfFailed also counts it as a failure that the changes have locked the account out.
func (a *applier) revertIfFailed() {
	if a.status() == stream.StatusSuccess && a.touched && a.Target.SSH != nil {
		if err := a.loginAgain(); err != nil {
			a.failed, a.remark = true, err.Error()
		}
	}
	if a.status() != stream.StatusApplyFailed || !a.touched {
		return
	}
	a.forget()
	undone, err := a.undo(a.journal.series, func(r stream.Result) { a.emit(stream.Reverted{Result: r}) })
	if err != nil {
		a.remark = "nothing was reverted: " + err.Error()
	}
	a.indeterminate = undone.indeterminate
}
