package change

import (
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

// Recall returns the undo records in a folder of the state directory, labelled with their names.
func (c *Changer) Recall(dir string) ([]shell.Part, error) {
	reply, err := await(c.session.Send(shell.Request{Function: "recall", Args: []string{dir}, Limit: 64 << 20}), "read the undo records")
	if err != nil {
		return nil, err
	}
	return reply.Parts[1:], nil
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
