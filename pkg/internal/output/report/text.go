package report

import (
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/stream"
)

// Text prints a run for people while it goes on, each execution whole and in its turn.
type Text struct {
	Run      *Run
	Out, Err Output
	Verbose  bool

	opened bool
	// next is the first execution not yet printed, and headed says that its header is.
	next   int
	headed bool
	// waiting holds the reports of executions that ended before their turn.
	waiting map[*Execution]*printer
}

// Advance prints what a run, start or outcome record, just added, has made ready.
func (t *Text) Advance(line stream.Line) error {
	if line.Kind == stream.KindOutcome {
		t.prepare(t.Run.Find(line.Execution))
	}
	return t.flush()
}

// Finish prints the rest of a closed run, apart from [Run.Errors].
func (t *Text) Finish() error {
	p := printer{color: t.Out.Color}
	switch {
	case t.Run.Ran():
		for _, e := range t.Run.Executions[t.next:] {
			t.prepare(e)
		}
		if err := t.flush(); err != nil {
			return err
		}
		if t.Run.Fleet() {
			p.executions(t.Run)
		}
	case len(t.Run.Errors) == 0:
		p.validated(t.Run.validateDocument())
	}
	return p.send(t.Out)
}

// prepare turns an ended execution into text, which is far smaller than its records.
func (t *Text) prepare(e *Execution) {
	if t.waiting[e] != nil {
		return
	}
	p := &printer{color: t.Out.Color}
	if e.Is(stream.StatusNotRun) {
		p.word(WordNotRun)
		p.line(": %s", e.Outcome.Reason)
	} else {
		p.body(t.Run, e, t.Verbose)
	}
	if t.waiting == nil {
		t.waiting = map[*Execution]*printer{}
	}
	t.waiting[e], e.Body = p, Body{}
}

func (t *Text) flush() error {
	p := printer{color: t.Out.Color}
	if !t.opened && t.Run.Ran() {
		t.opened = true
		p.resolution(t.Run)
	}
	for ; t.next < len(t.Run.Executions); t.next, t.headed = t.next+1, false {
		e := t.Run.Executions[t.next]
		if t.Run.Fleet() && !t.headed && (e.Started || e.Outcome != nil) {
			t.headed = true
			if t.next > 0 || len(t.Run.Selections) > 0 {
				p.blank()
			}
			p.line("== %s (%s) ==", Name(e.Target.Execution), e.Address())
		}
		if e.Outcome == nil {
			break
		}
		p.Write(t.waiting[e].Bytes())
		delete(t.waiting, e)
		if err := p.send(t.Out); err != nil {
			return err
		}
		if t.Run.Fleet() {
			t.Err.executionError(e)
		}
	}
	return p.send(t.Out)
}

func (p *printer) resolution(r *Run) {
	if len(r.Selections) == 0 {
		return
	}
	p.line("== target resolution ==")
	hosts := map[string]bool{}
	for _, s := range r.Selections {
		p.line("recipe %s (%s)", s.Recipe, s.Path)
		width, selected := 0, 0
		for _, h := range s.Hosts {
			width = max(width, widthOf(h.Name))
		}
		for _, h := range s.Hosts {
			hosts[h.Name] = true
			verdict, reasons := "SKIP", strings.Join(h.Reasons, ", ")
			if h.Selected {
				verdict = "MATCH"
				selected++
			} else if reasons == "" {
				reasons = "no matching target"
			}
			p.line("  %-*s  %-5s  %s", width, text.Escape(h.Name), verdict, reasons)
		}
		p.line("  selected %d, excluded %d", selected, len(s.Hosts)-selected)
	}
	p.line("executions: %d (%d recipe(s), %d host(s))", len(r.Executions), len(r.Selections), len(hosts))
}

func (p *printer) executions(r *Run) {
	p.blank()
	p.line("== executions ==")
	var width, zero, nonZero, notRun int
	for _, e := range r.Executions {
		width = max(width, widthOf(Name(e.Target.Execution)))
	}
	for _, e := range r.Executions {
		p.text("%-*s  ", width, text.Escape(Name(e.Target.Execution)))
		p.word(Word(e.Outcome.Status))
		switch {
		case e.Is(stream.StatusNotRun):
			notRun++
			p.line(" (%s)", e.Outcome.Reason)
			continue
		case e.Code() == exit.OK:
			zero++
		default:
			nonZero++
		}
		p.line(" (exit %d)", e.Code())
	}
	p.line("summary: %d exit 0, %d non-zero, %d not run", zero, nonZero, notRun)
}

func (p *printer) validated(doc ValidateDocument) {
	const counts = "%d resource(s), %d handler(s), %d var(s)"
	for _, v := range doc.Recipes {
		p.word(WordOK)
		p.line(": recipe %s (%s): "+counts, v.Recipe, v.Path, v.Resources, v.Handlers, v.Vars)
	}
	p.word(WordOK)
	if doc.Bundle != nil {
		p.line(": bundle %s: %d recipe(s), "+counts, *doc.Bundle, len(doc.Recipes), doc.Resources, doc.Handlers, doc.Vars)
		return
	}
	p.line(": "+counts, doc.Resources, doc.Handlers, doc.Vars)
}

func widthOf(s string) int { return utf8.RuneCountInString(text.Escape(s)) }
