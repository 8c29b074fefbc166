package engine

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

const (
	// undoVersion is the version of an [undoRecord] on a target's disk.
	undoVersion = 1
	// keptRuns is how many journalled runs a target keeps the undo data of.
	keptRuns = 10
)

// undoRecord says how to take back one step. It is written before the step, which may never have run.
// With no Edit, Job or Staging, the step cannot be taken back.
type undoRecord struct {
	Version int            `json:"version"`
	Subject stream.Subject `json:"subject"`
	Edit    *undoEdit      `json:"edit,omitempty"`
	Job     *undoJob       `json:"job,omitempty"`
	// Staging is no step. It lists the directories in which a killed apply may have left something staged.
	Staging [][]byte `json:"staging,omitempty"`
	// Debts are those that the step incurs, and that no earlier run had left.
	Debts []string `json:"debts,omitempty"`
}

// undoEdit holds names as bytes, because a path need not be UTF-8.
type undoEdit struct {
	Path []byte    `json:"path"`
	Old  undoEntry `json:"old"`
	New  undoEntry `json:"new"`
	// Adjusts says that only owner, group or mode changed.
	Adjusts bool `json:"adjusts,omitempty"`
	// Tree says that what was removed is gone for good.
	Tree bool `json:"tree,omitempty"`
}

type undoEntry struct {
	Type host.Type `json:"type"`
	host.Metadata
	Digest string `json:"digest,omitempty"`
	Target []byte `json:"target,omitempty"`
}

type undoJob struct {
	Verb string `json:"verb"`
	Unit string `json:"unit"`
	// WasRunning and Causes, the resources that called for it, matter to a restart or a reload.
	WasRunning bool     `json:"was_running"`
	Causes     []string `json:"causes,omitempty"`
}

func editRecord(subject stream.Subject, e *change.Edit) undoRecord {
	keep := func(e host.Entry) undoEntry { return undoEntry{e.Type, e.Metadata, e.Digest, []byte(e.Target)} }
	return undoRecord{Subject: subject, Edit: &undoEdit{[]byte(e.Old.Path), keep(e.Old), keep(e.New), e.MetadataOnly(), e.Tree}}
}

// actionRecord describes an action that is about to run. Causes are the nodes whose change can call for it.
func (a *applier) actionRecord(subject stream.Subject, step change.Step, causes []*model.Node) undoRecord {
	record := undoRecord{Subject: subject}
	if job, is := step.(systemd.Job); is {
		// The unit was observed just now, to decide on the job.
		unit, _ := a.state.Unit(job.Unit)
		record.Job = &undoJob{Verb: job.Verb, Unit: job.Unit, WasRunning: isRunning(unit)}
		for _, cause := range causes {
			if a.fates[cause.Index] == changed {
				record.Job.Causes = append(record.Job.Causes, cause.Label())
			}
		}
	}
	return record
}

func isRunning(unit host.Unit) bool {
	return unit.ActiveState != "inactive" && unit.ActiveState != "failed"
}

func undoDir(runID string) string { return path.Join("undo", runID) }

// journal names the undo records of one apply. A nil journal keeps none.
type journal struct {
	// series starts each name. It tells this apply from another of the same saved plan, which has the same run id.
	dir, series string
	count       int
	// inherited holds the debts of earlier runs, and staging says that the record of that name is written.
	inherited map[string]bool
	staging   bool
}

func newJournal(runID string, owed []string) *journal {
	j := &journal{dir: undoDir(runID), series: fmt.Sprintf("%013d-", time.Now().UnixMilli()), inherited: map[string]bool{}}
	for _, name := range owed {
		j.inherited[name] = true
	}
	return j
}

// ledger returns what must be on the target before a step that incurs the given debts.
func (j *journal) ledger(record undoRecord, debts []string) change.Ledger {
	ledger := change.Ledger{Debts: debts}
	if j == nil {
		return ledger
	}
	j.count++
	record.Version = undoVersion
	record.Debts = slices.DeleteFunc(slices.Clone(debts), func(name string) bool { return j.inherited[name] })
	ledger.Undo = path.Join(j.dir, fmt.Sprintf("%s%08d", j.series, j.count))
	ledger.Record, _ = json.Marshal(record) // its types all encode
	return ledger
}

// noteStaging precedes the first edit of a journalled apply.
func (a *applier) noteStaging() {
	if a.journal == nil || a.journal.staging {
		return
	}
	var record undoRecord
	for _, dir := range stagingDirs(a.Program) {
		record.Staging = append(record.Staging, []byte(dir))
	}
	a.journal.staging = true
	// If this cannot be written then neither can the edit's own record, which fails the edit.
	a.changer.Note(a.journal.ledger(record, nil))
}

// close drops the records if no revert can ask for them, and else those of old runs.
// What a failure leaves behind, a later run prunes.
func (j *journal) close(x *execution, keep bool) {
	switch {
	case j == nil || j.count == 0:
	case keep:
		x.changer.Prune(keptRuns)
	default:
		x.changer.Discard(j.dir)
	}
}
