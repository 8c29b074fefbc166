package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/host"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/source"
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
	// Later lists the host's other executions that fetch something. It too comes with the first only.
	Later []Job
	// FetchForOthers, if set, precedes the first change. It fails if another host needs a source that cannot be had.
	FetchForOthers func(source.Progress) error
}

// Apply brings the host to the state that the recipe describes.
func Apply(ctx context.Context, job Job, options ApplyOptions) stream.Outcome {
	x := newExecution(ctx, job)
	if err := x.connect(true); err != nil {
		return x.refuse(err, stream.ClassConnect)
	}
	defer x.session.Close()
	if err := x.review(options.Reviewed); err != nil {
		return x.refuse(err, stream.ClassPlan)
	}
	if err := x.fetchForLater(options.Later); err != nil {
		return x.refuseSourceless(err)
	}
	w, err := newWalk(x)
	if err != nil {
		return x.refuse(err, stream.ClassApply)
	}
	a := &applier{walk: w, tries: map[*model.Node]attempts{}, fetchForOthers: options.FetchForOthers}
	a.worker = worker{x: x, tally: &w.tally, manager: &w.manager, forget: w.forget}
	w.manager.reloader, w.checker.applying = &a.worker, true
	if options.Journal || options.RevertOnFailure {
		a.journal = newJournal(job.Target.RunID, x.session.Owed)
	}
	if a.unready, a.unreadyErr = w.firstKeyless(); a.unready == nil {
		a.unready, a.unreadyErr = w.firstSourceless()
	}
	if a.unready == nil && len(x.Program.Backup) > 0 {
		if err := a.mayChange(); err != nil {
			return x.refuse(err, stream.ClassApply)
		}
		if err := x.backUp(); err != nil {
			return x.refuse(err, stream.ClassApply)
		}
	}
	w.halted = a.unready != nil
	w.through(stream.ModeApply, a)
	w.progress.end(w.tally)
	pending := a.runHandlers()
	a.lastReload()
	keep := options.Journal
	if options.RevertOnFailure {
		keep = a.revertIfFailed() || keep
	}
	a.journal.close(x, keep)
	return x.outcome(a.status(), pending)
}

// applier is the [mode] of an apply.
type applier struct {
	*walk
	worker  worker
	journal *journal
	flight  flight
	tries   map[*model.Node]attempts
	// aloneUntil is the index of the first node whose action may be joined to others again.
	aloneUntil int
	// notes wait for the results of their nodes.
	notes map[*model.Node][]string

	// unready is a node whose secret or source cannot be had, for the reason in unreadyErr. Then nothing is changed.
	unready    *model.Node
	unreadyErr error
	// fetchForOthers is nil once it has succeeded.
	fetchForOthers func(source.Progress) error
}

// solitary nodes need the host as it really is, and nothing in flight behind them.
func solitary(n *model.Node) bool {
	_, service := n.Spec.(kind.Service)
	return service || hasGuards(n) || has(n, model.Prereq) || n.Retry != nil
}

func (a *applier) admit(n *model.Node) bool {
	err := a.interrupted()
	switch {
	case a.inFlight && (solitary(n) || err != nil):
		a.land()
	case n == a.unready:
		a.settle(&visit{node: n, err: a.unreadyErr})
	case err != nil && !a.halted:
		a.halted = true
		a.settle(&visit{node: n, err: err})
	default:
		return true
	}
	return false
}

func (a *applier) drain() bool {
	inFlight := a.inFlight
	if inFlight {
		a.land()
	}
	return inFlight
}

func (a *applier) examine(v *visit) {
	n := v.node
	if stop, err := a.guards(n); err != nil || stop != "" {
		v.passage, v.err = guarded(stop), err
		return
	}
	if v.err = a.manager.before(serviceOf(n), phaseResource, participantOf(n), a.observingFor(n)); v.err != nil {
		return
	}
	if v.err = a.doChores(n); v.err != nil {
		return
	}
	v.assessment, v.err = a.assess(n)
	switch v.err = cmp.Or(v.err, v.obstacle); {
	case v.err != nil:
	case v.Guard != "":
		v.passage = guarded(v.Guard)
	case v.Check != nil && a.inFlight:
		v.err = host.ErrUnobserved
	case v.Check != nil:
		var holds bool
		if holds, v.err = a.holds(n, v.Check); holds {
			v.passage = guarded("its check passes")
		}
	}
	if v.err == nil && v.open() && v.wantsChange() {
		v.err = a.mayChange()
	}
}

// entry is a node on its way to being reported.
type entry struct {
	*visit
	result stream.Result
}

func (a *applier) settle(v *visit) {
	if v.err == nil && v.disposition == stream.Normal {
		v.err = errors.New("it depends on the result of a command that has not run")
	}
	if a.inFlight && (v.err != nil || !a.flight.admits(v.steps) || a.flight.mayUnsettle(v)) {
		// The walk comes back to this node, and then sees the host as it really is.
		a.land()
		return
	}
	e := &entry{visit: v}
	if v.err == nil && v.open() {
		a.noteRivals(v, true)
	}
	switch {
	case v.err != nil:
		e.result, v.fate = a.assessed(v, effectBeforeSteps(v.err)), failed
	case !v.open():
		e.result = a.passedOver(v.node, v.passage)
	case !v.wantsChange():
		e.result, v.fate = a.assessed(v, alreadyRight), unchanged
	case allEdits(v.steps):
		if a.launch(e); solitary(v.node) {
			a.land()
		}
		return
	case a.mayJoin(v):
		a.join(e)
		return
	default:
		a.perform(e)
	}
	if a.conclude(v.node, v.fate); a.inFlight {
		a.flight.entries = append(a.flight.entries, &flying{entry: e})
	} else {
		a.commit(e)
	}
}

// commit reports a node whose fate is certain, unless it is to be tried again.
func (a *applier) commit(e *entry) {
	n := e.node
	if e.inputs != nil && e.result.Change != stream.ChangeNone {
		a.manager.pending = append(a.manager.pending, participantOf(n))
	}
	if a.retry(e) {
		return
	}
	e.result.Notes = append(e.result.Notes, a.notes[n]...)
	a.conclude(n, e.fate)
	a.count(e.result.Executed)
	if e.fate == failed {
		a.fail(n)
		a.halted = a.halted || a.indeterminate || a.session.Err() != nil
	} else if e.fate != blocked && e.fate != skipped {
		a.pay(a.namesPaidBy(n)...)
	}
	if e.result.Disposition != stream.BlockedByFailFast {
		a.progress.finished()
	}
	a.emit(e.result)
}

// attempts is what the failed tries of a node with retry came to.
type attempts struct {
	count   int
	changed bool
}

func (a *applier) retry(e *entry) bool {
	n := e.node
	if n.Retry == nil {
		return false
	}
	tried := a.tries[n]
	if e.fate == unchanged && tried.changed {
		e.fate, e.result.Change = changed, stream.ChangeChanged
	}
	tried.count, tried.changed = tried.count+1, tried.changed || e.result.Change != stream.ChangeNone
	if e.result.Executed != stream.Failed || tried.count >= n.Retry.Attempts || a.halted || a.indeterminate || a.session.Err() != nil {
		if tried.changed && e.result.Change == stream.ChangeNone && e.fate == failed {
			e.result.Change = stream.ChangePossible
		}
		return false
	}
	a.tries[n] = tried
	a.rewind(n.Index)
	a.sleep(time.Duration(n.Retry.IntervalSeconds) * time.Second)
	a.forget()
	return true
}

// lastReload leaves the manager in step with every file of a successful apply.
func (a *applier) lastReload() {
	if a.status() != stream.StatusSuccess {
		a.manager.skip()
	} else if needed, err := a.manager.last(a.wentWell()); err != nil {
		a.failed = true
		a.manager.report(needed, refused(err))
	}
}
