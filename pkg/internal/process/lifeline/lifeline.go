// Package lifeline owns the tie between the umbrella and a stage that it started.
//
// The stage states its release and waits for leave to go on, so that stages of
// different releases never get as far as a host. It then stops when the umbrella
// is gone, however that died. Two pipes do this on every system, and cost no process.
package lifeline

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/process/version"
)

// Flag tells a stage that it has inherited a lifeline.
const Flag = "--lifeline"

// The stage's descriptors: the first two of [exec.Cmd.ExtraFiles].
const (
	toUmbrella   = 3
	fromUmbrella = 4
)

// patience is how long a program may take to state its release.
const patience = 30 * time.Second

// Line is the umbrella's end.
type Line struct {
	path        string
	hello, hold *os.File
}

// Start starts cmd, a stage, which does nothing until [Line.Release].
func Start(cmd *exec.Cmd) (*Line, error) {
	hello, helloFar, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer helloFar.Close()
	holdFar, hold, err := os.Pipe()
	if err != nil {
		hello.Close()
		return nil, err
	}
	defer holdFar.Close()

	line := &Line{path: cmd.Path, hello: hello, hold: hold}
	cmd.Args = append([]string{cmd.Args[0], Flag}, cmd.Args[1:]...)
	cmd.ExtraFiles = []*os.File{helloFar, holdFar}
	if err := cmd.Start(); err != nil {
		line.Close()
		return nil, err
	}
	return line, nil
}

// Release lets the stage go on, if it is of this release.
func (l *Line) Release() error {
	const advice = "install the five programs of one release side by side"
	if err := l.hello.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	said := make([]byte, 64)
	n, err := l.hello.Read(said)
	if err != nil {
		return fmt.Errorf("cannot use %s: it did not answer as a stage of sinter %s (%s)", l.path, version.Number, advice)
	}
	if release := string(said[:n]); release != version.Number {
		return fmt.Errorf("cannot use %s: it is version %s and sinter is %s (%s)", l.path, release, version.Number, advice)
	}
	if _, err := l.hold.WriteString("\n"); err != nil {
		return fmt.Errorf("cannot use %s: it ended as soon as it had started", l.path)
	}
	return nil
}

// Close stops the stage, if it still runs.
func (l *Line) Close() {
	l.hello.Close()
	l.hold.Close()
}

// Hold is the stage's side. It returns once the umbrella has released the stage.
func Hold() {
	hello, hold := os.NewFile(toUmbrella, "lifeline"), os.NewFile(fromUmbrella, "lifeline")
	syscall.CloseOnExec(fromUmbrella)
	hello.WriteString(version.Number)
	hello.Close()
	if _, err := hold.Read(make([]byte, 1)); err != nil {
		os.Exit(exit.Invalid) // the umbrella says why
	}
	go func() {
		io.Copy(io.Discard, hold)
		// A signal, so that a stage at a password prompt can restore the terminal.
		syscall.Kill(os.Getpid(), syscall.SIGTERM)
	}()
}
