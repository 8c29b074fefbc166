package lab

import (
	"fmt"
	"net"
	"strconv"
	"sync"
	"time"
)

// Link carries TCP connections from a loopback port of this machine to a host's
// sshd. It can be slow, break, fall silent and count.
type Link struct {
	Port int

	host     *Host
	rtt      time.Duration
	listener net.Listener

	mu       sync.Mutex
	open     map[*net.TCPConn]bool
	traffic  Traffic
	silent   bool
	fault    func() // happens when traffic.Sent reaches faultAt
	faultAt  int64
	counting bool
	trips    int
	lastRead time.Time
}

// Traffic is what a link has carried since the host booted.
type Traffic struct {
	Connections    int
	Sent, Received int64 // bytes to and from the host
}

// AddLink opens one more link like Near, so that a host can pass for several. KnownHosts has no line for it.
func (h *Host) AddLink() (*Link, error) {
	l, err := h.newLink(0)
	h.moreLinks = append(h.moreLinks, l)
	return l, err
}

func (h *Host) newLink(rtt time.Duration) (*Link, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	l := &Link{Port: listener.Addr().(*net.TCPAddr).Port, host: h, rtt: rtt, listener: listener, open: map[*net.TCPConn]bool{}}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go l.relay(client.(*net.TCPConn))
		}
	}()
	return l, nil
}

// Args are Sinter's target options for this link, without --sudo.
func (l *Link) Args() []string {
	return []string{
		"--host", "127.0.0.1", "--port", strconv.Itoa(l.Port), "--user", User,
		"--identity", l.host.Key, "--known-hosts", l.host.KnownHosts,
	}
}

// SSHConfig is an ssh_config block that gives this link a name.
func (l *Link) SSHConfig(alias string) string {
	return fmt.Sprintf("Host %s\n  HostName 127.0.0.1\n  Port %d\n  User %s\n  IdentityFile %q\n  IdentitiesOnly yes\n  UserKnownHostsFile %q\n",
		alias, l.Port, User, l.host.Key, l.host.KnownHosts)
}

// Traffic reports what the link has carried.
func (l *Link) Traffic() Traffic {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.traffic
}

// Cut resets the open connections, at both ends. New ones work.
func (l *Link) Cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for conn := range l.open {
		conn.SetLinger(0)
		conn.Close()
	}
}

// Silence loses every byte from now on, on old and new connections, and tells
// neither end that the other has closed.
func (l *Link) Silence() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.silent = true
}

// Restore ends a silence, cuts the connections that it spoiled, and cancels After.
func (l *Link) Restore() {
	l.Cut()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.silent, l.fault = false, nil
}

// After calls fault, such as l.Cut or l.Silence, once n more bytes have gone to
// the host, and before any other does.
func (l *Link) After(n int64, fault func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fault, l.faultAt = fault, l.traffic.Sent+n
}

func (l *Link) close() {
	l.listener.Close()
	l.Cut()
}
