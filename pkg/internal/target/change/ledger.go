package change

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// SavedSuffix turns the name of an undo record into that of the file which its step replaced.
const SavedSuffix = ".old"

// Note writes the ledger of an [Action] that is about to be performed.
// It returns the debts that were not owed already.
func (c *Changer) Note(l Ledger) (incurred []string, err error) {
	if len(l.Debts) == 0 && l.Undo == "" {
		return nil, nil
	}
	reply, err := await(c.call("note", strings.Join(l.Debts, " "), l.Undo, string(l.Record)), "write to "+c.self.StateDir())
	if err != nil {
		return nil, Untouched(err)
	}
	return strings.Fields(reply.Text("incurred")), nil
}

// Pay removes debts from the target.
func (c *Changer) Pay(debts ...string) error {
	if len(debts) == 0 {
		return nil
	}
	_, err := await(c.call("pay", debts...), "write to "+c.self.StateDir())
	return err
}

// UndoDir is the folder, within the state directory, that holds a run's undo records.
func UndoDir(runID string) string { return path.Join("undo", runID) }

// ErrPruned means that a run's undo records have made room for those of later runs.
var ErrPruned = errors.New("the undo records are gone")

// Recall returns a run's undo records, labelled with their names. Keep is what [Changer.Prune] is given.
func (c *Changer) Recall(runID string, keep int) ([]shell.Part, error) {
	reply, err := await(c.session.Send(shell.Request{Function: "recall", Args: []string{runID}, Limit: 256 << 20}), "read the undo records")
	if err != nil {
		return nil, err
	}
	if _, none := reply.Part("pruned"); !none {
		return reply.Parts[1:], nil
	}
	if slices.Contains(strings.Split(reply.Text("pruned"), "\n"), runID) || laterRuns(runID, reply.Text("kept")) >= keep {
		return nil, ErrPruned
	}
	return nil, nil
}

// runPattern matches the time in a run id, and what all the recipes of a bundle share.
var runPattern = regexp.MustCompile(`(?m)^(\d{8}T\d{6}Z)-[0-9a-f]{8}`)

// laterRuns counts the kept runs that began after the given one. Version 1 pruned without leaving a list.
func laterRuns(runID, kept string) int {
	own, later := runPattern.FindStringSubmatch(runID), map[string]bool{}
	for _, run := range runPattern.FindAllStringSubmatch(kept, -1) {
		if own != nil && run[1] > own[1] {
			later[run[0]] = true
		}
	}
	return len(later)
}

// Discard removes undo data from the state directory.
func (c *Changer) Discard(paths ...string) error {
	_, err := await(c.call("discard", paths...), "remove undo data")
	return err
}

// Prune removes the undo data of all but so many runs.
func (c *Changer) Prune(keep int) error {
	_, err := await(c.call("prune", strconv.Itoa(keep)), "remove old undo data")
	return err
}
