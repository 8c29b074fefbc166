// Package schedule owns what sinter-observe and sinter-apply share: reading a
// stream to its end, refusing a bad one before any host is contacted, and
// giving its executions to the engine in order.
package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/engine/redact"
	"github.com/sinter/sinter/pkg/internal/target"

	"golang.org/x/term"

	"github.com/sinter/sinter/pkg/internal/fleet/resolver"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/process/gc"
	"github.com/sinter/sinter/pkg/internal/process/prompt"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/secret"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// Options say what a host stage does.
type Options struct {
	Mode stream.Mode
	usage.Hosts
	usage.Changes
	usage.Audit
	usage.Checks
	// Revert undoes the apply that the input is the journal of.
	Revert bool
	usage.Forced
	// complaints, if set, is told the errors that travel in the stream.
	complaints io.Writer
	// machine, if set, stands in for the hosts.
	machine func(stream.Target) target.Machine
}

// Main runs a stage on the process's own streams, and returns its exit code.
func Main(o Options) int {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return usage.Exit(errors.New("this stage reads a stream on its standard input: pipe the output of sinter-resolve into it"))
	}
	gc.Pace()
	// By default a closed output would kill us between a change and its verification.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// Some shells make their pipes of sockets.
	if info, err := os.Stdout.Stat(); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		o.complaints = os.Stderr
	}
	code, err := runOn(context.Background(), os.Stdin, os.Stdout, o)
	// A reader that leaves a plan early, as head does, needs no telling.
	if err != nil && (o.Mode == stream.ModeApply || !errors.Is(err, syscall.EPIPE)) {
		complain(os.Stderr, fmt.Sprintf("cannot write the stream: %v (no step was started after that)", err))
	}
	return code
}

// runOn reads a stream from in and writes one to out. It returns the exit code,
// and an error only if out failed: any other error is a record.
func runOn(ctx context.Context, in io.Reader, out io.Writer, o Options) (int, error) {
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
	out   *output
	store pin.Store
	keys  secret.Keyring
	// secrets holds the sensitive values of all executions, and histories what each host's know of each other.
	secrets   redact.Secrets
	histories map[string]*engine.History
	prefetch  prefetch
	password  []byte
	// batches is nil unless this is a rolling apply.
	batches []*batch
	code    int
}

// prepare does all that can refuse the whole run.
func (s *stage) prepare(in io.Reader) error {
	// After an error record, what else is wrong only follows from it.
	if err := s.read(in); s.code != exit.OK {
		return nil
	} else if err != nil {
		return err
	}
	if err := s.adoptCommand(); err != nil {
		return err
	}
	if err := s.checkPurpose(); err != nil {
		return err
	}
	if err := s.cutBatches(); err != nil {
		return err
	}
	if s.appliesPlan() {
		s.renewRunIDs()
	}
	secrets, err := s.checkExecutions()
	if err != nil {
		return err
	}
	if err := s.askPassword(); err != nil {
		return err
	}
	for _, plaintext := range s.keys.Unlock(secrets) {
		s.secrets.Learn(string(plaintext))
	}
	// Should nobody be listening, there will be no run to keep a journal of.
	if s.Journal == "" || s.out.flush() != nil {
		return nil
	}
	return s.writeJournal()
}

func (s *stage) askPassword() (err error) {
	if !s.AskSudoPassword || len(s.executions) == 0 || s.Revert && !s.isJournal {
		return nil
	}
	if !slices.ContainsFunc(s.executions, func(e *execution) bool { return e.target.Sudo }) {
		return errors.New("--ask-sudo-password has no use without sudo: add --sudo")
	}
	if s.password, err = prompt.Password("sudo password"); err != nil {
		return fmt.Errorf("cannot ask for the sudo password: %w (run this in a terminal, or allow the user NOPASSWD in sudoers)", err)
	}
	return nil
}

// mintedRunID matches the part of a run id that resolve made up. A bundle's go on to name their recipe.
var mintedRunID = regexp.MustCompile(`^\d{8}T\d{6}Z-[0-9a-f]{8}`)

// runID is what the executions' run ids have in common, or the first of them if a step has set its own.
func (r *request) runID() string {
	if len(r.executions) == 0 {
		return ""
	}
	first := r.executions[0].target.RunID
	return cmp.Or(mintedRunID.FindString(first), first)
}

// renewRunIDs makes each apply of a saved plan a run of its own, with its own backups and undo records.
func (r *request) renewRunIDs() {
	fresh := resolver.NewRunID()
	for _, e := range r.executions {
		e.target.RunID = mintedRunID.ReplaceAllLiteralString(e.target.RunID, fresh)
	}
}
