package inventory

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// commandName stands for a command's output wherever a file's name would. The command itself may hold a token.
const commandName = "--inventory-from"

// maxComplaint is how much of a command's error output is kept: its end.
const maxComplaint = 4 << 10

// Source is where an inventory comes from: a file, or the output of a shell command. The zero value is neither.
type Source struct{ File, Command string }

// Name is what messages and reports call the inventory. Relative paths in it start at this name's folder.
func (s Source) Name() string {
	if s.Command != "" {
		return commandName
	}
	return s.File
}

// Load reads and checks an inventory. Warn is told what a command that succeeds has to complain of.
func Load(files *document.Files, source Source, warn func(message string)) (*Inventory, error) {
	if source.Command != "" {
		return loadOutput(source, warn)
	}
	doc, err := files.Load(source.File)
	var inv *Inventory
	if err == nil {
		inv, err = Decode(source, doc)
	}
	if err != nil && isRawAnsible(source.File, doc) {
		return nil, ansibleAdvice(source.File)
	}
	return inv, err
}

func loadOutput(source Source, warn func(string)) (*Inventory, error) {
	doc, complaint, err := run(stream.InventoryCommand{Command: source.Command})
	var inv *Inventory
	if err == nil {
		inv, err = Decode(source, doc)
	}
	switch {
	case complaint == "":
	case err == nil:
		warn("the " + commandName + " command says: " + complaint)
	default:
		// ansible-inventory exits 0 when it can parse nothing, and says why only here.
		problems := diag.Problems(err)
		return nil, diag.Errorf(problems[0].At, "%s; the command's error output: %s", problems[0].Message, complaint)
	}
	return inv, err
}

// Hold lets files answer the refs into a command's output, by running that again when the first is needed.
func Hold(files *document.Files, command stream.InventoryCommand) {
	files.HoldFunc(filepath.Join(command.Folder, commandName), func() (value.Value, error) {
		doc, complaint, err := run(command)
		if err != nil && complaint != "" {
			err = fmt.Errorf("%w; the command's error output: %s", err, complaint)
		}
		return doc, err
	})
}

// run returns a command's output, and its error output as one line.
func run(command stream.InventoryCommand) (doc value.Value, complaint string, err error) {
	var out head
	var errs tail
	cmd := exec.Command("/bin/sh", "-c", command.Command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = command.Folder, &out, &errs
	if command.Folder == "" {
		cmd.Stdin = os.Stdin // in a host stage that is the stream
	}
	// A connection that the command leaves behind, as ssh's ControlPersist does, may keep its outputs open.
	cmd.WaitDelay = 2 * time.Second
	err = cmd.Run()
	complaint = strings.Join(strings.Fields(string(errs)), " ")
	switch {
	case out.full:
		err = fmt.Errorf("the %s command printed more than the limit of %d MiB (ansible-inventory prints far less with --export)", commandName, document.MaxBytes>>20)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		err = fmt.Errorf("the %s command failed: %w", commandName, err)
	default:
		if doc, err = document.ParseOutput(commandName, out.data.Bytes()); err == nil && doc.Kind == value.Null {
			err = fmt.Errorf("the %s command printed nothing", commandName)
		}
	}
	return doc, complaint, err
}

// head keeps what is written to it, and refuses more than a document may hold.
type head struct {
	data bytes.Buffer
	full bool
}

func (h *head) Write(p []byte) (int, error) {
	if h.full = h.data.Len()+len(p) > document.MaxBytes; h.full {
		return 0, bytes.ErrTooLarge
	}
	return h.data.Write(p)
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-maxComplaint):]
	return len(p), nil
}
