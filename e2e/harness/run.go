package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience is how long one command may take before it counts as hung.
const patience = 4 * time.Minute

// Result is what a finished command left.
type Result struct {
	Code           int // -1 if a signal ended it
	Stdout, Stderr string

	t       testing.TB
	command string
}

// Sinter runs the umbrella.
func (w *Workspace) Sinter(args ...string) Result {
	w.t.Helper()
	return w.Run(w.Command("sinter", args...))
}

// Sh runs a script with sh -c. The binaries are on its PATH.
func (w *Workspace) Sh(script string) Result {
	w.t.Helper()
	return w.Run(w.Command("sh", "-c", script))
}

// Command prepares a program to run in the workspace. It gets a session of its
// own, so it has no terminal to prompt on, and it is killed with all its
// children when the test ends.
func (w *Workspace) Command(name string, args ...string) *exec.Cmd {
	if own := filepath.Join(Bin(w.t), name); !strings.Contains(name, "/") && exists(own) {
		name = own
	} else if name == "ssh" {
		args = append([]string{"-F", w.sshConfig()}, args...)
	}
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	w.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = w.Dir
	cmd.Env = append([]string(nil), w.Env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// Run runs a prepared command to its end. A JSON report that it prints must
// match the published schema.
func (w *Workspace) Run(cmd *exec.Cmd) Result {
	w.t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(w.t, err)
	}
	r := Result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String(), w.t, strings.Join(cmd.Args, " ")}
	if err := checkReport(cmd.Args, r.Stdout); err != nil {
		w.t.Errorf("%v\n%s", err, r)
	}
	return r
}

// Want ends the test unless the command exited with code.
func (r Result) Want(code int) Result {
	r.t.Helper()
	if r.Code != code {
		r.t.Fatalf("want exit %d, got:\n%s", code, r)
	}
	return r
}

// Says fails the test unless each text is in the output or the error output.
func (r Result) Says(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Stdout, text) && !strings.Contains(r.Stderr, text) {
			r.t.Errorf("want %q, got:\n%s", text, r)
		}
	}
	return r
}

// Decode reads the standard output as JSON.
func (r Result) Decode(into any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Stdout), into); err != nil {
		r.t.Fatalf("cannot decode the output: %v\n%s", err, r)
	}
}

func (r Result) String() string {
	return fmt.Sprintf("$ %s\n[exit %d]\n[stdout]\n%s[stderr]\n%s", r.command, r.Code, r.Stdout, r.Stderr)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
