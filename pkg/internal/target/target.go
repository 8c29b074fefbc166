// Package target owns the seam between the engine and a host: a [Machine] is
// logged in to, and gives a [Session] that reads the host and may change it.
// The packages beneath it are the parts of a real one, and package memory is one for tests.
package target

import (
	"context"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Machine is a host that can be logged in to.
type Machine interface {
	// Open logs in and learns the host's facts. The session must be closed.
	Open(context.Context, Opening) (*Session, error)
	// TryLogin proves that the account can get in, with sudo if that is used.
	TryLogin(context.Context) error
}

// Opening says what a session is for. What it holds goes out behind the greeting, with no wait.
type Opening struct {
	// Write takes the host's lock, and allows changes.
	Write bool
	// Checks allows a session that may not write to run the recipe's checks.
	Checks bool
	// Tidy lists the directories in which a killed apply may have left something staged.
	Tidy []string
	// Ask holds the first questions.
	Ask func(*host.Query)
	// Mask hides sensitive values in a program's output, before anything is cut from it.
	Mask func(string) string
	// Meter is that of [shell.Options].
	Meter func() func(done, total int64)
}

// Session is one login.
type Session struct {
	*host.Observer
	Link
	// Changer is nil unless the session may write.
	Changer Changer
	// Checker is nil unless it may write, or was opened for checks.
	Checker Checker
	// Answer takes in the answers to the first questions.
	Answer func() error
}

// Link is the connection of a [Session].
type Link interface {
	// Err returns why the connection was lost, or nil while it lasts.
	Err() error
	Close()
}

// Checker runs a recipe's checks. [change.Checker] is the real one.
type Checker interface {
	Run(change.Command) (change.Output, error)
	Check(cmds []change.Command, untilFailure bool) []change.Verdict
}

// Changer alters a host. [change.Changer] is the real one, and describes each method.
type Changer interface {
	change.Runner
	Behind(func())

	Send(*change.Edit, change.Ledger) func() error
	Finish() func() error
	Tidy(dirs []string)

	Note(change.Ledger) (incurred []string, err error)
	Pay(debts ...string) error
	Recall(runID string, keep int) ([]shell.Part, error)
	Discard(paths ...string) error
	Prune(keep int) error

	BeginBackup(runID string) (dir string, err error)
	CopyToBackup(dir, declared string, e host.Entry) (destination string, err error)
	EndBackup(dir string) error
}
