package transport

import (
	"net"
	"syscall"
)

// ackPromptly turns off delayed acknowledgements. Without a terminal, sshd
// leaves Nagle's algorithm on, so its second small packet in a row waits for
// our acknowledgement of the first: 40 ms, several times in each login.
func ackPromptly(conn *net.TCPConn) net.Conn {
	raw, err := conn.SyscallConn()
	if err != nil {
		return conn
	}
	return promptConn{conn, raw}
}

type promptConn struct {
	net.Conn
	raw syscall.RawConn
}

func (c promptConn) Read(p []byte) (int, error) {
	// The kernel clears the option as it pleases. Setting it also sends any acknowledgement that is due.
	c.raw.Control(func(fd uintptr) { syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1) })
	return c.Conn.Read(p)
}
