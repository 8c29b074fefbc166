// Package prompt owns asking the user for a password. It uses the controlling
// terminal only, since the standard streams carry records or secrets.
package prompt

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/sinter/sinter/pkg/internal/plain"
)

// delivery is the time given to a signal to end the program, before the caller can exit in another way.
const delivery = 500 * time.Millisecond

var (
	// turn keeps two questions from sharing the terminal.
	turn sync.Mutex
	// interrupted is final: the abandoned read would take the next answer.
	interrupted error
)

// Password shows "label: " and reads one line without echo.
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
	fd := int(tty.Fd())
	before, err := term.GetState(fd)
	if err != nil {
		return nil, fmt.Errorf("cannot use the terminal: %w", err)
	}

	// Dying during the read would leave the user's shell without echo.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	defer signal.Stop(signals)

	fmt.Fprintf(tty, "%s: ", plain.Escape(label))
	defer fmt.Fprintln(tty)
	var line []byte
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = term.ReadPassword(fd)
		read <- err
	}()
	select {
	case err := <-read:
		if err != nil {
			return nil, fmt.Errorf("cannot read the terminal: %w", err)
		}
		return line, nil
	case sig := <-signals:
		interrupted = errors.Join(errors.New("the question was interrupted"), term.Restore(fd, before))
		// The signal was meant for the program, so it is raised again without us in its way.
		signal.Stop(signals)
		if syscall.Kill(os.Getpid(), sig.(syscall.Signal)) == nil {
			time.Sleep(delivery)
		}
		return nil, interrupted
	}
}
