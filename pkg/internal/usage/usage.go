// Package usage owns the command line of every binary: parsing, help, and the
// options that the umbrella shares with a stage.
//
// Options are structs with go-flags tags. One that takes text must carry
// unquote:"false", since go-flags otherwise strips quotes that the user meant.
// Three tags are ours: alias names a second spelling, range bounds an integer,
// and complete:"file" makes shells offer file names.
package usage

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/process/version"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// Many is the [Command.Max] of a command that takes any number of operands.
const Many = -1

// Command describes one command line. Help, manual pages and shell completion all follow from it.
type Command struct {
	// Name is all that is typed before the operands, such as "sinter secrets list".
	Name string
	// Operands shows them as help does, such as "FILE". Min and Max bound their number.
	Operands string
	Min, Max int
	// Words are what a shell offers for an operand, in place of file names.
	Words []string
	// Summary is one line with no full stop. Details may add paragraphs.
	Summary, Details string
	// Example holds command lines, one a line.
	Example string
	// Options holds pointers to the structs that parsing fills.
	Options []any
	// Commands are the choices of a command that only leads to others.
	Commands []Command
}

// answer takes the place of an error when the user asked for help or the version.
type answer string

func (a answer) Error() string { return string(a) }

// Parse fills the command's options and returns its operands. Pass any error to [Exit].
func (c Command) Parse(args []string) ([]string, error) {
	operands, err := c.parse(args)
	switch {
	case err != nil:
		return nil, err
	case len(operands) < c.Min:
		return nil, c.Errorf("%s needs %s", c.Name, c.Operands)
	case c.Max != Many && len(operands) > c.Max:
		return nil, c.Errorf("unexpected argument %q", operands[c.Max])
	}
	return operands, nil
}

// Choose returns the index in Commands of the one that args[0] names. Pass any error to [Exit].
func (c Command) Choose(args []string) (int, error) {
	names := make([]string, len(c.Commands))
	for i, sub := range c.Commands {
		names[i] = sub.word()
	}
	if len(args) == 0 {
		return 0, c.Errorf("%s needs a command%s", c.Name, diag.Hint("", names))
	}
	if i := slices.Index(names, args[0]); i >= 0 {
		return i, nil
	}
	switch word := args[0]; {
	case word == "help" && len(args) > 1:
		i, err := c.Choose(args[1:])
		if err != nil {
			return 0, err
		}
		return 0, answer(c.Commands[i].help())
	case word == "help", word == "--help", word == "-h":
		return 0, answer(c.help())
	case word == "--version", word == "-V":
		return 0, c.version()
	case isOption(word):
		return 0, c.Errorf("%s needs a command before %s%s", c.Name, optionName(word), diag.Hint(word, append(names, "--help", "--version")))
	}
	return 0, fmt.Errorf("unknown command %q%s", args[0], diag.Hint(args[0], names))
}

// Errorf returns a usage error that points to the command's help.
func (c Command) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s; see '%s --help'", fmt.Sprintf(format, args...), c.Name)
}

func (c Command) version() error {
	return answer(c.program() + " " + version.Number + "\n")
}

// Exit prints what stopped a command line from being run, and returns the exit
// code: help or the version on standard output, or one line on standard error.
func Exit(err error) int {
	if text, ok := errors.AsType[answer](err); ok {
		if _, err = io.WriteString(os.Stdout, string(text)); err == nil {
			return exit.OK
		}
	}
	Complain(err)
	return exit.Invalid
}
