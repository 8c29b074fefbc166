package html

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// details is what the script shows on a click.
type details struct {
	// Texts holds each distinct entry once, since most hosts say the same. The first is empty.
	Texts []string      `json:"texts"`
	Hosts []hostDetails `json:"hosts"`

	index map[string]int
}

type hostDetails struct {
	Name string `json:"name"`
	// About is all that is said of the host apart from its resources.
	About string `json:"about"`
	// Cells has an index into Texts for each column, and Times its milliseconds.
	Cells []int   `json:"cells"`
	Times []int64 `json:"times"`
}

// add returns the index of the host.
func (d *details) add(h *host, cells []report.Entry) int {
	if d.index == nil {
		d.Texts, d.index = []string{""}, map[string]int{"": 0}
	}
	added := hostDetails{Name: text.Escape(h.Target.Host), About: join(h.about())}
	for _, cell := range cells {
		text := join(entryLines(cell))
		if _, known := d.index[text]; !known {
			d.index[text], d.Texts = len(d.Texts), append(d.Texts, text)
		}
		added.Cells, added.Times = append(added.Cells, d.index[text]), append(added.Times, cell.DurationMS)
	}
	d.Hosts = append(d.Hosts, added)
	return len(d.Hosts) - 1
}

func (h *host) about() []string {
	status := h.Address() + ": " + string(h.Outcome.Status)
	if h.Outcome.DurationMS > 0 {
		status += " in " + duration(h.Outcome.DurationMS)
	}
	lines := []string{status}
	for _, line := range []string{h.instead(), h.FactsLine()} {
		if line != "" {
			lines = append(lines, line)
		}
	}
	lines = append(lines, h.BackupLines()...)
	for _, section := range h.Sections(true) {
		lines = append(lines, section.Title+":")
		for _, entry := range section.Entries {
			for _, line := range entryLines(entry) {
				lines = append(lines, "  "+line)
			}
		}
	}
	return lines
}

func entryLines(e report.Entry) []string {
	return append([]string{strings.TrimSpace(string(e.Word) + "  " + e.Label + " " + e.Remark)}, e.Lines...)
}

func join(lines []string) string {
	for i, line := range lines {
		lines[i] = text.Escape(line)
	}
	return strings.Join(lines, "\n")
}
