package engine

import (
	"fmt"
	"time"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// task returns a step of a resource or a handler with its ledger. Causes are the nodes whose change can call for it.
func (a *applier) task(subject stream.Subject, step change.Step, debts []string, causes []*model.Node) task {
	var undo change.Undo
	switch step := step.(type) {
	case *change.Edit:
		if undo = step.Undo(); step.Incidental {
			debts = nil
		}
	case change.Action:
		if undo = step.Undo(a.state); undo == change.Harmless {
			return task{Step: step, harmless: true}
		}
	}
	record := undoRecord{Subject: subject, undo: undo}
	if reached := record.traits().Thing; a.journal != nil && reached.Class == host.PathClass && reached.Name != subject.Name {
		record.Hidden = a.Secrets.Mask(reached.Name) != reached.Name
	}
	for _, cause := range causes {
		if changer := a.changer(cause); changer != nil {
			record.Causes = append(record.Causes, changer.Label())
		}
	}
	a.noteStaging(step)
	return task{Step: step, ledger: a.journal.ledger(record, debts)}
}

// tasks returns a node's steps with their ledgers, which are made from the host as it is before the first.
func (a *applier) tasks(e *entry) (tasks []task) {
	debts := a.namesCausedBy(e.node)
	for _, step := range e.steps {
		tasks = append(tasks, a.task(e.result.Subject, step, debts, watched(e.node)))
	}
	return tasks
}

// perform runs a node's steps, of which at least one is an action.
func (a *applier) perform(e *entry) {
	shown := a.illustrate(e.assessment)
	e.result = a.assessed(e.visit, putRight)
	a.attempt(e.result.Subject)
	started := time.Now()
	done := a.worker.do(a.tasks(e), func() { a.askBehind(e.node.Index+1, e.node) })
	e.result.DurationMS = time.Since(started).Milliseconds()
	shown.addTo(&e.result)
	a.record(done)
	a.judge(e, done)
}

// askBehind queues the questions that verify some nodes, and that begin on the next.
func (a *applier) askBehind(next int, nodes ...*model.Node) {
	a.awaited = a.session.Ask(func(q *host.Query) {
		for _, n := range nodes {
			n.Spec.Observe(q)
		}
		a.lookAhead(q, next)
	})
}

// record notes the debts that some work has put on the host, and takes back those of work that changed nothing.
func (a *applier) record(done work) {
	a.debts.record(done.recorded)
	if !done.landed && (done.err == nil || change.IsUntouched(done.err)) {
		a.pay(done.incurred...)
	}
}

// judge settles the result of a node whose steps have ended.
func (a *applier) judge(e *entry, done work) {
	e.result.Notes, e.result.Explanation = append(e.result.Notes, done.Notes...), explain(done.err)
	if done.Result.Kind != value.Null {
		a.run.Register(e.node, done.Result)
	}
	switch {
	case done.err != nil:
		e.result.Effect = failedEffect(done.err, done.landed)
	case e.Check != nil:
		if err := a.verifyCheck(e.Check); err != nil {
			e.result.Effect, e.result.Explanation = unverified(err), explain(err)
		}
	case e.Unverifiable:
		e.result.Verification = stream.VerificationNotApplicable
	default:
		e.result.Effect = a.verify(e)
	}
	if e.fate = changed; e.result.Executed != stream.Succeeded {
		e.fate = failed
	} else if !done.landed {
		e.fate, e.result.Change, e.result.Diff = unchanged, stream.ChangeNone, nil
	}
	if done.BringsUnits && done.landed {
		a.manager.packages = append(a.manager.packages, participantOf(e.node))
	}
}

// verify compares a node with the host again, after all its steps went through.
func (a *applier) verify(e *entry) stream.Effect {
	err := a.observingFor(e.node)(func() error {
		c, err := e.declared.Compare(a.state)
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
