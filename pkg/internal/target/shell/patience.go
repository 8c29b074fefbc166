package shell

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

const (
	// basePatience is how long a target may take over any request.
	basePatience = 5 * time.Minute
	// Unmeasured is the [Request.Patience] for work whose size is not known, such as copying a tree.
	Unmeasured = 24 * time.Hour
	// minProgress is how many bytes must pass for the wait to start afresh, so that a trickle cannot prolong it.
	minProgress = 64 << 10
)

// TimeFor is the [Request.Patience] for reading or writing so many bytes on a very slow disk.
func TimeFor(bytes int64) time.Duration { return time.Duration(bytes>>20) * time.Second }

// limitWaits ends the session when the oldest open request has used up its patience.
// It counts ticks, so time in which this process was suspended is not held against the target.
func (s *Session) limitWaits(tick time.Duration) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var (
		awaited *Call
		moved   int64
		waited  time.Duration
	)
	for {
		select {
		case <-s.lost:
			return
		case <-ticker.C:
		}
		if call, bytes := s.awaited.Load(), s.moved.Load(); call != awaited || bytes-moved >= minProgress {
			awaited, moved, waited = call, bytes, 0
		} else if waited += tick; call != nil && waited >= call.patience {
			s.lose(fmt.Errorf("it left the request %q unanswered for %v (look there for a program that hangs, as on a dead network mount)", call.function, call.patience))
		}
	}
}

// counted adds the bytes that are read through it to a total.
type counted struct {
	io.Reader
	total *atomic.Int64
}

func (c counted) Read(b []byte) (int, error) {
	n, err := c.Reader.Read(b)
	c.total.Add(int64(n))
	return n, err
}
