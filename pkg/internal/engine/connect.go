package engine

import (
	"errors"
	"fmt"
	"maps"
	"os/user"
	"path"
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/internal/target/transport"
	"github.com/sinter/sinter/pkg/stream"
)

// access is what an execution may do to its host.
type access bool

const (
	readOnly  access = false
	readWrite access = true
)

// connect logs in and learns the host's facts. After it has succeeded, the session must be closed.
// A read-only shell is given no function that could change anything.
func (x *execution) connect(may access) error {
	progress := x.startStage("connect", uncounted)
	if err := x.open(may); err != nil {
		if x.session != nil {
			x.session.Close()
		}
		progress.end(tally{failed: true})
		return err
	}
	progress.end(tally{})
	x.emitFacts()
	return nil
}

func (x *execution) open(may access) (err error) {
	options := shell.Options{Scripts: host.Scripts(), First: host.Greeting(x.Target.Sudo, nil)}
	if may == readWrite {
		options.Scripts = slices.Concat(options.Scripts, change.Scripts())
		options.First = append([]shell.Request{change.Lock(x.Target.SSH != nil)}, host.Greeting(x.Target.Sudo, change.Tools())...)
	}
	var calls []*shell.Call
	if x.session, calls, err = x.login(options); err != nil {
		return err
	}
	lock := calls[0]
	if may == readWrite {
		calls = calls[1:]
	}
	x.observer = host.NewObserver(x.session)
	if x.state = x.observer.State(); x.Program != nil {
		x.askEarly(may)
	}
	if err := x.observer.Meet(calls, x.loginName(), x.Target.Sudo); err != nil || may == readOnly {
		return err
	}
	if x.changer, err = change.NewChanger(x.session, lock, x.state.Self); errors.Is(err, change.ErrBusy) {
		return exit.Errorf(stream.ClassPlan, "%w", err)
	}
	return err
}

// askEarly sends behind the greeting the questions that do not depend on its answer.
func (x *execution) askEarly(may access) {
	if may == readWrite {
		change.Tidy(x.session, stagingDirs(x.Program))
	}
	x.underway = x.observer.Ask(func(q *host.Query) {
		for _, n := range x.Program.Nodes {
			if !n.Conditional() {
				askFor(q, n)
			}
		}
	})
}

// stagingDirs lists where a program's edits can be staged.
func stagingDirs(program *model.Program) []string {
	dirs := map[string]bool{}
	for _, n := range program.Nodes {
		for p, edits := pathOf(n); edits && !dirs[path.Dir(p)]; p = path.Dir(p) {
			dirs[path.Dir(p)] = true
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}

func (x *execution) login(options shell.Options) (*shell.Session, []*shell.Call, error) {
	conn, err := transport.Dial(x.ctx, x.Target.SSH)
	if err != nil {
		return nil, nil, err
	}
	options.Sudo, options.Password = x.Target.Sudo, x.SudoPassword
	return shell.Open(conn, options)
}

func (x *execution) loginName() string {
	if x.Target.SSH != nil {
		return x.Target.SSH.User
	}
	if self, err := user.Current(); err == nil {
		return self.Username
	}
	return ""
}

func (x *execution) emitFacts() {
	f := x.state.Facts
	x.emit(stream.Facts{Execution: x.Target.Execution, Hostname: f.Hostname, OSName: f.Name, OSFamily: f.Family, OSVersion: f.Version, Arch: f.Arch})
}

// loginAgain proves that the account can still get in, and still use sudo.
func (x *execution) loginAgain() (err error) {
	// A reloading sshd refuses connections for a moment.
	for _, pause := range []time.Duration{0, time.Second} {
		x.sleep(pause)
		var session *shell.Session
		if session, _, err = x.login(shell.Options{}); err == nil {
			session.Close()
			return nil
		}
	}
	return fmt.Errorf("a fresh login failed after the changes: %w", err)
}

func (x *execution) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-x.ctx.Done():
	}
}
