package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// guardTimeout is the default of a command, which onlyif and unless have no way to change.
const guardTimeout = 300 * time.Second

// perform runs a node's actions one at a time, with nothing in flight.
func (a *applier) perform(e *entry, work assessment) {
	n := e.node
	illustrate, _ := a.illustrate(n, work.Comparison)
	e.result, e.fate = a.assessed(n, work, putRight), changed
	illustrate(&e.result)

	var incurred []string
	var err error
	landed := false
	var records []undoRecord
	for _, step := range work.steps {
		records = append(records, a.actionRecord(e.result.Subject, step, ends(n, model.Watch)))
	}
	a.forget()
	started := time.Now()
	for i, step := range work.steps {
		if i == len(work.steps)-1 {
			a.changer.Behind = func() { a.askBehind(n) }
		}
		var report change.Report
		var fresh []string
		report, fresh, err = a.act(step.(change.Action), records[i], a.debts.namesCausedBy(n))
		incurred, e.result.Notes = append(incurred, fresh...), append(e.result.Notes, report.Notes...)
		if err != nil {
			break
		}
		if landed = landed || !report.Unchanged; report.Result.Kind != value.Null {
			a.run.Register(n, report.Result)
		}
	}
	a.changer.Behind, e.result.DurationMS = nil, time.Since(started).Milliseconds()
	if !landed && (err == nil || change.IsUntouched(err)) {
		a.pay(incurred...)
	}
	switch {
	case err != nil:
		e.result.Effect = stumbled(err, landed)
	case !work.Blind:
		e.result.Effect = a.verify(e, work.declared)
	default:
		e.result.Verification = stream.VerificationNotApplicable
	}
	if e.result.Executed != stream.Succeeded {
		e.fate = failed
	} else if !landed {
		e.fate, e.result.Change, e.result.Diff = unchanged, stream.ChangeNone, nil
	}
	if n.Type == "package" && landed {
		a.reloader.packages = append(a.reloader.packages, partyOf(n))
	}
}

// askBehind queues, behind a program that may be the node's last, the questions
// that verify the node and begin on the next. If another program follows, they are dropped.
func (a *applier) askBehind(n *model.Node) {
	a.forget()
	a.underway = a.observer.Ask(func(q *host.Query) {
		n.Spec.Observe(q)
		a.lookAhead(q, n.Index+1)
	})
}

// act writes an action's ledger, and then performs it. It returns the debts that were new.
func (a *applier) act(action change.Action, record undoRecord, debts []string) (report change.Report, incurred []string, err error) {
	if err := a.interrupted(); err != nil {
		return report, nil, change.Untouched(err)
	}
	ledger := a.journal.ledger(record, debts)
	if incurred, err = a.changer.Note(ledger); err != nil {
		return report, nil, err
	}
	a.record(incurred)
	a.touched = true
	report, err = action.Perform(a.changer)
	if ledger.Undo != "" && (change.IsUntouched(err) || err == nil && report.Unchanged) {
		// Left in place, the record would only make a revert claim too much.
		a.changer.Discard(ledger.Undo)
	}
	return report, incurred, err
}

// guardError is a shell condition that gave no answer.
type guardError struct{ error }

func (g guardError) Unwrap() error { return g.error }

// stumbledIfRun is the effect of a failure before a node's own steps.
func stumbledIfRun(err error) stream.Effect {
	if _, ran := errors.AsType[guardError](err); ran && change.IsIndeterminate(err) {
		return stumbled(err, false)
	}
	return refused(err)
}

// guards runs a state's shell conditions, and says which of them stops it, if one does.
func (a *applier) guards(n *model.Node) (string, error) {
	if !hasGuards(n) {
		return "", nil
	}
	if pass, err := a.allPass(n.State.OnlyIf); err != nil || !pass {
		return "onlyif does not hold", err
	}
	if pass, err := a.allPass(n.State.Unless); err != nil || pass && len(n.State.Unless) > 0 {
		return "unless holds", err
	}
	return "", nil
}

func (a *applier) allPass(conditions []string) (bool, error) {
	for _, condition := range conditions {
		out, err := a.changer.Run(change.Command{Argv: []string{"/bin/sh", "-c", condition}, Timeout: guardTimeout})
		if err != nil {
			return false, guardError{fmt.Errorf("cannot test a condition: %w", err)}
		}
		if out.Code != 0 {
			return false, nil
		}
	}
	return true, nil
}

// aboutToChange settles for a prereq what a plan has to leave open.
func (a *applier) aboutToChange(n *model.Node) (answer, error) {
	if about, err := a.differs(n); err != nil || about == no {
		return no, err
	}
	if stop, err := a.guards(n); err != nil || stop != "" {
		return no, err
	}
	return yes, nil
}
