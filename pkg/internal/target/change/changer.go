// Package change owns every way of altering a target: the steps that resources
// ask for, and the [Changer] that carries them out.
//
// An [Edit] changes one path. Edits are sent without waiting; each checks on
// the target that its path is as observed, and the first failure stops the
// rest there. An [Action] runs programs and may alter anything, so it goes alone.
package change

import (
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

var (
	//go:embed lock.sh
	lockScript string
	//go:embed run.sh
	runScript string
	//go:embed edit.sh
	editScript string
	//go:embed batch.sh
	batchScript string
	//go:embed inherit.sh
	inheritScript string
	//go:embed uutils.sh
	uutilsScript string
	//go:embed ledger.sh
	ledgerScript string
	//go:embed backup.sh
	backupScript string
)

// Scripts defines the shell functions that a [Changer] calls. They build on an Observer's.
func Scripts() []string {
	return []string{lockScript, runScript, editScript, inheritScript, uutilsScript, ledgerScript, backupScript}
}

// Tools lists the programs that the scripts use.
func Tools() []string {
	return []string{
		"base64", "chmod", "chown", "cp", "env", "flock", "head", "ln", "ls", "mkdir", "mv",
		"rm", "rmdir", "sed", "setsid", "sleep", "stdbuf", "sync", "timeout",
	}
}

// ErrTimeout is in the chain of the error for a program that was killed at its time limit.
var ErrTimeout = errors.New("timed out")

// IsIndeterminate reports whether err leaves it open what a step did.
func IsIndeterminate(err error) bool {
	return !IsUntouched(err) && (errors.Is(err, ErrTimeout) || errors.Is(err, shell.ErrLost))
}

type untouched struct{ error }

func (u untouched) Unwrap() error { return u.error }

// Untouched marks a failure that is known to have changed nothing.
func Untouched(err error) error { return untouched{err} }

// IsUntouched reports whether err came from [Untouched].
func IsUntouched(err error) bool {
	_, ok := errors.AsType[untouched](err)
	return ok
}

// Changer alters a host whose lock it holds.
type Changer struct {
	// Mask becomes that of each [Output].
	Mask func(string) string

	behind  func()
	session *shell.Session
	self    host.Identity
	// stage names the private directories in which this session prepares entries.
	stage string
	// edited holds the directories of the edits since the last [Changer.Finish].
	edited map[string]bool
	batch  batch
}

// lockWaitSeconds is how long a second apply waits for the first.
const lockWaitSeconds = 60

// ErrBusy means that another apply holds the host's lock.
var ErrBusy = errors.New("the host is busy: another apply has held its lock for over a minute (run again when that one has ended)")

// Lock returns the request that takes the lock. It goes out before any other,
// so that nothing is observed while another apply is at work. Over a link that
// can go silent, it also starts the watchdog that then gives the lock up.
func Lock(remote bool) shell.Request {
	return shell.Request{Function: "lock", Args: []string{strconv.Itoa(lockWaitSeconds), flag(remote)}}
}

// NewChanger waits for the call of a [Lock].
func NewChanger(session *shell.Session, lock *shell.Call, self host.Identity) (*Changer, error) {
	reply, err := lock.Wait()
	switch {
	case err != nil:
		return nil, err
	case reply.Status == statusBusy:
		return nil, ErrBusy
	case reply.Status != 0:
		return nil, fmt.Errorf("cannot lock the host: %s", reply.Text(""))
	}
	c := &Changer{session: session, self: self, edited: map[string]bool{}}
	c.stage = ".sinter-" + strconv.Itoa(self.UID) + "." + rand.Text()[:12]
	c.call("configure", self.StateDir(), c.stage, flag(self.UID == 0), ownerOperand(self.UID, self.GID))
	return c, nil
}

// The statuses with a meaning of their own in the scripts.
const (
	statusBusy    = 75
	statusSkipped = 76
	statusMoved   = 77
	statusInvalid = 78
	statusPartial = 79
	statusNoState = 80
)

func (c *Changer) call(function string, args ...string) *shell.Call {
	return c.session.Send(shell.Request{Function: function, Args: args})
}

// await turns a failing status into an error that says what was being done.
func await(call *shell.Call, doing string) (shell.Reply, error) {
	reply, err := call.Wait()
	if err == nil && reply.Status != 0 {
		err = errors.New(shell.Cause(reply.Text("")))
	}
	if err != nil {
		return reply, fmt.Errorf("cannot %s: %w", doing, err)
	}
	return reply, nil
}

// flag is a boolean as the scripts take one.
func flag(set bool) string {
	if set {
		return "yes"
	}
	return ""
}
