package command

import (
	"errors"
	"os"

	"golang.org/x/term"

	"github.com/sinter/sinter/pkg/internal/secret"
	"github.com/sinter/sinter/pkg/internal/usage"
)

type decrypt struct {
	Identity string `short:"i" long:"identity" value-name:"PATH" complete:"file" unquote:"false" description:"File that holds your age or SSH private key"`
}

func (d *decrypt) command() usage.Command {
	return usage.Command{
		Name: "sinter secrets decrypt", Operands: "FILE", Min: 1, Max: 1,
		Summary: "Decrypt an age file to standard output",
		Details: "Nothing is written until the whole file has been authenticated, and never to a terminal.\n\n" +
			"Without --identity the key is the file that SINTER_IDENTITY names, else ~/.config/sinter/identity, else the repository's identity.age.",
		Example: "sinter secrets decrypt db-password.age | wc -c",
		Options: []any{d},
	}
}

func (d *decrypt) run(operands []string) error {
	path := operands[0]
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("cannot write a secret to a terminal (pipe it to a program, or redirect it)")
	}
	if path == "-" {
		return d.command().Errorf("cannot decrypt standard input: name a file")
	}
	if err := secret.Check(path); err != nil {
		return err
	}
	keys := secret.Keyring{Identity: d.Identity}
	plaintext, err := keys.Decrypt(path)
	if errors.Is(err, secret.ErrTooLarge) {
		return err
	} else if err != nil {
		return failed("%w", err)
	}
	if _, err := os.Stdout.Write(plaintext); err != nil {
		return failed("cannot write to standard output: %w", secret.Cause(err))
	}
	return nil
}
