// Package markdown owns the report for a pull request or a chat: the view of
// --changes in GitHub Flavored Markdown, short enough to be one comment.
package markdown

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/output/report"
)

const (
	// maxSize is below the 65,536 characters of a GitHub comment. It counts bytes, which are never fewer.
	maxSize = 60_000
	// closingSize is kept free for the count of what is left out.
	closingSize = 200
)

// shares are the most that one diff, message or list of hosts may take. The first
// with which the whole report fits is used, so that no one of them crowds out the rest.
var shares = []int{maxSize, 8000, 2000, 600}

// Markdown is the [report.Format] that writes the report at the end.
type Markdown struct {
	run    *report.Run
	out    io.Writer
	digest report.Digest
}

// New returns the Markdown of a run that has not yet been read.
func New(run *report.Run, out io.Writer) *Markdown {
	run.Context = true
	return &Markdown{run: run, out: out}
}

// Take implements [report.Format].
func (m *Markdown) Take(e *report.Execution) { m.digest.Take(e) }

// Finish implements [report.Format]. It writes nothing if an error came before any host stage.
func (m *Markdown) Finish() error {
	if !m.run.Ran() {
		if len(m.run.Errors) > 0 {
			return nil
		}
		return errors.New("validate has no Markdown report: use --format text or json")
	}
	summary, groups := m.run.Summarize(), m.digest.Groups(m.run)
	var p *page
	for _, share := range shares {
		p = &page{run: m.run, digest: &m.digest, summary: summary, share: share}
		if err := p.write(groups); err != nil {
			return err
		}
		if !p.full {
			break
		}
	}
	if _, err := io.WriteString(m.out, strings.TrimRight(p.String(), "\n")+"\n"); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}

// page is one try at fitting the report.
type page struct {
	strings.Builder
	run     *report.Run
	digest  *report.Digest
	summary report.Summary
	share   int
	// full says that a piece did not fit. Nothing is added after it.
	full bool
}

// add appends a piece whole or not at all, so that no fence or tag is left open.
func (p *page) add(piece string) bool {
	if p.full = p.full || p.Len()+len(piece) > maxSize-closingSize; !p.full {
		p.WriteString(piece)
	}
	return !p.full
}

func (p *page) write(groups []report.Group) error {
	r := p.run
	p.add(fmt.Sprintf("## Sinter %s of %s\n\n**%s** (exit %d)\n\n", r.Command(), code(p.cutLine(p.summary.Title)), p.summary.Headline, r.Code()))
	p.add(p.table())
	var errs, warnings []string
	for _, e := range r.Errors {
		errs = append(errs, "error: "+report.Message(e.Failure))
	}
	for _, w := range r.SortedWarnings() {
		warnings = append(warnings, "warning: "+w.Text(r))
	}
	p.add(block("", p.cut(r.Remarks)) + block("", p.cut(errs)) + block("", p.cut(warnings)))

	findings, hosts := 0, map[string]bool{}
	for _, g := range groups {
		left, err := p.group(g)
		if err != nil {
			return err
		}
		if findings += left; p.full {
			for _, name := range g.Hosts() {
				hosts[name] = true
			}
		}
	}
	unchecked, err := p.digest.NotAuditable(r)
	if len(unchecked) > 0 {
		p.add("### Not audited\n\n")
		findings += p.entries(unchecked)
	}
	if p.full {
		rest := report.Plural(findings, "more finding")
		if len(hosts) > 0 {
			rest += ", on " + report.Plural(len(hosts), "host")
		}
		p.WriteString("---\n\n**Left out for lack of room:** " + rest + ". `--format html` shows all.\n")
	}
	return err
}

// table counts each recipe's hosts by verdict, and the resources of all.
func (p *page) table() string {
	counts := map[string]*[report.Verdicts]int{}
	for _, recipe := range p.summary.Recipes {
		counts[recipe] = new([report.Verdicts]int)
	}
	var columns []report.Verdict
	for _, e := range p.run.Executions {
		counts[e.Target.Recipe][e.Verdict]++
		columns = append(columns, e.Verdict)
	}
	slices.Sort(columns)
	columns = slices.Compact(columns)

	var table strings.Builder
	table.WriteString("| Recipe | Hosts |")
	for _, v := range columns {
		table.WriteString(" " + v.Label(p.run.Mode) + " |")
	}
	table.WriteString("\n|:--|--:|" + strings.Repeat("--:|", len(columns)) + "\n")
	for _, recipe := range p.summary.Recipes {
		total, cells := 0, ""
		for _, v := range columns {
			total, cells = total+counts[recipe][v], cells+fmt.Sprintf(" %d |", counts[recipe][v])
		}
		fmt.Fprintf(&table, "| %s | %d |%s\n", codeInCell(p.cutLine(recipe)), total, cells)
	}
	return table.String() + "\nResources: " + code(p.summary.Counts.Summary(p.run.Mode)) + "\n\n"
}

// group returns how many of its findings did not fit.
func (p *page) group(g report.Group) (left int, err error) {
	if p.full {
		return max(1, len(p.digest.Of(g[0]).Findings)), nil
	}
	heading := "### " + report.Plural(len(g), "host") + " " + g[0].Verdict.Label(p.run.Mode)
	if len(p.summary.Recipes) > 1 {
		heading += " in " + code(p.cutLine(g[0].Target.Recipe))
	}
	remarks := g[0].Remarks()
	for _, e := range g {
		if e.Outcome.Error != nil {
			remarks = append(remarks, e.Target.Host+": "+report.Message(*e.Outcome.Error))
		}
	}
	if !p.add(heading + "\n\n" + p.names(g.Hosts()) + "\n\n" + block("", p.cut(remarks))) {
		return p.group(g)
	}
	entries, err := p.digest.Findings(g)
	return p.entries(failuresFirst(entries)), err
}

// failuresFirst keeps the changes that led up to a failure from pushing it off the page.
func failuresFirst(entries []report.Entry) []report.Entry {
	var failures, rest []report.Entry
	for _, e := range entries {
		if e.Word == report.WordFailed || e.Word == report.WordIndet || e.Word == report.WordError {
			failures = append(failures, e)
		} else {
			rest = append(rest, e)
		}
	}
	return append(failures, rest...)
}

// entries returns how many did not fit.
func (p *page) entries(entries []report.Entry) (left int) {
	for i, e := range entries {
		if !p.add(p.entry(e)) {
			return len(entries) - i
		}
	}
	return 0
}
