// Package command owns the kind that runs a program.
package command

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Kind is the type command.
var Kind = kind.Kind{Name: "command", Functions: []string{"cmd.run"}, New: func(string) kind.Spec { return &spec{} }}

type spec struct {
	program
	Checker      *program     `field:"check" doc:"A program whose exit code 0 says that the command need not run. It must pass afterwards."`
	User         kind.Account `field:"user,public" doc:"The account to run as, with its groups and home. The check too."`
	Stdin        *input       `field:"stdin,secret" doc:"The input of the command and its check: text, or {secret: PATH} for an age file."`
	Cwd          kind.Path    `field:"cwd" doc:"The working directory. The default is the account's home."`
	Env          kind.Env     `field:"env" doc:"Extra environment variables."`
	SuccessCodes []int        `field:"success_codes,public" range:"0,255" doc:"The exit codes that mean success. The default is [0]."`
	Creates      kind.Path    `field:"creates" doc:"Do not run if this path exists."`
	Removes      kind.Path    `field:"removes" doc:"Do not run unless this path exists."`
	ChangedWhen  value.Value  `field:"changed_when,expression" doc:"A condition on result that says whether the command changed anything."`
	Register     registerName `field:"register,identifier" doc:"The name under which dependent resources see the result."`
}

type registerName string

var validName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)

// ParseField implements [field.Parser].
func (n *registerName) ParseField(text string) error {
	if !validName.MatchString(text) {
		return errors.New("it must be a name that an expression can use: a letter, then letters, digits, _ and -")
	}
	*n = registerName(text)
	return nil
}

// Check implements [kind.Spec].
func (s *spec) Check(with value.Value) error {
	check, _ := with.Get("check")
	problems := []error{checkProgram("a command", with), checkProgram("a check", check), kind.Exclusive(with, "creates", "removes"), kind.CheckEnv(with)}
	if codes, _ := with.Get("success_codes"); codes.Kind == value.List && len(codes.Items) == 0 {
		problems = append(problems, diag.Errorf(codes.At, "success_codes is empty, so the command could never succeed: list a code"))
	}
	return errors.Join(problems...)
}

// Claims implements [kind.Spec].
func (s *spec) Claims() []kind.Claim {
	if s.Creates == "" {
		return nil
	}
	return []kind.Claim{kind.NamedPath(string(s.Creates))}
}

// Registers implements [kind.Registering].
func (s *spec) Registers() string { return string(s.Register) }

// Unexecuted implements [kind.Registering].
func (*spec) Unexecuted() value.Value { return result(nil, false) }

// InheritsEnv implements [kind.Inheriting].
func (*spec) InheritsEnv() {}

// Unaudited implements [kind.Imperative].
func (s *spec) Unaudited(c kind.Comparison) string {
	const reason = "an audit runs no command"
	switch {
	case c.Unverifiable && c.Check != nil:
		return reason + "; with --run-checks it would run this one's check"
	case c.Unverifiable && s.Creates != "":
		return reason + "; an apply would run it, since " + string(s.Creates) + " does not exist"
	case c.Unverifiable && s.Removes != "":
		return reason + "; an apply would run it, since " + string(s.Removes) + " exists"
	}
	return reason
}

// Observe implements [kind.Spec].
func (s *spec) Observe(q *host.Query) {
	if guard := s.Creates + s.Removes; guard != "" {
		q.Existence(string(guard))
	}
	if s.User != "" {
		q.Owner(string(s.User))
	}
}

// Bind implements [kind.Spec].
func (s *spec) Bind(in kind.Inputs) (kind.Resource, error) {
	env, envErr := in.Env(s.Env)
	stdin, stdinErr := s.Stdin.load(in)
	return command{spec: s, inputs: in, env: env, stdin: stdin}, cmp.Or(envErr, stdinErr)
}

// command is both the resource and its one step.
type command struct {
	*spec
	inputs kind.Inputs
	env    kind.Env
	stdin  string
	// as is set for the step, if it runs as another account.
	as *host.User
}

// launch returns the command or its check, as it is started.
func (c command) launch(p program) change.Command {
	cmd := p.command()
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.As = string(c.Cwd), c.env.Assignments(), c.stdin, c.as
	return cmd
}

// account returns the user to become, or nil to stay who we are.
func (c command) account(s *host.State) (*host.User, error) {
	if c.User == "" {
		return nil, nil
	}
	switch user, err := s.Account(string(c.User)); {
	case err != nil:
		return nil, err
	case user == nil:
		return nil, host.Public(fmt.Errorf("the user %s %w (add a user resource before this one)", c.User, host.ErrNoAccount))
	case user.UID < 0:
		// A plan expects it, and does not know its number.
		return user, nil
	case user.UID == s.Self.UID:
		return nil, nil
	case s.Self.UID != 0:
		return nil, host.Public(fmt.Errorf("cannot run as %s: only root can (use --sudo)", c.User))
	default:
		return user, nil
	}
}

// Compare implements [kind.Resource].
func (c command) Compare(s *host.State) (result kind.Comparison, err error) {
	var obstacle error
	if c.as, obstacle = c.account(s); errors.Is(obstacle, host.ErrUnobserved) {
		return result, obstacle
	} else if c.as != nil && c.as.UID < 0 {
		obstacle = fmt.Errorf("the user %s does not exist yet", c.User)
	}
	if c.Checker != nil {
		result.Check = &kind.Check{Command: c.launch(c.Checker.after(c.program)), Obstacle: obstacle}
	}
	guard := string(c.Creates + c.Removes)
	exists := false
	if guard != "" {
		exists, err = s.Exists(guard)
	}
	switch {
	case exists && c.Creates != "":
		result.Guard = guard + " exists"
	case !exists && c.Removes != "":
		result.Guard, result.Missing = guard+" does not exist", guard
	default:
		result.Unverifiable, result.HasSideEffects = true, true
	}
	return result, err
}

// Steps implements [kind.Resource].
func (c command) Steps(s *host.State, _ kind.Comparison) (steps []change.Step, err error) {
	c.as, err = c.account(s)
	return []change.Step{c}, err
}

// Predict implements [change.Step]. Nothing can be said of a command.
func (command) Predict(*host.State) {}

// Undo implements [change.Action].
func (command) Undo(*host.State) change.Undo { return nil }

// Perform implements [change.Action].
func (c command) Perform(target change.Target) (change.Report, error) {
	cmd := c.launch(c.program)
	out, err := target.Run(cmd)
	if err != nil {
		return change.Report{}, err
	}
	if !slices.Contains(c.SuccessCodes, out.Code) && (c.SuccessCodes != nil || out.Code != 0) {
		return change.Report{}, out.Failure(cmd.Argv[0])
	}
	changed := true
	if c.ChangedWhen.Kind != value.Null {
		if changed, err = c.inputs.Test(c.ChangedWhen, result(&out, true)); err != nil {
			return change.Report{}, fmt.Errorf("the command ran, but changed_when cannot be evaluated: %w", err)
		}
	}
	return change.Report{Unchanged: !changed, Result: result(&out, changed)}, nil
}

func result(out *change.Output, changed bool) value.Value {
	execution, complete := "not_run", change.Output{}
	var code, stdout, stderr value.Value
	if out != nil {
		execution, complete = "succeeded", *out
		code, stdout, stderr = value.Integer(out.Code), value.Text(out.Stdout.Text), value.Text(out.Stderr.Text)
	}
	return value.MapOf(
		value.Field{Name: "executed", Value: value.Boolean(out != nil)},
		value.Field{Name: "execution", Value: value.Text(execution)},
		value.Field{Name: "changed", Value: value.Boolean(changed)},
		value.Field{Name: "exit_code", Value: code},
		value.Field{Name: "stdout", Value: stdout},
		value.Field{Name: "stderr", Value: stderr},
		value.Field{Name: "stdout_complete", Value: value.Boolean(!complete.Stdout.Cut)},
		value.Field{Name: "stderr_complete", Value: value.Boolean(!complete.Stderr.Cut)},
	)
}
