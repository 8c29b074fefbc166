// Package prompt owns asking the user for a password. It uses the controlling
// terminal only, since the standard streams carry records or secrets.
package prompt

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/sinter/sinter/pkg/internal/process/interrupt"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

var (
	// turn keeps two questions from sharing the terminal.
	turn sync.Mutex
	// interrupted is final: the abandoned read would take the next answer.
	interrupted error
)

// Password shows "label: " and reads one line without echo. An empty answer is not nil.
func Password(label string) ([]byte, error) {
	turn.Lock()
	defer turn.Unlock()
	if interrupted != nil {
		return nil, interrupted
	}
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil, errors.New("there is no terminal to ask on")
	}
	defer tty.Close()

	// Dying during the read would leave the user's shell without echo.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	defer signal.Stop(signals)
	restore, err := hideInput(int(tty.Fd()))
	if err != nil {
		return nil, fmt.Errorf("cannot use the terminal: %w", err)
	}
	defer restore()

	fmt.Fprintf(tty, "%s: ", text.Escape(label))
	defer fmt.Fprintln(tty)
	var line []byte
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = bufio.NewReader(tty).ReadBytes('\n')
		read <- err
	}()
	select {
	case err := <-read:
		if err != nil {
			return nil, errors.New("the terminal's input ended without an answer")
		}
		return line[:len(line)-1], nil
	case sig := <-signals:
		restore()
		interrupted = errors.New("the question was interrupted")
		// The signal was meant for the program, so it is raised again without us in its way.
		signal.Stop(signals)
		if syscall.Kill(os.Getpid(), sig.(syscall.Signal)) == nil {
			interrupt.Await()
		}
		return nil, interrupted
	}
}

// hideInput turns echo off. term.ReadPassword could do that only after the
// question is out, and would let the terminal show an answer that came at once.
func hideInput(fd int) (restore func(), err error) {
	before, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return nil, err
	}
	hidden := *before
	hidden.Lflag = hidden.Lflag&^unix.ECHO | unix.ICANON | unix.ISIG
	hidden.Iflag |= unix.ICRNL
	return func() { unix.IoctlSetTermios(fd, setTermios, before) }, unix.IoctlSetTermios(fd, setTermios, &hidden)
}
