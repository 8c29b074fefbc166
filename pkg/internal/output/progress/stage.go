package progress

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sinter/sinter/pkg/stream"
)

// maxID is the longest id that is shown whole.
const maxID = 64

// stage is where a run is. Its text is printable ASCII.
type stage struct {
	name  string
	state stream.ProgressState
	done  int
	total *int
	// item is what is being worked on, and remark adds to the count.
	item, remark string
}

func stageOf(p stream.Progress) stage {
	s := stage{name: ascii(p.Stage), state: p.State, done: p.Done, total: p.Total, item: ascii(p.Item)}
	if kind, id, ok := strings.Cut(p.Item, ":"); ok {
		s.item = ascii(kind) + ":" + ascii(id)
	}
	if p.TotalBytes > 0 {
		s.remark = fmt.Sprintf("%.1f/%.1f MB", float64(p.Bytes)/1e6, float64(p.TotalBytes)/1e6)
	} else if p.Bytes > 0 {
		s.remark = fmt.Sprintf("%.1f MB", float64(p.Bytes)/1e6)
	}
	return s
}

// ending returns the word for a stage that has ended, or "".
func (s stage) ending() string {
	switch s.state {
	case stream.ProgressDone, stream.ProgressFailed, stream.ProgressIndeterminate:
		return string(s.state)
	}
	return ""
}

func (s stage) count() string {
	if s.total == nil {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.done, *s.total)
}

// movedFrom says whether s is a new stage or item.
func (s stage) movedFrom(old stage) bool {
	return s.name != old.name || s.done != old.done || s.item != old.item || s.remark != old.remark
}

func ascii(text string) string {
	return shorten(strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, text), maxID)
}

// shorten cuts ASCII text to at most width characters, or to nothing if none of it would be left.
func shorten(text string, width int) string {
	const mark = "..."
	switch {
	case len(text) <= width:
		return text
	case width <= len(mark):
		return ""
	}
	return text[:width-len(mark)] + mark
}

// words joins those of its arguments that are not empty.
func words(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(w string) bool { return w == "" }), " ")
}

func since(start time.Time) string {
	switch s := int(time.Since(start) / time.Second); {
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return fmt.Sprintf("%dm%02ds", s/60, s%60)
	default:
		return fmt.Sprintf("%dh%02dm", s/3600, s%3600/60)
	}
}

// alarm is a timer that rings under a lock, and never after it was set again or stopped under that lock.
type alarm struct {
	lock  *sync.Mutex
	timer *time.Timer
}

func (a *alarm) set(wait time.Duration, ring func()) {
	a.stop()
	var timer *time.Timer
	timer = time.AfterFunc(wait, func() {
		a.lock.Lock()
		defer a.lock.Unlock()
		if a.timer == timer {
			a.timer = nil
			ring()
		}
	})
	a.timer = timer
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
		a.timer = nil
	}
}
