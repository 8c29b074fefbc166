package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/stream"
)

// Revert undoes what the apply with the target's run id recorded on the host.
func Revert(ctx context.Context, job Job) stream.Outcome {
	x := &execution{Job: job, ctx: ctx}
	if err := x.connect(readWrite); err != nil {
		return x.refuse(err, stream.ClassConnect)
	}
	defer x.session.Close()
	x.remark = fmt.Sprintf("nothing to revert: the apply changed nothing here, has been reverted, or is not among the host's last %d journalled runs", keptRuns)
	undone, err := x.undo("", func(r stream.Result) {
		x.remark = ""
		x.emit(r)
	})
	if err != nil {
		return x.refuse(err, stream.ClassApply)
	}
	return x.outcome(undone.status())
}

// kept is an undo record, and its path in the state directory.
type kept struct {
	undoRecord
	name string
}

// errChangedSince is in the chain of the error for something that a revert must leave alone.
var errChangedSince = errors.New("it has been changed since the apply, so it is left alone")

type reverter struct {
	*execution
	tally
	reloader reloader
	// results are in the order of each resource's last step. restored holds the resources that had a path put back.
	results  []*stream.Result
	byLabel  map[string]*stream.Result
	restored map[string]bool
	// wasRunning says of each unit whether it ran before the apply.
	wasRunning map[string]bool
	// immediate says that the apply has only just failed, so nobody else has been at work since.
	immediate bool
	// curable says that a step failed in a way that another revert may get past, which can free later ones too.
	curable bool
	// spent lists the undo data that is of no more use.
	spent []string
}

// undo takes back the steps whose records start with the series, last first, and reports each resource.
func (x *execution) undo(series string, report func(stream.Result)) (tally, error) {
	records, err := x.recall(series)
	if err != nil || len(records) == 0 {
		return tally{}, err
	}
	r := &reverter{execution: x, byLabel: map[string]*stream.Result{}, restored: map[string]bool{}, wasRunning: map[string]bool{}, immediate: series != ""}
	r.reloader = reloader{x: x, tally: &r.tally, forget: x.state.Forget}
	records = r.tidy(records)
	for _, k := range records {
		if k.Job != nil {
			r.wasRunning[k.Job.Unit] = k.Job.WasRunning
		}
	}
	// Services start again only once all their files are back.
	starts := func(k kept) bool { return k.signals() || k.Job != nil && k.Job.Verb == systemd.Stop }
	ordered := slices.Concat(
		slices.DeleteFunc(slices.Clone(records), starts),
		slices.DeleteFunc(slices.Clone(records), func(k kept) bool { return !starts(k) }),
	)
	progress := x.startStage(string(stream.ModeApply), len(records))
	for i, k := range ordered {
		progress.at(k.Subject.Type, label(k.Subject))
		r.takeBack(k, ordered[i:], records)
		progress.finished()
	}
	if r.reloader.pending != nil && !r.indeterminate {
		r.reloader.run(reload{phase: phaseFinal, trigger: pendingInput, causes: r.reloader.pending}, nil)
	}
	r.settleUp(records, series)
	progress.end(r.tally)
	for _, result := range r.results {
		report(redact(*result))
	}
	return r.tally, nil
}

func (x *execution) recall(series string) (records []kept, err error) {
	dir := undoDir(x.Target.RunID)
	parts, err := x.changer.Recall(dir)
	for _, part := range parts {
		k := kept{name: path.Join(dir, path.Base(part.Label))}
		if len(part.Data) == 0 || !strings.HasPrefix(part.Label, series) {
			continue
		}
		if json.Unmarshal(part.Data, &k.undoRecord) != nil || k.Version != undoVersion {
			return nil, fmt.Errorf("cannot read the undo record %s: it is damaged, or from a later release (revert with the release that applied)", path.Join(x.state.Self.StateDir(), k.name))
		}
		records = append(records, k)
	}
	slices.SortFunc(records, func(a, b kept) int { return strings.Compare(b.name, a.name) })
	return records, err
}

// tidy clears away what a killed apply staged, and returns the records of steps.
func (r *reverter) tidy(records []kept) (steps []kept) {
	for _, k := range records {
		if k.Staging == nil {
			steps = append(steps, k)
			continue
		}
		dirs := make([]string, len(k.Staging))
		for i, dir := range k.Staging {
			dirs[i] = string(dir)
		}
		change.Tidy(r.session, dirs)
		r.spent = append(r.spent, k.name)
	}
	return steps
}

// takeBack undoes one step, and folds that into the result of its resource.
func (r *reverter) takeBack(k kept, coming, all []kept) {
	result := r.byLabel[k.key()]
	if result == nil {
		result = new(r.result(k.Subject, alreadyRight))
		r.byLabel[k.key()], r.results = result, append(r.results, result)
	}
	if result.Executed == stream.Failed || result.Executed == stream.Indeterminate {
		return
	}
	if r.indeterminate || r.interrupted() != nil {
		r.failed, r.curable = true, true
		result.Effect, result.Disposition = notRun("the revert stopped before it"), stream.BlockedByFailFast
		return
	}
	var did string
	var err error
	switch {
	case k.Job != nil:
		did, err = r.undoJob(k)
	case k.Edit != nil && !k.Edit.Tree:
		did, err = r.undoEdit(k, coming, all)
	default:
		what := "the removal of a tree"
		if k.Edit == nil {
			what = "a " + k.Subject.Type
		}
		r.failed, result.Executed, result.Verification = true, stream.NotRun, stream.VerificationNotApplicable
		result.Reason = new(what + " cannot be undone")
	}
	if did != "" {
		result.Change, result.Notes = stream.ChangeChanged, append(result.Notes, did)
	}
	if err != nil {
		result.Effect = stumbled(err, result.Change == stream.ChangeChanged)
		r.count(result.Executed)
	}
	r.curable = r.curable || err != nil && !errors.Is(err, errChangedSince)
	if err == nil || !r.curable {
		r.spent = append(r.spent, k.name, k.name+change.SavedSuffix)
	}
}

// key tells a handler from a resource with the same id.
func (k kept) key() string { return k.Subject.Origin + " " + label(k.Subject) }

// settleUp withdraws the debts of the changes that are no more, and drops the undo data that is spent.
// What it fails to remove does no harm: a debt costs a restart, and a spent record changes nothing.
func (r *reverter) settleUp(records []kept, series string) {
	standing := map[string]bool{}
	var debts []string
	for _, k := range records {
		debts = append(debts, k.Debts...)
		if r.byLabel[k.key()].Executed == stream.Succeeded {
			continue
		}
		for _, name := range k.Debts {
			standing[name] = true
		}
		if k.signals() {
			standing[unitDebt(k.Job.Unit, k.Job.Verb)] = true
		}
	}
	slices.Sort(debts)
	r.changer.Pay(slices.DeleteFunc(slices.Compact(debts), func(name string) bool { return standing[name] })...)
	if !r.curable && series == "" {
		r.spent = []string{undoDir(r.Target.RunID)}
	}
	for some := range slices.Chunk(r.spent, 1000) {
		r.changer.Discard(some...)
	}
}
