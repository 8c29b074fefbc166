package progress

import (
	"io"
	"sync/atomic"
	"time"
)

// flushLimit is the longest that a run waits for a terminal that has stopped taking output.
const flushLimit = 500 * time.Millisecond

// sink writes from a goroutine of its own, and drops what it cannot write.
type sink struct {
	queue chan write
	// dirty says that something was put since the last flush.
	dirty atomic.Bool
	// stalled says that a flush has reached its limit, and no write has ended since.
	stalled atomic.Bool
}

// A write is text, or a flush that waits for those before it.
type write struct {
	text    string
	reached chan struct{}
}

func newSink(w io.Writer) *sink {
	s := &sink{queue: make(chan write, 256)}
	go func() {
		for next := range s.queue {
			if next.reached != nil {
				close(next.reached)
				continue
			}
			_, _ = io.WriteString(w, next.text)
			s.stalled.Store(false)
		}
	}()
	return s
}

func (s *sink) put(text string) {
	s.dirty.Store(true)
	select {
	case s.queue <- write{text: text}:
	default:
	}
}

// flush waits for what was put. What is still queued at the limit is dropped, so that it cannot land
// in the report later. A terminal that stays stalled is not waited for again.
func (s *sink) flush() {
	if !s.dirty.Swap(false) {
		return
	}
	if !s.stalled.Load() {
		if s.drained() {
			return
		}
		s.stalled.Store(true)
	}
	for {
		select {
		case <-s.queue:
		default:
			return
		}
	}
}

func (s *sink) drained() bool {
	limit := time.NewTimer(flushLimit)
	defer limit.Stop()
	reached := make(chan struct{})
	select {
	case s.queue <- write{reached: reached}:
	case <-limit.C:
		return false
	}
	select {
	case <-reached:
		return true
	case <-limit.C:
		return false
	}
}

func (s *sink) close() {
	s.flush()
	close(s.queue)
}
