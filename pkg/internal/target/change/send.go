package change

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// ErrSkipped is the fate of an edit that was sent behind one that failed.
var ErrSkipped = errors.New("an earlier step failed")

// ErrMoved is in the chain of the error for a path that was no longer as observed.
var ErrMoved = errors.New("something else changed it after it was observed (run again)")

// Ledger is what must be on the target's disk just before a step lands.
type Ledger struct {
	// Debts are the names of the work that the step makes necessary.
	Debts []string
	// Undo is the path of the step's undo record in the state directory, if one is kept.
	Undo   string
	Record []byte
}

// Send starts an edit, and returns the function that waits for its end.
// Edits go out in runs, each ended by [Changer.Finish]. Until then, some may be held back.
func (c *Changer) Send(e *Edit, ledger Ledger) func() error {
	if mayBatch(e) {
		c.edited[e.Old.Dir()] = true
		return c.hold(e, ledger)
	}
	c.sendBatch()
	request := c.request(e, ledger)
	var validation *run
	if e.Validate != nil {
		beside, checked, err := c.validation(e)
		if err != nil {
			return c.refuse(e, err)
		}
		validation = checked
		request.Args = slices.Concat(request.Args, []string{beside}, validation.args())
	}
	if e.Content != nil {
		content, err := e.Content.Open()
		if err != nil {
			return c.refuse(e, err)
		}
		defer content.Close()
		request.Payload = content
	}
	c.edited[e.Old.Dir()] = true
	call := c.session.Send(request)
	return func() error { return c.outcome(e, call, validation) }
}

// request asks for an edit that does all its own work.
func (c *Changer) request(e *Edit, ledger Ledger) shell.Request {
	return shell.Request{
		Function: "edit", Size: e.Size(), Patience: e.patience(),
		Args: slices.Concat(editArgs(e, ledger, e.Size()), []string{e.operation()}, c.operands(e)),
	}
}

// editArgs are the arguments of the function edit that precede the operation.
func editArgs(e *Edit, ledger Ledger, payload int64) []string {
	return []string{
		e.Old.Dir(), e.Old.Name(), e.Old.Stamp,
		strings.Join(ledger.Debts, " "), ledger.Undo, string(ledger.Record), strconv.FormatInt(payload, 10),
	}
}

// refuse fails an edit on the controller, and stops the run on the target as a failure there would.
func (c *Changer) refuse(e *Edit, cause error) func() error {
	c.call("edit", "/", "", "", "", "", "", "0", "false")
	return func() error { return Untouched(fmt.Errorf("cannot %s: %w", doing(e), cause)) }
}

// modeOperand has five digits, or chmod would leave a directory's setgid bit alone.
func modeOperand(mode host.Mode) string { return fmt.Sprintf("%05o", uint32(mode)) }

func ownerOperand(uid, gid int) string { return fmt.Sprintf("+%d:+%d", uid, gid) }

func (c *Changer) operands(e *Edit) []string {
	mode := modeOperand(e.New.Mode)
	if e.DefaultMode {
		mode = "<" + mode
	}
	owner := ownerOperand(e.New.UID, e.New.GID)
	switch e.operation() {
	case "put":
		return []string{e.Content.Digest, owner, mode, flag(!e.Exposed)}
	case "restore":
		return []string{e.Saved, owner, mode}
	case "make_directory":
		return []string{owner, mode}
	case "make_link":
		return []string{e.New.Target, owner}
	case "adjust":
		if e.New.UID == e.Old.UID && e.New.GID == e.Old.GID {
			owner = ""
		}
		return []string{owner, mode}
	}
	return nil
}

// validation returns the name under which the file is shown beside its
// destination, and the run of the program. To keep its real name, the file stays
// in the private directory. So it does where another account could swap names on
// the way, and is then reached through the shell's hold on that directory.
func (c *Changer) validation(e *Edit) (beside string, r *run, err error) {
	const keptOfName = 100
	name := e.Old.Name()
	beside = c.stage + "." + name[max(0, len(name)-keptOfName):]
	staged := path.Join(e.Old.Dir(), beside)
	if e.RealName {
		beside, staged = "", path.Join(e.Old.Dir(), c.stage, name)
	}
	if e.Exposed && c.self.UID == 0 {
		reply, err := await(c.call("process_id"), "stage the file")
		if err != nil {
			return "", nil, err
		}
		beside, staged = "", path.Join("/proc", reply.Text(""), "cwd", name)
	}
	cmd := *e.Validate
	cmd.Argv = slices.Clone(cmd.Argv)
	if !slices.ContainsFunc(cmd.Argv, func(arg string) bool { return strings.Contains(arg, Staged) }) {
		cmd.Argv = append(cmd.Argv, Staged)
	}
	for i, arg := range cmd.Argv {
		cmd.Argv[i] = strings.ReplaceAll(arg, Staged, staged)
	}
	return beside, c.newRun(cmd), nil
}

func (c *Changer) outcome(e *Edit, call *shell.Call, validation *run) error {
	reply, err := call.Wait()
	switch {
	case err != nil && call.Sent():
		return fmt.Errorf("cannot tell whether %s changed: %w (run again to find out)", e.Old.Path, err)
	case err != nil:
	case reply.Status == 0:
		return nil
	case reply.Status == statusSkipped:
		return ErrSkipped
	case reply.Status == statusMoved:
		err = ErrMoved
	case reply.Status == statusInvalid && validation != nil:
		out, runErr := validation.output(reply)
		if err = runErr; err == nil {
			err = out.Failure(validation.Argv[0])
		}
		err = fmt.Errorf("validation failed, so the file is as it was: %w", err)
	case reply.Status == statusNoState:
		err = fmt.Errorf("cannot first record the change in the state directory %s: %s", c.self.StateDir(), c.advise(shell.Cause(reply.Text(""))))
	case reply.Status == statusPartial:
		return fmt.Errorf("cannot %s: %s", doing(e), c.advise(shell.Cause(reply.Text(""))))
	default:
		err = errors.New(c.advise(shell.Cause(reply.Text(""))))
	}
	return Untouched(fmt.Errorf("cannot %s: %w", doing(e), err))
}

func doing(e *Edit) string {
	switch {
	case !e.New.Exists():
		return "remove " + e.Old.Path
	case e.MetadataOnly():
		return "set the owner and mode of " + e.Old.Path
	case e.New.Type == host.File:
		return "write " + e.Old.Path
	}
	return "create " + e.Old.Path
}

func (c *Changer) advise(cause string) string { return Advise(cause, c.self) }

// Advise adds to the system's word for a cause what it usually means for this account.
func Advise(cause string, self host.Identity) string {
	switch {
	case (cause == "Permission denied" || cause == "Operation not permitted") && self.UID != 0:
		return cause + " (run with --sudo)"
	case cause == "Operation not permitted":
		return cause + " (it or its directory is probably immutable or append-only: see lsattr and chattr)"
	case cause == "Device or resource busy":
		return cause + " (it is a mount point, such as a bind-mounted file: change it at its source)"
	case cause == "Read-only file system":
		return cause + " (mount it read-write first)"
	case cause == "No space left on device", cause == "Disk quota exceeded":
		return cause + " (free some space and run again)"
	}
	return cause
}

// flushPatience is how long a disk may take over all that waits to be written to it.
const flushPatience = time.Hour

// Finish ends a run of edits: it clears away what was staged, flushes the
// directories, and lets edits run again after a failure.
func (c *Changer) Finish() func() error {
	c.sendBatch()
	call := c.session.Send(shell.Request{Function: "finish", Args: slices.Sorted(maps.Keys(c.edited)), Patience: flushPatience})
	clear(c.edited)
	return func() error {
		_, err := await(call, "flush the change to disk")
		return err
	}
}

// Tidy is the function [Tidy], for a session that has begun.
func (c *Changer) Tidy(dirs []string) { Tidy(c.session, dirs) }

// Tidy removes from the given directories what a killed apply left staged there.
// It follows a [Lock] and a greeting, and waits for nothing.
func Tidy(session *shell.Session, dirs []string) {
	const dirsAtOnce = 1000
	for some := range slices.Chunk(dirs, dirsAtOnce) {
		session.Send(shell.Request{Function: "tidy", Args: some})
	}
}
