package transport

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// reachByCommand runs a ProxyCommand as OpenSSH does, and hangs up on it in the same way.
func reachByCommand(command string) (*link, error) {
	near, far, err := socketPair()
	if err != nil {
		return nil, fmt.Errorf("cannot start the ProxyCommand: %w", err)
	}
	defer far.Close()
	var said tail
	cmd := exec.Command(cmp.Or(os.Getenv("SHELL"), "/bin/sh"), "-c", "exec "+command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = far, far, &said
	cmd.WaitDelay = 100 * time.Millisecond // a child of the command may keep its stderr
	if err := cmd.Start(); err != nil {
		near.Close()
		return nil, fmt.Errorf("cannot start the ProxyCommand: %w", err)
	}
	ended := make(chan struct{})
	go func() {
		cmd.Wait()
		close(ended)
	}()
	l := newLink(near, func() {
		near.Close()
		cmd.Process.Signal(syscall.SIGHUP)
	})
	l.proxyError = func() string {
		select {
		case <-ended:
			if text := strings.Join(strings.Fields(string(said)), " "); text != "" {
				return ": the ProxyCommand said: " + text
			}
		case <-time.After(time.Second):
		}
		return " through the ProxyCommand"
	}
	return l, nil
}

func socketPair() (net.Conn, *os.File, error) {
	// macOS cannot create the sockets close-on-exec, so no fork may come in between.
	syscall.ForkLock.RLock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fds[0])
		syscall.CloseOnExec(fds[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	near, far := os.NewFile(uintptr(fds[0]), "proxy"), os.NewFile(uintptr(fds[1]), "proxy")
	defer near.Close()
	conn, err := net.FileConn(near)
	if err != nil {
		far.Close()
		return nil, nil, err
	}
	return conn, far, nil
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 512
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-kept):]
	return len(p), nil
}
