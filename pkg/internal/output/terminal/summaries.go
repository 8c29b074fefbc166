package terminal

import (
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/output/contract"
	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/stream"
)

func (p *printer) resolution(r *report.Run) {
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

func (p *printer) executions(r *report.Run) {
	p.blank()
	p.line("== executions ==")
	var width, zero, nonZero, notRun int
	for _, e := range r.Executions {
		width = max(width, widthOf(report.Name(e.Target.Execution)))
	}
	for _, e := range r.Executions {
		p.text("%-*s  ", width, text.Escape(report.Name(e.Target.Execution)))
		p.word(report.Word(e.Outcome.Status))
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

// validated prints the report of a run that no host stage took on, which is none after an error.
func (s *Screen) validated() error {
	p := s.Out.printer()
	if len(s.Run.Errors) == 0 {
		p.validated(contract.Validation(s.Run))
	}
	return p.send(s.Out)
}

func (p *printer) validated(doc contract.ValidateDocument) {
	const counts = "%d resource(s), %d handler(s), %d var(s)"
	for _, v := range doc.Recipes {
		p.word(report.WordOK)
		p.line(": recipe %s (%s): "+counts, v.Recipe, v.Path, v.Resources, v.Handlers, v.Vars)
	}
	p.word(report.WordOK)
	if doc.Bundle != nil {
		p.line(": bundle %s: %d recipe(s), "+counts, *doc.Bundle, len(doc.Recipes), doc.Resources, doc.Handlers, doc.Vars)
		return
	}
	p.line(": "+counts, doc.Resources, doc.Handlers, doc.Vars)
}

func widthOf(s string) int { return utf8.RuneCountInString(text.Escape(s)) }
