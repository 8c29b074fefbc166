package lab

import (
	"net"
	"path/filepath"
	"slices"
	"time"
)

// A turn ends when the link and both its ends have been quiet for this many samples.
const (
	quietSamples   = 8
	sampleInterval = 10 * time.Millisecond
)

// RoundTrips counts how often the client waits for the host while run runs.
//
// Counting changes of direction would count how a busy machine happened to
// split the traffic. So the link holds back the host's replies until neither
// the host nor the client has anything left to do, and delivers them as one.
// A client that needs no reply has sent everything by then.
func (l *Link) RoundTrips(run func()) int {
	l.mu.Lock()
	l.counting, l.trips = true, 0
	l.mu.Unlock()
	run()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.counting = false
	return l.trips
}

// gatherer returns the function that extends a reply to the whole of the host's turn, if trips are being counted.
func (l *Link) gatherer(client *net.TCPConn, more <-chan chunk) func(reply []byte) []byte {
	l.mu.Lock()
	counting := l.counting
	l.mu.Unlock()
	if !counting {
		return func(reply []byte) []byte { return reply }
	}
	ends := []string{filepath.Join(l.host.Root(), "proc/[0-9]*"), filepath.Join(peer(client), "task/*")}
	return func(reply []byte) []byte { return l.gather(reply, more, ends) }
}

func (l *Link) gather(reply []byte, more <-chan chunk, ends []string) []byte {
	for quiet := 0; quiet < quietSamples; {
		select {
		case c, open := <-more:
			if !open {
				return reply // the goodbye, which a client may or may not wait for
			}
			reply = append(reply, c.data...)
			quiet = 0
		case <-time.After(sampleInterval):
			quiet++
			if l.justRead() || slices.ContainsFunc(ends, busy) {
				quiet = 0
			}
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.trips++
	return reply
}

func (l *Link) justRead() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Since(l.lastRead) < sampleInterval+l.rtt
}
