package engine

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/stream"
)

// worker carries out steps one after another, with nothing else in flight, for an apply or a revert.
type worker struct {
	x       *execution
	tally   *tally
	manager *manager
	// forget drops the observations of whoever is at work.
	forget func()
	// touched says that a change has been sent.
	touched bool
}

// task is a step, with what must be on the host's disk before it lands.
type task struct {
	change.Step
	ledger change.Ledger
	// harmless says that it changes nothing that is observed.
	harmless bool
}

// work is what a sequence of steps came to.
type work struct {
	// landed says that a step changed the host.
	landed bool
	change.Report
	// recorded lists the debts that the steps put on the host, and incurred those that actions were the first to.
	recorded, incurred []string
	err                error
}

// do stops at the first failure. Behind, if set, is called once the last step is on its way, to ask what verifies it.
func (w *worker) do(tasks []task, behind func()) (done work) {
	for len(tasks) > 0 && done.err == nil {
		if err := w.x.interrupted(); err != nil {
			done.err = change.Untouched(err)
			break
		}
		// Edits that follow each other go out together.
		n := slices.IndexFunc(tasks, func(t task) bool { return !isEdit(t.Step) })
		if n < 0 {
			n = len(tasks)
		}
		some, last := tasks[:max(n, 1)], behind
		if tasks = tasks[len(some):]; len(tasks) > 0 {
			last = nil
		}
		if n > 0 {
			w.edit(some, last, &done)
		} else {
			w.act(some[0], last, &done)
		}
	}
	return done
}

func isEdit(step change.Step) bool {
	_, is := step.(*change.Edit)
	return is
}

// send starts an edit, and goes on as if it had succeeded.
func (w *worker) send(edit *change.Edit, ledger change.Ledger) (wait func() error) {
	wait, w.touched = w.x.session.Changer.Send(edit, ledger), true
	edit.Predict(w.x.state)
	w.x.log.Wrote(edit.Old.Path)
	w.x.changes++
	return wait
}

func (w *worker) edit(tasks []task, behind func(), done *work) {
	var waits []func() error
	for _, t := range tasks {
		waits = append(waits, w.send(t.Step.(*change.Edit), t.ledger))
	}
	flushed := w.x.session.Changer.Finish()
	if w.x.state.Settle(); behind != nil {
		behind()
	}
	for i, wait := range waits {
		if done.err = wait(); done.err != nil {
			return
		}
		done.landed, done.recorded = true, append(done.recorded, tasks[i].ledger.Debts...)
	}
	done.err = flushed()
}

// act writes an action's ledger, and then performs it.
func (w *worker) act(t task, behind func(), done *work) {
	changer := w.x.session.Changer
	incurred, err := changer.Note(t.ledger)
	if done.err = err; err != nil {
		return
	}
	done.recorded, done.incurred = append(done.recorded, incurred...), append(done.incurred, incurred...)
	on := change.Target{Runner: changer, Log: &w.x.log, Interrupted: w.x.interrupted}
	if t.ledger.Undo != "" {
		on.Saved = w.x.saved(t.ledger.Undo)
	}
	if !t.harmless {
		w.touched = true
		w.forget()
	}
	if behind != nil {
		// If the action runs another program, the answers are dropped and the questions asked again.
		changer.Behind(func() { w.forget(); behind() })
		defer changer.Behind(nil)
	}
	report, err := t.Step.(change.Action).Perform(on)
	if t.ledger.Undo != "" && (change.IsUntouched(err) || err == nil && report.Unchanged) {
		// Left in place, the record would only make a revert claim too much.
		changer.Discard(t.ledger.Undo, t.ledger.Undo+change.SavedSuffix)
	}
	if writer, is := t.Step.(change.Writer); is {
		for _, p := range writer.Writes() {
			w.x.log.Wrote(p)
		}
	}
	if done.err, done.Notes = err, append(done.Notes, report.Notes...); err != nil {
		return
	}
	done.landed, done.BringsUnits = done.landed || !report.Unchanged, done.BringsUnits || report.BringsUnits
	if report.Result.Kind != value.Null {
		done.Result = report.Result
	}
}

// reload has systemd read its files again, and implements [reloader].
func (w *worker) reload(r reload, verify func() error) error {
	w.x.attempt(stream.Subject{Type: stream.AttemptReload})
	err := systemd.DaemonReload(w.x.session.Changer)
	w.forget()
	effect := putRight
	if err != nil {
		effect = failedEffect(err, false)
	} else if verify == nil {
		effect.Verification = stream.VerificationNotPerformed
	} else if err = verify(); err != nil {
		effect = unverified(err)
	}
	w.tally.count(effect.Executed)
	w.manager.report(r, effect)
	return err
}

// attempt says that a change is about to be sent, in case nothing more is heard of this process.
func (x *execution) attempt(subject stream.Subject) {
	x.emit(stream.Attempt{Execution: x.Target.Execution, Subject: subject})
}
