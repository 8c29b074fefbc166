package lab

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
)

// busy reports whether a task runs, or waits for a CPU or a disk. The pattern matches the tasks' folders in /proc.
func busy(tasks string) bool {
	stats, _ := filepath.Glob(filepath.Join(tasks, "stat"))
	for _, path := range stats {
		stat, err := os.ReadFile(path)
		if err != nil {
			return true // it has just exited
		}
		// The state follows the name, which is in parentheses and may hold any byte.
		if state := stat[bytes.LastIndexByte(stat, ')')+1:]; bytes.HasPrefix(state, []byte(" R")) || bytes.HasPrefix(state, []byte(" D")) {
			return true
		}
	}
	return false
}

// peer returns the folder in /proc of the process at the other end of a loopback connection, or "" if it has gone.
func peer(conn *net.TCPConn) string {
	from := fmt.Sprintf(":%04X", conn.RemoteAddr().(*net.TCPAddr).Port)
	to := fmt.Sprintf(":%04X", conn.LocalAddr().(*net.TCPAddr).Port)
	// Another thread may be in a host's network namespace just now.
	sockets, _ := os.ReadFile("/proc/thread-self/net/tcp")
	var socket string
	for line := range strings.Lines(string(sockets)) {
		const local, remote, inode = 1, 2, 9
		if f := strings.Fields(line); strings.HasSuffix(f[local], from) && strings.HasSuffix(f[remote], to) {
			socket = "socket:[" + f[inode] + "]"
		}
	}
	files, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, file := range files {
		if target, err := os.Readlink(file); err == nil && target == socket {
			return filepath.Dir(filepath.Dir(file))
		}
	}
	return ""
}
