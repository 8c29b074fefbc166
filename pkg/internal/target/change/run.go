package change

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/host"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

const (
	// maxOutput is how much of each of a program's streams is kept.
	maxOutput = 1 << 20
	// statusKilled is the shell's status for a program that SIGKILL ended.
	statusKilled = 137
)

// Command is a program to run, with no shell.
type Command struct {
	// Argv is the program and its arguments.
	Argv []string
	// Env holds NAME=VALUE, beyond the fixed PATH, HOME and locale.
	Env []string
	// Dir defaults to the account's home.
	Dir     string
	Timeout time.Duration
	// Stdin is the input of [Changer.Run].
	Stdin string
	// As is the account to run as, with its groups and home, if that is not our own. It takes root.
	As *host.User
}

// Run runs any program. It returns when the program does,
// whatever that leaves running. A bad exit is not an error.
func (c *Changer) Run(cmd Command) (Output, error) {
	r := c.newRun(cmd)
	call := c.session.Send(shell.Request{Function: "run", Args: r.args(), Patience: cmd.Timeout})
	reply, err := c.waitFor(call, cmd)
	if err != nil {
		return Output{}, err
	}
	return r.output(reply)
}

// Tool runs a system tool that says little and leaves nothing running, in a
// fraction of the processes that [Changer.Run] needs. Both its streams arrive
// as Stdout. The input is in no process's arguments. A bad exit is not an error.
func (c *Changer) Tool(cmd Command, input string) (Output, error) {
	started := time.Now()
	call := c.session.Send(shell.Request{Function: "tool", Args: append([]string{input}, cmd.launchArgs()...), Patience: cmd.Timeout})
	reply, err := c.waitFor(call, cmd)
	if err != nil {
		return Output{}, err
	}
	text, _ := reply.Part("output")
	return Output{Code: reply.Status, Stdout: Stream{Text: string(text)}, Mask: c.Mask}, cmd.overdue(reply.Status, started)
}

// Call implements [Runner].
func (c *Changer) Call(script string, r shell.Request) func() (shell.Reply, error) {
	c.session.Define(script)
	call := c.session.Send(r)
	return func() (shell.Reply, error) {
		reply, err := call.Wait()
		if err != nil && !call.Sent() {
			err = Untouched(err)
		}
		return reply, err
	}
}

// Behind sets a function that is called each time a program is on its way, to send what should follow it without a wait.
func (c *Changer) Behind(send func()) { c.behind = send }

func (c *Changer) waitFor(call *shell.Call, cmd Command) (shell.Reply, error) {
	if c.behind != nil {
		c.behind()
	}
	reply, err := call.Wait()
	switch {
	case err == nil:
		return reply, nil
	case !call.Sent():
		return reply, Untouched(fmt.Errorf("cannot run %s: %w", cmd.Argv[0], err))
	}
	return reply, fmt.Errorf("cannot tell how %s ended: %w (look at the host before applying again)", cmd.Argv[0], err)
}

func (cmd Command) launchArgs() []string {
	seconds := max(1, int(cmd.Timeout/time.Second))
	if u := cmd.As; u != nil {
		// Unlike su and sudo, setpriv has no policy to consult, logs nothing and leaves the environment alone.
		cmd.Env = slices.Concat([]string{"HOME=" + u.Home, "USER=" + u.Name, "LOGNAME=" + u.Name}, cmd.Env)
		cmd.Argv = slices.Concat([]string{"setpriv", "--reuid=" + strconv.Itoa(u.UID), "--regid=" + strconv.Itoa(u.GID), "--init-groups", "--"}, cmd.Argv)
	}
	return slices.Concat([]string{strconv.Itoa(seconds), strconv.Itoa(len(cmd.Env))}, cmd.Env, cmd.Argv)
}

// where is the working directory, as the script takes it.
func (cmd Command) where() string {
	if cmd.Dir == "" && cmd.As != nil {
		return "~" + cmd.As.Home
	}
	return cmd.Dir
}

func (cmd Command) noDirectory() error {
	return Untouched(fmt.Errorf("cannot run %s: cannot enter %s (create it, or change cwd)", cmd.Argv[0], cmd.Dir))
}

// statusIn returns how the program of a reply exited.
func statusIn(reply shell.Reply) (code int, found bool) {
	for _, part := range reply.Parts {
		if status, ok := strings.CutPrefix(part.Label, "status "); ok {
			code, err := strconv.Atoi(status)
			return code, err == nil
		}
	}
	return 0, false
}

// overdue tells the time limit from any other SIGKILL by the clock.
func (cmd Command) overdue(status int, started time.Time) error {
	if limit := cmd.Timeout.Truncate(time.Second); status == statusKilled && time.Since(started) >= limit {
		return fmt.Errorf("%s %w after %v and was killed (look at what it did before applying again, or raise its time limit)", cmd.Argv[0], ErrTimeout, limit)
	}
	return nil
}

// run is one use of the shell function of that name.
type run struct {
	Command
	// end follows the program's output on both streams.
	end     string
	started time.Time
	mask    func(string) string
}

func (c *Changer) newRun(cmd Command) *run { return &run{cmd, rand.Text(), time.Now(), c.Mask} }

func (r *run) args() []string {
	return append([]string{r.where(), strconv.Itoa(maxOutput + len(r.end) + 1), r.end, r.Stdin}, r.launchArgs()...)
}

func (r *run) output(reply shell.Reply) (Output, error) {
	if _, absent := reply.Part("no-directory"); absent {
		return Output{}, r.noDirectory()
	}
	code, ended := statusIn(reply)
	out := Output{Code: code, Mask: r.mask}
	var err1, err2 error
	out.Stdout, err1 = r.stream(reply.Text("stdout"))
	out.Stderr, err2 = r.stream(reply.Text("stderr"))
	if !ended || errors.Join(err1, err2) != nil {
		return Output{}, fmt.Errorf("cannot tell how %s ended: %w: its shell gave no proper account (look at the host before applying again)", r.Argv[0], shell.ErrLost)
	}
	if err := r.overdue(out.Code, r.started); err != nil {
		return out, withOutput{err, out.Tail()}
	}
	return out, nil
}

func (r *run) stream(encoded string) (Stream, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	text, _, ended := bytes.Cut(data, []byte(r.end))
	return Stream{Text: string(text[:min(len(text), maxOutput)]), Cut: !ended || len(text) > maxOutput}, err
}
