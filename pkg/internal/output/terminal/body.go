package terminal

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/output/report"
)

// cursor says how much of an execution's report has been printed.
type cursor struct {
	opened  bool
	entries int
	section report.Section
}

// bodySoFar prints what is new in an execution's report.
func (p *printer) bodySoFar(r *report.Run, e *report.Execution, at *cursor, verbose bool) {
	if !at.opened {
		at.opened = true
		p.title(r)
		if facts := e.FactsLine(); facts != "" {
			p.line("target facts: %s", facts)
		}
		if verbose {
			p.vars(e.VarLines())
		}
		p.lines("", e.BackupLines())
	}
	p.entries(e.Entries[at.entries:], &at.section)
	at.entries = len(e.Entries)
}

// bodyToEnd prints the rest of an ended execution's report. One that ended with
// an error has none, unless it got far enough for the reader to need what it did.
func (p *printer) bodyToEnd(r *report.Run, e *report.Execution, at *cursor, verbose bool) {
	if !e.Reported() && len(e.Entries) == 0 {
		return
	}
	p.bodySoFar(r, e, at, verbose)
	p.lines("", e.Remarks())
	p.line("summary: %s", e.Counts.Summary(r.Mode))
	p.status(e.Outcome.Status, "")
}

func (p *printer) title(r *report.Run) { p.line("== Sinter %s ==", strings.ToUpper(r.Command())) }

func (p *printer) vars(lines []string) {
	if len(lines) > 0 {
		p.line("vars:")
	}
	p.lines("  ", lines)
}

// entries prints a title wherever the section changes from the current one.
func (p *printer) entries(entries []report.Entry, current *report.Section) {
	for _, e := range entries {
		indent := ""
		if e.Section != report.Resources {
			indent = "  "
			if e.Section != *current {
				p.line("%s:", e.Section)
			}
		}
		*current = e.Section
		p.WriteString(indent)
		p.headline(e)
		p.lines(indent+"    ", e.Lines())
	}
}

// headline prints an entry's first line.
func (p *printer) headline(e report.Entry) {
	if e.Word != "" {
		p.word(e.Word)
		p.WriteString("  ")
	}
	p.text("%s", e.Label)
	if e.Type != "" {
		p.text(" [%s]", e.Type)
	}
	for _, more := range []string{e.Remark, e.Subject} {
		if more != "" {
			p.text(" %s", more)
		}
	}
	p.blank()
}
