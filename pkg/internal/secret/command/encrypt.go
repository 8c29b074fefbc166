package command

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"unicode/utf8"

	"filippo.io/age"
	"golang.org/x/term"

	"github.com/sinter/sinter/pkg/internal/process/prompt"
	"github.com/sinter/sinter/pkg/internal/secret"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/usage"
)

const minPassphrase = 12

type encrypt struct {
	Passphrase bool     `long:"passphrase" description:"Encrypt with a passphrase, asked for on the terminal"`
	Recipients []string `short:"r" long:"recipient" value-name:"RECIPIENT" unquote:"false" description:"An age or SSH public key that may decrypt; repeatable"`
	Output     string   `short:"o" long:"output" value-name:"OUT" complete:"file" unquote:"false" description:"File to write, in place of FILE.age"`
	Force      bool     `short:"f" long:"force" description:"Replace the output if it is an age file"`
}

func (e *encrypt) command() usage.Command {
	return usage.Command{
		Name: "sinter secrets encrypt", Operands: "FILE", Min: 1, Max: 1,
		Summary: "Encrypt a file, or standard input if FILE is -",
		Details: "The result is FILE.age, with mode 0600. FILE itself is left as it is.\n\n" +
			"Without --recipient or --passphrase, the recipients are those of the nearest recipients.txt, from the output's folder up to the root of the repository.",
		Example: "sinter secrets encrypt db-password\nopenssl passwd -6 | sinter secrets encrypt -o deploy-hash.age -",
		Options: []any{e},
	}
}

func (e *encrypt) run(operands []string) error {
	input := operands[0]
	switch c := e.command(); {
	case e.Passphrase && e.Recipients != nil:
		return c.Errorf("--passphrase and --recipient cannot be used together")
	case len(e.Recipients) > secret.MaxRecipients:
		return c.Errorf("a secret can have at most %d recipients", secret.MaxRecipients)
	case input == "-" && e.Output == "":
		return c.Errorf("encrypting standard input needs --output")
	case e.Output == "-":
		return c.Errorf("--output must name a file")
	}
	plaintext, err := readInput(input)
	if err != nil {
		return fmt.Errorf("cannot encrypt %s: %w", inputName(input), err)
	}
	output := cmp.Or(e.Output, input+".age")
	if err := e.mayWrite(output, input); err != nil {
		return fmt.Errorf("cannot write %s: %w", output, err)
	}
	recipients, how, err := e.recipients(filepath.Dir(output))
	if err != nil {
		return err
	}
	sealed, err := age.EncryptReader(bytes.NewReader(plaintext), recipients...)
	if err != nil {
		return fmt.Errorf("cannot encrypt to these recipients: %w", err)
	}
	if err := publish(output, sealed, e.Force); err != nil {
		return failed("cannot write %s: %w", output, secret.Cause(err))
	}
	fmt.Fprintln(os.Stderr, text.Escape("Wrote "+output+", encrypted "+how+"."))
	return nil
}

func inputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

func readInput(path string) ([]byte, error) {
	if path != "-" {
		f, err := secret.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		return secret.ReadAll(f)
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return nil, errors.New("it is a terminal, which would show the secret (pipe it in, or name a file)")
	}
	plaintext, err := secret.ReadAll(os.Stdin)
	if err == nil && len(plaintext) == 0 {
		// With --force, a failed command before the pipe would wipe out the old secret.
		return nil, errors.New("it is empty (check the command that feeds it; for an empty secret, name an empty file)")
	}
	return plaintext, err
}

func (e *encrypt) mayWrite(output, input string) error {
	existing, err := os.Lstat(output)
	if errors.Is(err, os.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(output)); err != nil {
			return fmt.Errorf("%s does not exist (create the folder first)", filepath.Dir(output))
		}
		return nil
	} else if err != nil {
		return secret.Cause(err)
	}
	if source, err := os.Lstat(input); input != "-" && err == nil && os.SameFile(source, existing) {
		return errors.New("it is the input (choose another --output)")
	}
	switch h := secret.Inspect(output); {
	case h.Status == secret.Unreadable:
		return h.Problem
	case h.Status == secret.NotAge:
		return errors.New("it exists and is not an age file, so not even --force replaces it (move it away first)")
	case !e.Force:
		return errors.New("it exists (use --force to replace it)")
	}
	return nil
}

// recipients also says, for the user, how the file is encrypted.
func (e *encrypt) recipients(dir string) (all []age.Recipient, how string, err error) {
	if e.Passphrase {
		recipient, err := newPassphrase()
		return []age.Recipient{recipient}, "with a passphrase", err
	}
	if e.Recipients == nil {
		path, all, err := secret.FindRecipients(dir)
		return all, "to " + count(len(all), "recipient") + " from " + path, err
	}
	for i, text := range e.Recipients {
		recipient, err := secret.ParseRecipient(text)
		if err != nil {
			return nil, "", fmt.Errorf("recipient %d %w", i+1, err)
		}
		all = append(all, recipient)
	}
	return all, "to " + count(len(all), "recipient"), nil
}

func newPassphrase() (age.Recipient, error) {
	first, err := prompt.Password("New passphrase")
	if err != nil {
		return nil, fmt.Errorf("cannot ask for a passphrase: %w", err)
	}
	if utf8.RuneCount(first) < minPassphrase {
		return nil, fmt.Errorf("the passphrase must have at least %d characters", minPassphrase)
	}
	second, err := prompt.Password("Passphrase again")
	if err != nil {
		return nil, fmt.Errorf("cannot ask for a passphrase: %w", err)
	}
	if !bytes.Equal(first, second) {
		return nil, errors.New("the two passphrases differ")
	}
	return age.NewScryptRecipient(string(first))
}

// publish makes the file appear whole or not at all, with mode 0600.
func publish(path string, content io.Reader, replace bool) error {
	staged, err := os.CreateTemp(filepath.Dir(path), ".sinter-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	_, err = io.Copy(staged, content)
	if err := errors.Join(err, staged.Chmod(0o600), staged.Sync(), staged.Close()); err != nil {
		return err
	}
	if !replace {
		// Unlike a rename, a link fails if somebody has made the file in the meantime.
		// Any other failure may be a file system that has no links.
		if err := os.Link(staged.Name(), path); err == nil || errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return os.Rename(staged.Name(), path)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
