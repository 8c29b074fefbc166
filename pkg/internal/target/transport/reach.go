package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"

	"github.com/sinter/sinter/pkg/stream"
)

// reach opens the way to a host's SSH port.
func reach(ctx context.Context, s *stream.SSH, p timeouts) (*link, error) {
	switch {
	case s.Jump != nil:
		return reachByJump(ctx, s, p)
	case s.ProxyCommand != "":
		return reachByCommand(s.ProxyCommand)
	}
	dialer := net.Dialer{Timeout: p.reach}
	conn, err := dialer.DialContext(ctx, "tcp", endpoint(s))
	if err == nil {
		return newLink(ackPromptly(conn.(*net.TCPConn)), func() { conn.Close() }), nil
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return nil, Unreachable.errorf("cannot look up the name: %s (check its spelling, or give an address)", lookup.Err)
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return nil, Unreachable.errorf("%w (check the address and port, and that sshd is running)", errno)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, Silent.errorf("no answer within %v (check the address, and any firewall on the way)", p.reach)
	}
	return nil, Unreachable.errorf("%w", err)
}

func reachByJump(ctx context.Context, s *stream.SSH, p timeouts) (*link, error) {
	jump, err := connect(ctx, s.Jump, p)
	if err != nil {
		return nil, fmt.Errorf("jump host %s@%s: %w", s.Jump.User, endpoint(s.Jump), err)
	}
	defer jump.link.failAfter(p.reach, "no answer within %v").Stop()
	conn, err := jump.client.Dial("tcp", endpoint(s))
	if err != nil {
		err = jump.link.explain(err)
		jump.Close()
		return nil, Unreachable.errorf("the jump host %s cannot reach it: %w (check the address as seen from there, and its AllowTcpForwarding)", endpoint(s.Jump), err)
	}
	return newLink(tunnel{conn, jump.link}, func() { jump.Close() }), nil
}

// tunnel is a connection through a jump host.
type tunnel struct {
	net.Conn
	outer *link
}

func (t tunnel) Read(p []byte) (int, error) {
	n, err := t.Conn.Read(p)
	if lost := t.outer.cause(); err != nil && lost != nil {
		err = lost
	}
	return n, err
}
