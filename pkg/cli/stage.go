package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/sinter/sinter/pkg/internal/process/interrupt"
	"github.com/sinter/sinter/pkg/internal/process/lifeline"
)

// stage is one of the four programs, as a process of a pipeline.
type stage struct {
	name string
	args []string
	// command is what a host stage does: plan, apply, audit or revert.
	command string

	cmd  *exec.Cmd
	line *lifeline.Line
}

func (s *stage) program() string { return "sinter-" + s.name }

// find looks beside the umbrella's own file, wherever a link to that lies, and then on PATH.
func (s *stage) find() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), s.program())); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(s.program())
	if err != nil {
		return "", fmt.Errorf("cannot find %s beside sinter or on PATH (install the five programs side by side)", s.program())
	}
	return path, nil
}

// start starts the stage, which waits until it is released.
func (s *stage) start(in, out *os.File) error {
	path, err := s.find()
	if err != nil {
		return err
	}
	cmd := exec.Command(path, s.args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, os.Stderr
	if s.line, err = lifeline.Start(cmd); err != nil {
		return fmt.Errorf("cannot start %s: %w", s.program(), err)
	}
	s.cmd = cmd
	return nil
}

// stop ends the stage if it has been started and still runs.
func (s *stage) stop() {
	if s.cmd == nil {
		return
	}
	s.line.Close()
	if s.cmd.ProcessState == nil {
		s.cmd.Process.Kill()
		s.cmd.Wait()
	}
}

// ending is how a process ended: by a signal if that is not 0, else with a code.
type ending struct {
	code   int
	signal syscall.Signal
}

func wait(cmd *exec.Cmd) ending {
	if cmd.ProcessState == nil {
		cmd.Wait() // ProcessState says all that the error does
	}
	end := ending{code: cmd.ProcessState.ExitCode()}
	if cmd.ProcessState == nil {
		return end
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		end.signal = status.Signal()
	}
	if end.signal == syscall.SIGINT || end.signal == syscall.SIGTERM {
		interrupt.Await()
	}
	return end
}

func (e ending) ok() bool { return e.code == 0 }

// lostReader reports an ending that only follows from that of the next process.
// A shell turns the signal into a code.
func (e ending) lostReader() bool {
	return e.signal == syscall.SIGPIPE || e.code == 128+int(syscall.SIGPIPE)
}

func (e ending) String() string {
	if e.signal != 0 {
		return fmt.Sprintf("was ended by signal %d (%v)", e.signal, e.signal)
	}
	return fmt.Sprintf("exited with code %d", e.code)
}
