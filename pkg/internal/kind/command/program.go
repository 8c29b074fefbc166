package command

import (
	"cmp"
	"errors"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
)

// program is what a command or its check runs.
type program struct {
	Program        kind.Path   `field:"program" doc:"The absolute path of the program."`
	Args           []kind.Word `field:"args" doc:"Its arguments, each taken literally. They are a script's $1, $2 and so on."`
	Script         script      `field:"script" doc:"Text for /bin/sh -e, in place of program."`
	TimeoutSeconds int         `field:"timeout_seconds,public" range:"1,86400" doc:"How long it may take. The default is 300."`
}

// script is shell code.
type script string

// ParseField refuses what cannot be one argument of the shell.
func (s *script) ParseField(text string) error {
	const maxArgument = 128<<10 - 1
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("it is empty")
	case len(text) > maxArgument:
		return errors.New("it is longer than 128 KiB: put it in a file, and run that")
	}
	return (*kind.Word)(s).ParseField(text)
}

func checkProgram(what string, with value.Value) error {
	if with.Kind == value.Map && !with.Has("program") && !with.Has("script") {
		return diag.Errorf(with.At, `%s needs the field "program" or "script": add one`, what)
	}
	return kind.Exclusive(with, "program", "script")
}

func (p program) command() change.Command {
	if p.Script != "" {
		p.Program, p.Args = "/bin/sh", append([]kind.Word{"-e", "-c", kind.Word(p.Script), "script"}, p.Args...)
	}
	return kind.Program{Program: p.Program, Args: p.Args, TimeoutSeconds: p.TimeoutSeconds}.Command()
}

// after returns a check as it goes with a command. A script without arguments of its own gets those of a command that is one too.
func (p program) after(command program) program {
	if p.Script != "" && command.Script != "" && p.Args == nil {
		p.Args = command.Args
	}
	return p
}

// input is text, or a secret.
type input struct {
	kind.Secret
	text string
}

// ParseField implements [field.Parser].
func (i *input) ParseField(text string) error {
	i.text = text
	return nil
}

func (i *input) load(in kind.Inputs) (string, error) {
	const maxInput = 1 << 20
	if i == nil {
		return "", nil
	}
	var plaintext []byte
	var err error
	if i.Path != "" {
		plaintext, err = in.Secret(i.Path)
	}
	text := cmp.Or(string(plaintext), i.text)
	if err == nil && (len(text) > maxInput || strings.Contains(text, "\x00")) {
		err = errors.New("stdin must be text of up to 1 MiB: put anything else in a file, and read that")
	}
	return text, err
}
