package packages

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

const (
	// managerTimeout is generous, since killing a manager leaves its database half-written.
	managerTimeout = 2 * time.Hour
	lockWait       = time.Minute
	lockPoll       = time.Second
)

var errNotRoot = errors.New("only root can (use --sudo)")

// access is what a step knows of the host's manager.
type access struct {
	manager manager
	// before is the database as the step found it.
	before installed
	env    []string
	root   bool
}

// accessTo needs the database to have been observed.
func accessTo(h *host.State, env kind.Env) access {
	db, _ := databaseOf(h)
	return access{manager: managerOf(db), before: db, env: env.Assignments(), root: h.Self.UID == 0}
}

// runner runs one manager's programs on a host.
type runner struct {
	access
	target change.Target
}

func (r runner) command(argv []string) change.Command {
	// Gettext ranks LANGUAGE above LC_ALL.
	return change.Command{Argv: argv, Env: slices.Concat(r.env, r.manager.environment(), []string{"LANGUAGE="}), Dir: "/", Timeout: managerTimeout}
}

// do runs a program that must succeed.
func (r runner) do(argv []string) error {
	_, err := r.outwaitLock(argv[0], func() (change.Output, error) { return r.target.Run(r.command(argv)) })
	return err
}

// ask runs a program that changes no package, and returns what it printed.
func (r runner) ask(argv []string) (string, error) {
	out, err := r.outwaitLock(argv[0], func() (change.Output, error) { return r.target.Tool(r.command(argv), "") })
	return out.Stdout.Text, err
}

// outwaitLock runs a program again if it failed while another process held a lock of the manager.
// Apt's own option for that covers only some of its locks, and dnf 5 has none.
func (r runner) outwaitLock(program string, run func() (change.Output, error)) (change.Output, error) {
	deadline := time.Now().Add(lockWait)
	for {
		out, err := run()
		if err != nil || out.Code == 0 {
			return out, err
		}
		holder := r.lockHolder()
		if program == "dnf" && out.Code == dnfLocked {
			// Dnf 4 keeps its locks in files that the kernel knows nothing of.
			holder = out.Tail()
		} else if holder == "" {
			return out, out.Failure(program)
		}
		for ; holder != ""; holder = r.lockHolder() {
			if time.Now().After(deadline) {
				return out, change.Untouched(fmt.Errorf("%w: %s (apply again when it has ended)", errLocked, holder))
			}
			time.Sleep(lockPoll)
		}
	}
}

var errLocked = errors.New("another process has held the lock for a minute")

// lockHolder names a process that holds one of the manager's locks, by the kernel's own table.
func (r runner) lockHolder() string {
	// If the host is lost, the next request says so.
	reply, _ := r.target.Call(databaseScript, shell.Request{Function: "file_locks"})()
	for line := range strings.Lines(reply.Text("")) {
		words := strings.Fields(line)
		if len(words) == 3 && slices.ContainsFunc(r.manager.locks(), func(lock string) bool { return strings.HasSuffix(words[2], lock) }) {
			return fmt.Sprintf("%s is held by process %s (%s)", words[2], words[0], words[1])
		}
	}
	return ""
}

// database reads the package database as it is now.
func (r runner) database() (installed, error) {
	reply, err := r.target.Call(databaseScript, databaseRequest(r.before.manager))()
	if err != nil {
		return installed{}, err
	}
	return parseDatabase(reply)
}
