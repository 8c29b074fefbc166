package engine

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
)

// keptRuns is how many journalled runs a target keeps the undo data of.
const keptRuns = 10

// journal names the undo records of one apply. A nil journal keeps none.
type journal struct {
	// series starts each name. It tells this apply from another with the same run id.
	dir, series string
	count       int
	// inherited holds the debts of earlier runs, and staging says that the record of that name is written.
	inherited map[string]bool
	staging   bool
}

func newJournal(runID string, owed []string) *journal {
	j := &journal{dir: change.UndoDir(runID), series: fmt.Sprintf("%013d-", time.Now().UnixMilli()), inherited: map[string]bool{}}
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
	record.Debts = slices.DeleteFunc(slices.Clone(debts), func(name string) bool { return j.inherited[name] })
	ledger.Undo, ledger.Record = path.Join(j.dir, fmt.Sprintf("%s%08d", j.series, j.count)), record.encode()
	return ledger
}

// saved returns where the step with the given undo record keeps what it replaced.
func (x *execution) saved(record string) string {
	return path.Join(x.state.Self.StateDir(), record+change.SavedSuffix)
}

// stagingDirs lists where a program's edits can be staged.
func stagingDirs(program *model.Program) []string {
	dirs := map[string]bool{}
	for _, n := range program.Nodes {
		for _, c := range n.Spec.Claims() {
			if c.Hold == kind.OwnedSubtree {
				dirs[c.Name] = true
			}
			for p := c.Name; c.Writes() && !dirs[path.Dir(p)]; p = path.Dir(p) {
				dirs[path.Dir(p)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}

// noteStaging precedes the first step of a journalled apply that writes files.
func (a *applier) noteStaging(step change.Step) {
	if _, writes := step.(change.Writer); a.journal == nil || a.journal.staging || !writes && !isEdit(step) {
		return
	}
	var record undoRecord
	for _, dir := range stagingDirs(a.Program) {
		record.Staging = append(record.Staging, []byte(dir))
	}
	a.journal.staging = true
	// If this cannot be written then neither can the step's own record, which fails the step.
	a.session.Changer.Note(a.journal.ledger(record, nil))
}

// close drops the records unless they are to be kept, and else those of old runs.
// What a failure leaves behind, a later run prunes.
func (j *journal) close(x *execution, keep bool) {
	switch {
	case j == nil || j.count == 0:
	case keep:
		x.session.Changer.Prune(keptRuns)
	default:
		x.session.Changer.Discard(j.dir)
	}
}
