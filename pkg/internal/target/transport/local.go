package transport

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// local runs commands on this machine. It never signals them: as over SSH,
// they end on finding their pipes closed, which also happens if we die.
type local struct {
	mu     sync.Mutex
	pipes  []*os.File
	closed bool
	// keepTerminal leaves commands in this process's session.
	keepTerminal bool
}

// KeepTerminal has a local Conn start its commands in the session of this process's terminal,
// to which sudo ties a ticket. It reports whether conn is local and there is a terminal.
// The command must then leave that session itself, as setsid(1) does.
func KeepTerminal(conn Conn) bool {
	l, ok := conn.(*local)
	if !ok {
		return false
	}
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	terminal.Close()
	l.keepTerminal = true
	return true
}

func dialLocal(ctx context.Context) Conn {
	l := new(local)
	context.AfterFunc(ctx, func() { l.Close() })
	return l
}

func (l *local) Start(command string) (*Process, error) {
	p, err := l.start(command)
	if err != nil {
		return nil, exit.Errorf(stream.ClassConnect, "cannot start a shell on this machine: %w", err)
	}
	return p, nil
}

func (l *local) start(command string) (*Process, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, net.ErrClosed
	}
	// The pipes of os/exec would be closed by Wait, with output still unread.
	inR, inW, inErr := os.Pipe()
	outR, outW, outErr := os.Pipe()
	errR, errW, errErr := os.Pipe()
	defer inR.Close()
	defer outW.Close()
	defer errW.Close()
	// The input is closed last, or the command's exit could pass for the end of its output.
	l.pipes = append(l.pipes, outR, errR, inW)
	if err := errors.Join(inErr, outErr, errErr); err != nil {
		return nil, err
	}

	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = inR, outW, errW
	// In a session of its own, Ctrl-C cannot cut a step in half, and a program
	// that opens /dev/tty fails as it would over SSH and is not stopped for ever.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: !l.keepTerminal, Setpgid: l.keepTerminal}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	wait := sync.OnceValue(cmd.Wait)
	go wait() // reaps it even if nobody asks
	return &Process{Stdin: inW, Stdout: outR, Stderr: errR, Wait: wait}, nil
}

func (l *local) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, pipe := range l.pipes {
		pipe.Close()
	}
	l.pipes, l.closed = nil, true
	return nil
}
