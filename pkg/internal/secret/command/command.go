// Package command owns `sinter secrets`: encrypting, decrypting and listing age files.
package command

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/secret"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// A subcommand is its own options.
type subcommand interface {
	command() usage.Command
	run(operands []string) error
}

func subcommands() []subcommand { return []subcommand{new(encrypt), new(decrypt), new(list)} }

// Command describes `sinter secrets` and the commands beneath it.
func Command() usage.Command {
	c := usage.Command{
		Name:    "sinter secrets",
		Summary: "Encrypt, decrypt and list secret files in the age format",
		Example: "sinter secrets encrypt db-password\nsinter secrets list --recipe site.yaml",
	}
	for _, sub := range subcommands() {
		c.Commands = append(c.Commands, sub.command())
	}
	return c
}

// Main runs the arguments that follow `sinter secrets`, and returns the exit code.
func Main(args []string) int {
	if slices.ContainsFunc(args, secret.IsPrivateKey) {
		// Any later message might repeat the argument.
		return usage.Exit(errors.New("an argument is a private key (give -i the key's file, and -r the public key that age-keygen -y prints)"))
	}
	i, err := Command().Choose(args)
	if err != nil {
		return usage.Exit(err)
	}
	sub := subcommands()[i]
	operands, err := sub.command().Parse(args[1:])
	if err != nil {
		return usage.Exit(err)
	}
	if err := sub.run(operands); err != nil {
		fmt.Fprintln(os.Stderr, "sinter:", text.Escape(err.Error()))
		return exit.ForClass(exit.Failure(err, stream.ClassSchema).Class)
	}
	return exit.OK
}

// failed is an error of the operation. Any other is one of the input.
func failed(format string, args ...any) error {
	return exit.Errorf(stream.ClassApply, format, args...)
}
