//go:build !linux

package transport

import "net"

// ackPromptly has no portable way to turn off delayed acknowledgements.
func ackPromptly(conn *net.TCPConn) net.Conn { return conn }
