package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/stream"
)

// body prints the report of one ended execution. One that ended with an error
// has none, unless it got far enough for the reader to need what it did.
func (p *printer) body(r *Run, e *Execution, verbose bool) {
	resources := r.Resources(e, verbose)
	if !e.Reported() && len(resources) == 0 {
		return
	}
	p.line("== Sinter %s ==", strings.ToUpper(r.Command()))
	if facts := e.FactsLine(); facts != "" {
		p.line("target facts: %s", facts)
	}
	if verbose {
		p.vars(e.Vars)
	}
	for _, line := range e.BackupLines() {
		p.line("%s", line)
	}
	for _, entry := range resources {
		p.entry("", entry)
	}
	for _, section := range e.Sections(verbose) {
		p.line("%s:", section.Title)
		for _, entry := range section.Entries {
			p.entry("  ", entry)
		}
	}
	if e.Outcome.Reason != "" {
		for _, line := range prose("note", e.Outcome.Reason) {
			p.line("%s", line)
		}
	}
	if r.Mode == stream.ModeAudit {
		s := summarize(e.Findings)
		p.line("summary: total=%d compliant=%d drifted=%d not_auditable=%d not_applicable=%d errors=%d",
			s.Total, s.Compliant, s.Drifted, s.NotAuditable, s.NotApplicable, s.Errors)
	} else {
		p.line("summary: %s", tally(resources))
	}
	p.text("status: ")
	p.word(Word(e.Outcome.Status))
	p.blank()
}

func (p *printer) vars(vars []stream.Var) {
	if len(vars) > 0 {
		p.line("vars:")
	}
	for _, v := range vars {
		shown := string(v.Value)
		if v.Sensitive || v.Secret != "" {
			shown = redactedText
		}
		p.line("  %s = %s (from %s)", v.Name, shown, cmp.Or(v.From, "recipe"))
	}
}

// tallyNames spells the words for a summary, so that searching a report for a word finds only resources.
var tallyNames = map[Word]string{WordUnknown: "unknown", WordIndet: "indeterminate", WordSkip: "skipped", WordGuard: "guarded"}

func tally(entries []Entry) string {
	counts := map[Word]int{}
	for _, e := range entries {
		counts[e.Word]++
	}
	text := fmt.Sprintf("total=%d", len(entries))
	for _, w := range Words {
		if counts[w] > 0 {
			text += fmt.Sprintf(" %s=%d", cmp.Or(tallyNames[w], strings.ToLower(string(w))), counts[w])
		}
	}
	return text
}

// FactsLine describes the host, if the execution reached it.
func (e *Execution) FactsLine() string {
	f := e.Facts
	if f == (stream.Facts{}) {
		return ""
	}
	return fmt.Sprintf("hostname=%s os=%s family=%s version=%s arch=%s", f.Hostname, f.OSName, f.OSFamily, f.OSVersion, f.Arch)
}

// BackupLines describes the backup step, if the execution reached it.
func (e *Execution) BackupLines() []string {
	if e.Backup == nil {
		return nil
	}
	return each(e.Backup.Entries, func(entry stream.BackupEntry) string {
		line := fmt.Sprintf("BACKUP %s [%s]", entry.Path, entry.Status)
		if entry.Destination != nil {
			line += " -> " + *entry.Destination
		}
		return line
	})
}
