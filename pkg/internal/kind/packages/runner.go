package packages

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/change"
)

const (
	// managerTimeout is generous, since killing a manager leaves its database half-written.
	managerTimeout = 2 * time.Hour
	lockWait       = time.Minute
	lockPoll       = time.Second
)

// runner runs one manager's programs on a host.
type runner struct {
	target  change.Target
	manager manager
	env     []string
}

func (r runner) run(argv []string) (change.Output, error) {
	// Gettext ranks LANGUAGE above LC_ALL, and the manager's English is read here.
	cmd := change.Command{Argv: argv, Env: slices.Concat(r.env, r.manager.environment(), []string{"LANGUAGE="}), Dir: "/", Timeout: managerTimeout}
	return outwaitLock(r.manager, func() (change.Output, error) { return r.target.Run(cmd) })
}

// outwaitLock runs again while the manager is locked. Apt's own option for that covers only some of its locks.
func outwaitLock(m manager, run func() (change.Output, error)) (change.Output, error) {
	for deadline := time.Now().Add(lockWait); ; time.Sleep(lockPoll) {
		out, err := run()
		if err != nil || out.Code == 0 {
			return out, err
		}
		holder := m.lockHolder(out)
		if holder == "" {
			return out, nil
		}
		if time.Now().After(deadline) {
			return out, change.Untouched(fmt.Errorf("another process has held the lock for a minute: %s (apply again when it has ended)", holder))
		}
	}
}

// ask runs a program that changes no package, and returns what it printed.
func (r runner) ask(argv ...string) (string, error) {
	out, err := r.run(argv)
	if err == nil && out.Code != 0 {
		err = out.Failure(argv[0])
	}
	return out.Stdout.Text, err
}

// The events that the package lists go through in one login.
const (
	refreshTried = "package lists: refresh tried"
	refreshed    = "package lists: refreshed"
)

// sourcesEdited reports whether this run has changed a repository since the last refresh.
func (r runner) sourcesEdited() bool {
	return r.target.Log.WroteSince(refreshed, "/etc/apt") || r.target.Log.WroteSince(refreshed, "/etc/yum.repos.d")
}

func (r runner) refresh() error {
	r.target.Log.Mark(refreshTried)
	if _, err := r.ask(r.manager.refresh()...); err != nil {
		return fmt.Errorf("cannot refresh the package lists: %w", err)
	}
	r.target.Log.Mark(refreshed)
	return nil
}

// inventory returns the names of the packages that are on disk.
func (r runner) inventory() (map[string]bool, error) {
	argv := r.manager.inventory()
	out, err := r.target.Tool(change.Command{Argv: argv, Timeout: managerTimeout}, "")
	if err == nil && out.Code != 0 {
		err = out.Failure(argv[0])
	}
	names := map[string]bool{}
	for line := range strings.Lines(out.Stdout.Text) {
		if words := strings.Fields(line); len(words) == 2 && words[1] != "not-installed" && words[1] != "config-files" {
			names[words[0]] = true
		}
	}
	return names, err
}

// list words a set of names.
func list(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}
