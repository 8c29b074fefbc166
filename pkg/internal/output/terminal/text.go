package terminal

import (
	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/output/spool"
	"github.com/sinter/sinter/pkg/stream"
)

// Text is the [report.Format] that prints all of a run while it goes on, each
// execution in its turn. An apply's results are printed as they arrive, so one
// that is interrupted leaves what it did on the screen.
type Text struct {
	Screen
	Verbose bool

	opened bool
	// next is the first execution that is not wholly printed. Headed says that its header is, and at how much more.
	next   int
	headed bool
	at     cursor
	// waiting locates the text of the executions that have ended and are not printed.
	waiting map[*report.Execution]spool.Span
	texts   spool.Spool
}

// Take implements [report.Format].
func (t *Text) Take(e *report.Execution) {
	p, at := t.Out.printer(), cursor{}
	if e == t.current() {
		at = t.at
	}
	if e.Is(stream.StatusNotRun) {
		p.word(report.WordNotRun)
		p.line(": %s", e.Outcome.Reason)
	} else {
		p.bodyToEnd(t.Run, e, &at, t.Verbose)
	}
	if len(t.waiting) == 0 {
		t.waiting = map[*report.Execution]spool.Span{}
		t.texts.Reset()
	}
	t.waiting[e] = t.texts.Put(p.Bytes())
}

// Follow prints what a record that the run has just added has made ready.
func (t *Text) Follow(line stream.Line) error { return t.follow(line, t.behind(), t.print) }

// Finish implements [report.Format].
func (t *Text) Finish() error {
	defer t.warnOfRepeats()
	if !t.Run.Ran() {
		return t.validated()
	}
	if err := t.print(); err != nil {
		return err
	}
	p := t.Out.printer()
	if t.Run.Fleet() {
		p.executions(t.Run)
	}
	p.lines("note: ", t.Run.Remarks)
	return p.send(t.Out)
}

// current returns the execution whose turn it is, or nil.
func (t *Text) current() *report.Execution {
	if t.next < len(t.Run.Executions) {
		return t.Run.Executions[t.next]
	}
	return nil
}

// behind says that an apply has a result that is due and not printed.
func (t *Text) behind() bool {
	e := t.current()
	return t.Run.Mode == stream.ModeApply && e != nil && len(e.Entries) > t.at.entries
}

func (t *Text) print() error {
	p := t.Out.printer()
	if !t.opened && t.Run.Ran() {
		t.opened = true
		p.resolution(t.Run)
	}
	for e := t.current(); e != nil; e = t.current() {
		if t.Run.Fleet() && !t.headed && (e.Started || e.Outcome != nil) {
			t.headed = true
			if t.next > 0 || len(t.Run.Selections) > 0 {
				p.blank()
			}
			p.line("== %s (%s) ==", report.Name(e.Target.Execution), e.Address())
		}
		if e.Outcome == nil {
			if t.behind() {
				p.bodySoFar(t.Run, e, &t.at, t.Verbose)
			}
			break
		}
		rest, err := t.texts.Get(t.waiting[e])
		if err != nil {
			return err
		}
		p.Write(rest)
		delete(t.waiting, e)
		if err := p.send(t.Out); err != nil {
			return err
		}
		if t.Run.Fleet() {
			t.Err.executionError(e)
		}
		t.next, t.headed, t.at = t.next+1, false, cursor{}
	}
	return p.send(t.Out)
}
