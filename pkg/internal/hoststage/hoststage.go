// Package hoststage owns what sinter-observe and sinter-apply share: reading a
// stream to its end, refusing a bad one before any host is contacted, and
// giving its executions to the engine in order.
package hoststage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/sinter/sinter/pkg/internal/document"
	"github.com/sinter/sinter/pkg/internal/exit"
	"github.com/sinter/sinter/pkg/internal/prompt"
	"github.com/sinter/sinter/pkg/internal/secret"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// Options say what a host stage does.
type Options struct {
	Mode stream.Mode
	usage.Hosts
	usage.Changes
	// Revert undoes the apply that the input is the journal of.
	Revert bool
	// HideContent keeps the content of the hosts' files out of diffs.
	HideContent bool
	// Files resolves the stream's refs. Without it they are read from disk.
	Files *document.Files
	// Complaints, if set, is told the errors that travel in the stream.
	Complaints io.Writer
}

// Main runs a stage on the process's own streams, and returns its exit code.
func Main(o Options) int {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return usage.Exit(errors.New("this stage reads a stream on its standard input: pipe the output of sinter-resolve into it"))
	}
	// By default a closed output would kill us between a change and its verification.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// Some shells make their pipes of sockets.
	if info, err := os.Stdout.Stat(); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		o.Complaints = os.Stderr
	}
	code, err := Run(context.Background(), os.Stdin, os.Stdout, o)
	// A reader that leaves a plan early, as head does, needs no telling.
	if err != nil && (o.Mode == stream.ModeApply || !errors.Is(err, syscall.EPIPE)) {
		complain(os.Stderr, fmt.Sprintf("cannot write the stream: %v (no step was started after that)", err))
	}
	return code
}

// Run reads a stream from in and writes one to out. It returns the exit code,
// and an error only if out failed: any other error is a record.
func Run(ctx context.Context, in io.Reader, out io.Writer, o Options) (int, error) {
	if o.Files == nil {
		o.Files = new(document.Files)
	}
	s := &stage{Options: o, out: newOutput(out)}
	defer s.spool.close()
	if err := s.prepare(in); err != nil {
		s.refuse(err)
	}
	if s.code == exit.OK {
		s.run(ctx)
	}
	s.out.emit(stream.End{})
	err := s.out.close()
	if err != nil {
		s.code = exit.Indeterminate
	}
	return s.code, err
}

// stage is one run of a host stage.
type stage struct {
	Options
	request
	out      *output
	keys     secret.Keyring
	password []byte
	code     int
}

// prepare does all that can refuse the whole run.
func (s *stage) prepare(in io.Reader) error {
	// After an error record, what else is wrong only follows from it.
	if err := s.read(in); s.code != exit.OK {
		return nil
	} else if err != nil {
		return err
	}
	if err := s.checkPurpose(); err != nil {
		return err
	}
	secrets, err := s.checkExecutions()
	if err != nil {
		return err
	}
	if err := s.askPassword(); err != nil {
		return err
	}
	if len(secrets) > 0 {
		s.keys.Unlock(secrets)
	}
	// Should nobody be listening, there will be no run to keep a journal of.
	if s.Journal == "" || s.out.flush() != nil {
		return nil
	}
	return s.writeJournal()
}

func (s *stage) askPassword() (err error) {
	if !s.AskSudoPassword || s.Revert && !s.isJournal {
		return nil
	}
	for _, e := range s.executions {
		if e.target.Sudo {
			s.password, err = prompt.Password("sudo password")
			if s.password == nil {
				s.password = []byte{} // an empty answer is still an answer
			}
			return err
		}
	}
	return errors.New("--ask-sudo-password has no use without sudo: add --sudo")
}
