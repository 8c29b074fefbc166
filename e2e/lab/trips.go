package lab

import (
	"bytes"
	"os"
	"path/filepath"
	"time"
)

// A turn ends when the link and the host have been quiet for this many samples.
const (
	quietSamples   = 8
	sampleInterval = 10 * time.Millisecond
)

// RoundTrips counts how often the client waits for the host while run runs.
//
// Counting changes of direction would count how a busy machine happened to
// split the traffic. So the link holds back the host's replies until the host
// has nothing left to do, and delivers them as one. A client that needs no
// reply has sent everything by then.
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

// gather extends a reply to the whole of the host's turn, if trips are being counted.
func (l *Link) gather(reply []byte, more <-chan chunk) []byte {
	l.mu.Lock()
	counting := l.counting
	l.mu.Unlock()
	if !counting {
		return reply
	}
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
			if l.justRead() || l.host.busy() {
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

// busy reports whether a process of the host runs, or waits for a CPU or a disk.
func (h *Host) busy() bool {
	stats, _ := filepath.Glob(filepath.Join(h.Root(), "proc/[0-9]*/stat"))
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
