package progress

import (
	"time"

	"github.com/sinter/sinter/pkg/stream"
)

const (
	redrawEvery = 100 * time.Millisecond
	// quietAfter is how long nothing must change before the line shows the time.
	quietAfter   = 3 * time.Second
	defaultWidth = 60
	// erase returns to the first column and clears the line.
	erase = "\r\x1b[2K"
)

// transient keeps one line on a terminal.
type transient struct {
	sink  *sink
	width func() int
	alarm alarm

	stage            stage
	movedAt, drawnAt time.Time
	onScreen         string
}

func (t *transient) open(string) {}

func (t *transient) scope() string { return "" }

func (t *transient) close(string) {
	t.hide()
	t.stage = stage{}
}

func (t *transient) hide() {
	t.alarm.stop()
	if t.onScreen != "" {
		t.sink.put(erase)
		t.onScreen = ""
	}
}

func (t *transient) pause() func() {
	showing := t.alarm.timer != nil
	t.hide()
	return func() {
		if showing {
			t.alarm.set(redrawEvery, t.draw)
		}
	}
}

func (t *transient) update(s stage) {
	if s.movedFrom(t.stage) {
		t.movedAt = time.Now()
	}
	urgent := t.onScreen == "" || s.name != t.stage.name || s.ending() != ""
	t.stage = s
	if wait := redrawEvery - time.Since(t.drawnAt); wait > 0 && !urgent {
		t.alarm.set(wait, t.draw)
		return
	}
	t.draw()
}

func (t *transient) draw() {
	if line := t.line(); line != t.onScreen {
		t.sink.put(erase + line)
		t.onScreen, t.drawnAt = line, time.Now()
	}
	t.alarm.set(time.Second-time.Since(t.movedAt)%time.Second, t.draw)
}

func (t *transient) line() string {
	s := t.stage
	head, tail := words(s.name, s.count(), s.remark), ""
	switch {
	case s.state == stream.ProgressDone:
		s.item = ""
	case s.ending() != "":
		s.item, tail = "", s.ending()
	case time.Since(t.movedAt) >= quietAfter:
		tail = since(t.movedAt)
	}
	width := t.width()
	if width <= 0 {
		width = defaultWidth
	}
	// Some terminals wrap as soon as the last column is written, and a wrapped line cannot be erased.
	room := width - 1
	line := words(head, shorten(s.item, room-len(words(head, tail))-len(" ")), tail)
	return line[:min(len(line), room)]
}
