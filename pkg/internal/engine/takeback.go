package engine

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// takeBack undoes the step of one record, and folds that into the result of its resource.
func (r *reverter) takeBack(i int) {
	record := r.records[i]
	result := r.byKey[record.key()]
	if result == nil {
		result = new(r.result(record.Subject, alreadyRight))
		r.byKey[record.key()], r.results = result, append(r.results, result)
	}
	var err error
	switch {
	case r.indeterminate || r.interrupted() != nil:
		if r.failed, r.unrestored[label(record.Subject)] = true, true; result.Executed == stream.Succeeded {
			result.Executed, result.Verification, result.Disposition = stream.NotRun, stream.VerificationNotApplicable, stream.BlockedByFailFast
			result.Reason = new("the revert stopped before it")
		}
		return
	case record.undo == nil:
		err = change.Irreversible("a " + record.Subject.Type)
	default:
		err = r.reverse(i, result)
	}
	switch _, never := errors.AsType[change.Irreversible](err); {
	case err == nil:
		// What is repeated once its causes are back must wait for those that are not yet.
		if !slices.ContainsFunc(record.Causes, func(cause string) bool { return r.unrestored[cause] }) {
			r.spent[record.name] = true
		}
		return
	case result.Executed != stream.Succeeded && !change.IsIndeterminate(err):
		if err.Error() != *result.Reason {
			result.Notes = append(result.Notes, err.Error())
		}
	case never:
		result.Executed, result.Verification, result.Reason = stream.NotRun, stream.VerificationNotApplicable, new(err.Error())
	default:
		result.Effect, result.Explanation = failedEffect(err, result.Change == stream.ChangeChanged), explain(err)
	}
	if _, never := errors.AsType[change.Irreversible](err); !never {
		r.unrestored[label(record.Subject)] = true
	}
	r.failed, r.indeterminate = true, change.IsIndeterminate(err)
}

// circumstances returns all that a record's Undo is told.
func (r *reverter) circumstances(record undoRecord) change.Revert {
	how, traits := r.how, record.traits()
	how.Saved, how.First = r.saved(record.name), r.first[traits.Thing]
	how.Owed = traits.Debt != "" &&
		(slices.Contains(r.session.Owed, traits.Debt) || slices.ContainsFunc(record.Causes, func(cause string) bool { return r.restored[cause] }))
	return how
}

// reverse finds and runs the steps that take back one record. There are none if its step never landed.
func (r *reverter) reverse(i int, result *stream.Result) error {
	const lookAhead = 256
	record := r.records[i]
	how, traits := r.circumstances(record), record.traits()
	observe := r.observing(func(q *host.Query) {
		for _, next := range r.records[i:min(len(r.records), i+lookAhead)] {
			if next.undo != nil {
				next.undo.Observe(q, r.circumstances(next))
			}
		}
	})
	phase, who := phaseResource, participant{label(record.Subject), record.Subject.Sensitive}
	if traits.Debt != "" {
		phase = phaseHandler
	}
	if err := r.manager.before(traits.Thing, phase, who, r.observing(nothingMore)); err != nil {
		return err
	}
	var reversal change.Reversal
	var inputs []systemd.InputFile
	err := observe(func() (err error) {
		if reversal, err = record.undo.Reverse(r.state, how); err == nil {
			inputs, err = systemd.InputsOf(r.state, nil, reversal.Steps)
		}
		return err
	})
	if err != nil {
		// It is made of paths alone, so the owner of a sensitive file is told too where its content is.
		if errors.Is(err, change.ErrChangedSince) {
			err = host.Public(err)
		}
		return change.Untouched(err)
	}
	if len(reversal.Steps) > 0 {
		r.attempt(record.Subject)
		done := r.worker.do(r.tasks(record, reversal, result), r.askToVerify(record, reversal))
		if done.landed {
			r.restored[who.id], result.Change, result.Notes = true, stream.ChangeChanged, slices.Concat(result.Notes, []string{reversal.Did}, done.Notes)
		}
		if done.landed && inputs != nil {
			r.manager.pending = append(r.manager.pending, who)
		}
		if err = done.err; err == nil && !reversal.SelfVerifying {
			err = r.verify(record)
		}
	}
	if err == nil && reversal.Pays && traits.Debt != "" {
		err = r.session.Changer.Pay(traits.Debt)
	}
	return err
}

// tasks adds the ledgers. The restarts that will follow are owed from now, as in an apply.
func (r *reverter) tasks(record undoRecord, reversal change.Reversal, result *stream.Result) (tasks []task) {
	var debts []string
	for _, other := range slices.Backward(r.records) {
		if !other.traits().Late {
			break
		}
		if debt := other.traits().Debt; debt != "" && slices.Contains(other.Causes, label(record.Subject)) {
			debts = append(debts, debt)
		}
	}
	for i, step := range reversal.Steps {
		t := task{Step: step, ledger: change.Ledger{Debts: debts}}
		if reversal.Overwrites {
			replaced := undoRecord{Subject: record.Subject}
			t.ledger.Undo = path.Join("replaced", r.Target.RunID, fmt.Sprintf("%s-%d-%d", path.Base(record.name), time.Now().UnixMilli(), i))
			edit, isEdit := step.(*change.Edit)
			if isEdit {
				replaced.undo = edit.Undo()
			}
			if t.ledger.Record = replaced.encode(); !isEdit || edit.Old.Type == host.File && !edit.MetadataOnly() {
				kept := "what it replaced is kept in " + r.saved(t.ledger.Undo)
				if result.Notes = append(result.Notes, kept); result.Sensitive {
					result.Cause = kept
				}
			}
		}
		tasks = append(tasks, t)
	}
	return tasks
}

func (r *reverter) askToVerify(record undoRecord, reversal change.Reversal) func() {
	if reversal.SelfVerifying {
		return nil
	}
	return func() {
		r.awaited = r.session.Ask(func(q *host.Query) { record.undo.Observe(q, r.circumstances(record)) })
	}
}

// verify fails if there is still something to take back.
func (r *reverter) verify(record undoRecord) error {
	return r.observing(nothingMore)(func() error {
		again, err := record.undo.Reverse(r.state, r.circumstances(record))
		if errors.Is(err, change.ErrChangedSince) || err == nil && len(again.Steps) > 0 {
			err = fmt.Errorf("%s did not stay as it was restored (look for whatever else changes it)", record.traits().Thing.Name)
		}
		return err
	})
}
