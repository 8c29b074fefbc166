package change

import (
	_ "embed"
	"fmt"
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

//go:embed check.sh
var checkScript string

// Checker runs a recipe's checks, which say by their exit code whether something holds.
// They are the recipe's own programs, so a plan or an audit has a Checker only if asked to.
type Checker struct{ runner *Changer }

// NewChecker returns a Checker on a session that need hold no lock.
func NewChecker(session *shell.Session, mask func(string) string) Checker {
	return Checker{&Changer{session: session, Mask: mask}}
}

// Run runs one check, and keeps its output.
func (c Checker) Run(cmd Command) (Output, error) {
	c.runner.session.Define(runScript)
	return c.runner.Run(cmd)
}

// Verdict is how a check ended.
type Verdict struct {
	Code int
	// Err says why it gave no code.
	Err error
}

// Check runs checks in order, in one round trip and with few processes. With
// untilFailure, those after the first that fails do not run, and have no verdict.
func (c Checker) Check(cmds []Command, untilFailure bool) (verdicts []Verdict) {
	session := c.runner.session
	session.Define(runScript)
	session.Define(checkScript)
	var calls []*shell.Call
	for i, cmd := range cmds {
		args := slices.Concat([]string{flag(untilFailure && i > 0), cmd.Stdin, cmd.where()}, cmd.launchArgs())
		calls = append(calls, session.Send(shell.Request{Function: "check", Args: args, Patience: cmd.Timeout}))
	}
	for i, call := range calls {
		started, cmd := time.Now(), cmds[i]
		reply, err := call.Wait()
		code, ended := statusIn(reply)
		switch _, noDirectory := reply.Part("no-directory"); {
		case err != nil:
		case noDirectory:
			err = cmd.noDirectory()
		case !ended && untilFailure && i > 0:
			return verdicts
		case !ended:
			err = fmt.Errorf("the target gave no account of %s", cmd.Argv[0])
		case code == statusKilled && time.Since(started) >= cmd.Timeout-time.Second:
			err = fmt.Errorf("%s timed out after %v and was killed", cmd.Argv[0], cmd.Timeout)
		}
		verdicts = append(verdicts, Verdict{code, err})
	}
	return verdicts
}
