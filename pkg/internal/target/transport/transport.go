// Package transport owns the connection to a target: it starts a command
// there, on this machine or over SSH, and hands back its standard streams.
package transport

import (
	"context"
	"errors"
	"io"
	"syscall"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// Conn is an open connection to one target.
type Conn interface {
	// Start gives command to the target's shell.
	Start(command string) (*Process, error)
	// Close ends the connection. Its processes see end of file on their input,
	// and blocked reads and writes return. It may be called more than once.
	Close() error
}

// Process is a command running on a target. If the link is lost, reads and
// writes fail with an error that says why.
type Process struct {
	Stdin          io.WriteCloser
	Stdout, Stderr io.Reader
	// Wait returns once the command has ended, with an error unless it exited 0.
	Wait func() error
}

// Dial connects to the host that s describes, or to this machine if s is nil.
// Its errors have the class stream.ClassConnect. Cancelling ctx closes the Conn.
func Dial(ctx context.Context, s *stream.SSH) (Conn, error) {
	if s == nil {
		return dialLocal(ctx), nil
	}
	conn, err := connect(ctx, s, defaultTimeouts)
	if err != nil {
		noteFault(ctx, err)
		if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
			err = errors.New("this machine allows no more open files (raise ulimit -n, or lower --parallel)")
		}
		return nil, exit.Errorf(stream.ClassConnect, "cannot connect to %s@%s: %w", s.User, endpoint(s), err)
	}
	return conn, nil
}
