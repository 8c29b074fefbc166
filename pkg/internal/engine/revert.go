package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// Revert undoes what the apply with the target's run id recorded on the host.
func Revert(ctx context.Context, job Job) stream.Outcome {
	x := newExecution(ctx, job)
	if err := x.connect(true); err != nil {
		return x.refuse(err, stream.ClassConnect)
	}
	defer x.session.Close()
	r := newReverter(x, change.Revert{Force: job.Force})
	switch err := r.revert(""); {
	case errors.Is(err, change.ErrPruned):
		r.failed, x.remark = true, fmt.Sprintf("nothing was reverted: the undo records of this apply are gone, since it is not among the host's last %d journalled runs", keptRuns)
	case err != nil:
		return x.refuse(err, stream.ClassApply)
	case len(r.results) == 0:
		x.remark = "nothing to revert: the apply changed nothing here, or has been reverted"
	}
	for _, result := range r.results {
		x.emit(*result)
	}
	return x.outcome(r.status(), nil)
}

// revertIfFailed also counts it as a failure that the changes have locked the account out.
// It reports whether the undo data holds anything that has not been restored.
func (a *applier) revertIfFailed() (unrestored bool) {
	if !a.worker.touched {
		return false
	}
	if a.status() == stream.StatusSuccess {
		err := a.loginAgain()
		if err == nil {
			return false
		}
		a.failed, a.remark = true, "a fresh login failed after the changes: "+err.Error()
	}
	if a.indeterminate {
		return true
	}
	a.forget()
	r := newReverter(a.execution, change.Revert{Immediate: true})
	if err := r.revert(a.journal.series); err != nil {
		a.addRemark("nothing was reverted: " + err.Error())
		return true
	}
	for _, result := range r.results {
		a.emit(stream.Reverted{Result: *result})
	}
	if a.indeterminate = r.indeterminate; !r.indeterminate {
		if err := a.loginAgain(); err != nil {
			a.addRemark("the account is still locked out after the revert, so the cause is older than this apply or could not be undone (get in by another way): " + err.Error())
		}
	}
	return len(r.unrestored) > 0
}

// loginAgain proves that the account can still get in over SSH, and still use sudo.
func (x *execution) loginAgain() (err error) {
	if x.Target.SSH == nil {
		return nil
	}
	// A reloading sshd refuses connections for a moment.
	for _, pause := range []time.Duration{0, time.Second} {
		x.sleep(pause)
		if err = x.Machine.TryLogin(x.ctx); err == nil {
			break
		}
	}
	return err
}

type reverter struct {
	*execution
	tally
	manager manager
	worker  worker
	// how is what holds for every step.
	how change.Revert
	// records are those of the steps, in the order in which they are taken back.
	records []undoRecord
	// first holds the apply's first step on each thing.
	first map[host.Thing]change.Undo
	// results are in the order of each resource's last step.
	results []*stream.Result
	byKey   map[string]*stream.Result
	// restored and unrestored hold the labels of the resources with a step that was taken back, or that still could be.
	restored, unrestored map[string]bool
	// spent holds the names of the records that are of no more use.
	spent map[string]bool
}

func newReverter(x *execution, how change.Revert) *reverter {
	r := &reverter{
		execution: x, how: how, first: map[host.Thing]change.Undo{}, byKey: map[string]*stream.Result{},
		restored: map[string]bool{}, unrestored: map[string]bool{}, spent: map[string]bool{},
	}
	r.manager = manager{execution: x, reloader: &r.worker}
	r.worker = worker{x: x, tally: &r.tally, manager: &r.manager, forget: x.forget}
	return r
}

// revert takes back the steps whose records start with the series, last first.
func (r *reverter) revert(series string) error {
	all, whole, err := r.recall(series)
	if err != nil || len(all) == 0 {
		return err
	}
	var late []undoRecord
	for _, record := range all {
		if record.Hidden {
			r.Secrets.Learn(record.traits().Thing.Name)
		}
		switch r.first[record.traits().Thing] = record.undo; {
		case record.Staging != nil:
			r.tidy(record)
		case record.traits().Late:
			late = append(late, record)
		default:
			r.records = append(r.records, record)
		}
	}
	r.records = append(r.records, late...)
	progress := r.startStage(string(stream.ModeApply), len(r.records))
	for i, record := range r.records {
		progress.at(record.Subject.Type, label(record.Subject))
		r.takeBack(i)
		progress.finished()
	}
	if r.manager.pending != nil && !r.indeterminate {
		r.manager.run(reload{phase: phaseFinal, trigger: pendingInput, causes: r.manager.pending}, nil)
	}
	r.withdrawDebts()
	r.dropSpent(whole && len(r.spent) == len(all))
	progress.end(r.tally)
	return nil
}

// tidy clears away what a killed apply staged.
func (r *reverter) tidy(record undoRecord) {
	dirs := make([]string, len(record.Staging))
	for i, dir := range record.Staging {
		dirs[i] = string(dir)
	}
	r.session.Changer.Tidy(dirs)
	r.spent[record.name] = true
}

// withdrawDebts pays the debts of the changes that are no more. If that fails, it costs a needless restart.
func (r *reverter) withdrawDebts() {
	standing := map[string]bool{}
	var debts []string
	for _, record := range r.records {
		if debts = append(debts, record.Debts...); r.byKey[record.key()].Executed == stream.Succeeded {
			continue
		}
		for _, name := range append(record.Debts, record.traits().Debt) {
			standing[name] = true
		}
	}
	slices.Sort(debts)
	r.session.Changer.Pay(slices.DeleteFunc(slices.Compact(debts), func(name string) bool { return standing[name] })...)
}

// dropSpent leaves all other records, so that a second try finds what the first did. If it fails, a spent record changes nothing.
func (r *reverter) dropSpent(all bool) {
	if all {
		r.session.Changer.Discard(change.UndoDir(r.Target.RunID))
		return
	}
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(r.spent)) {
		paths = append(paths, name, name+change.SavedSuffix)
	}
	for some := range slices.Chunk(paths, 1000) {
		r.session.Changer.Discard(some...)
	}
}
