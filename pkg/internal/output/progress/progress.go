// Package progress owns what standard error shows while a run goes on: one
// transient line on a terminal, or plain lines for a log. It is best effort,
// and never makes the run wait for more than half a second at a time.
package progress

import (
	"cmp"
	"io"
	"sync"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// A style draws progress. Its methods and its timers run under the Display's lock.
type style interface {
	// open starts a scope, unless one is open, and close ends it with a word.
	open(command string)
	close(word string)
	// scope returns the command with which the open scope was announced, if it was.
	scope() string
	update(stage)
	// hide takes progress out of the way of other output, until the next update.
	hide()
	// pause does so too, and returns what brings it back if no update comes first.
	pause() (resume func())
}

// Display follows a run. A nil Display shows nothing.
type Display struct {
	lock  sync.Mutex
	sink  *sink
	style style

	// resolving says that target resolution has shown progress and its scope is not yet closed.
	resolving bool
	// rolling says that the run goes in batches.
	rolling bool
	// hosts counts the executions of each recipe in a parallel run.
	hosts map[string]*hostCount
}

// Transient returns a Display that keeps one line on a terminal. width returns 0 when it cannot tell.
func Transient(w io.Writer, width func() int) *Display {
	d := &Display{sink: newSink(w)}
	d.style = &transient{sink: d.sink, width: width, alarm: alarm{lock: &d.lock}}
	return d
}

// Plain returns a Display that writes lines for a log. Command is that of the run to come, or "" if it is not known.
func Plain(w io.Writer, command string) *Display {
	d := &Display{sink: newSink(w)}
	d.style = &plainLines{sink: d.sink, expected: cmp.Or(command, resolveCommand), heartbeat: alarm{lock: &d.lock}, patience: alarm{lock: &d.lock}}
	return d
}

// Follow takes in a record that run has just added. For those that may add to
// the report it calls print, at the moment that keeps the two in order.
func (d *Display) Follow(run *report.Run, line stream.Line, print func() error) error {
	prints := line.Kind == stream.KindRun || line.Kind == stream.KindStart || line.Kind == stream.KindOutcome
	if d == nil {
		if prints {
			return print()
		}
		return nil
	}
	d.locked(func() { d.before(run, line) })
	if !prints {
		return nil
	}
	// The one scope of a single target has nothing printed inside it.
	if run.Fleet() || line.Kind == stream.KindOutcome {
		d.locked(d.style.hide)
		d.sink.flush()
	}
	err := print()
	d.locked(func() { d.after(run, line) })
	return err
}

// Around calls print in the middle of a scope, with progress out of its way.
func (d *Display) Around(print func()) {
	if d == nil {
		print()
		return
	}
	var resume func()
	d.locked(func() { resume = d.style.pause() })
	d.sink.flush()
	print()
	d.locked(resume)
}

func (d *Display) before(run *report.Run, line stream.Line) {
	e := run.Find(line.Execution)
	switch {
	case line.Kind == stream.KindBatch:
		d.rolling = true
	case line.Kind == stream.KindProgress:
		d.progress(run, e, line)
	case line.Kind == stream.KindRun && d.resolving:
		d.resolving = false
		d.style.open(run.Command())
		if run.Fleet() || d.style.scope() == resolveCommand {
			d.style.close(completed)
		}
	case line.Kind == stream.KindOutcome && run.Parallel <= 1 && shown(e):
		d.style.close(closingWord(e.Code()))
	}
}

func (d *Display) after(run *report.Run, line stream.Line) {
	switch e := run.Find(line.Execution); {
	case e == nil || e.Target.Secrets:
	case run.Parallel > 1:
		d.count(run, e)
	case line.Kind == stream.KindStart:
		d.style.open(run.Command())
	}
}

func (d *Display) progress(run *report.Run, e *report.Execution, line stream.Line) {
	var record stream.Progress
	if line.Decode(&record) != nil {
		return
	}
	switch {
	// Resolve writes none of these when a recipe refers to a secret.
	case run.Mode == "" && line.Execution == stream.Execution{}:
		d.resolving = true
		d.style.update(stageOf(record))
		if record.State != stream.ProgressStart && record.State != stream.ProgressItem {
			// The host stage may be about to ask for a password.
			d.style.hide()
		}
	case run.Parallel <= 1 && shown(e) && e.Outcome == nil:
		d.style.update(stageOf(record))
	}
}

// Close ends the display; refused says that the stream held an error record.
// It claims no outcome that the stream did not give.
func (d *Display) Close(refused bool) {
	if d == nil {
		return
	}
	d.locked(func() {
		word := ""
		if d.resolving && refused {
			word = failed
		}
		d.style.close(word)
	})
	d.sink.close()
}

func (d *Display) locked(f func()) {
	d.lock.Lock()
	defer d.lock.Unlock()
	f()
}

func shown(e *report.Execution) bool { return e != nil && e.Started && !e.Target.Secrets }

// The words that close a scope.
const (
	completed     = "completed"
	failed        = "failed"
	indeterminate = "indeterminate"
)

// resolveCommand names the scope of target resolution when nobody has yet said what the run is.
const resolveCommand = "resolve"

func closingWord(code int) string {
	switch code {
	case exit.OK, exit.Drift:
		return completed
	case exit.Indeterminate:
		return indeterminate
	}
	return failed
}
