package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/stream"
)

// namesWidth is the column at which a list of hosts is wrapped.
const namesWidth = 100

// Changes is the [report.Format] of --changes: only what is not ok or skipped,
// once for all the hosts that have the same findings, and a summary.
//
// Which hosts are alike is known only at the end, but an apply that is
// interrupted must leave what it did on the screen. So a single target's results
// are printed as they arrive, and a fleet's get a line each on standard error.
type Changes struct {
	Screen
	// Replay says that the run is over already, so nobody waits for those lines.
	Replay bool

	digest report.Digest
	// arrived holds what has been made ready since the last print.
	arrived *printer
	cursors map[*report.Execution]*cursor
}

func (c *Changes) printsSingleApply() bool {
	return c.Run.Mode == stream.ModeApply && c.Run.Ran() && !c.Run.Fleet()
}

func (c *Changes) announcesFleetApply() bool {
	return c.Run.Mode == stream.ModeApply && c.Run.Fleet() && c.Run.Parallel <= 1 && !c.Replay
}

// Take implements [report.Format].
func (c *Changes) Take(e *report.Execution) {
	c.digest.Take(e)
	c.prepare(e)
	delete(c.cursors, e)
}

// Follow prints what a record that the run has just added has made ready.
func (c *Changes) Follow(line stream.Line) error {
	if e := c.Run.Find(line.Execution); e != nil && e.Outcome == nil {
		c.prepare(e)
	}
	return c.follow(line, c.arrived != nil && c.arrived.Len() > 0, c.print)
}

// prepare words an apply's new entries.
func (c *Changes) prepare(e *report.Execution) {
	single := c.printsSingleApply()
	if !single && !c.announcesFleetApply() || len(e.Entries) == 0 {
		return
	}
	if c.cursors == nil {
		c.cursors, c.arrived = map[*report.Execution]*cursor{}, c.Err.printer()
		if single {
			c.arrived = c.Out.printer()
			c.arrived.title(c.Run)
		}
	}
	at := c.cursors[e]
	if at == nil {
		at = new(cursor)
		c.cursors[e] = at
	}
	// Entries that were blocked wait for the next that was not, to be folded together.
	if e.Outcome == nil && e.Entries[len(e.Entries)-1].Word == report.WordBlocked {
		return
	}
	fresh := report.FoldBlocked(slices.DeleteFunc(slices.Clone(e.Entries[at.entries:]), report.Entry.Quiet))
	at.entries = len(e.Entries)
	if single {
		c.arrived.entries(fresh, &at.section)
		return
	}
	for _, entry := range fresh {
		c.arrived.text("[%s] ", report.Name(e.Target.Execution))
		if entry.Section != report.Resources {
			c.arrived.text("%s: ", entry.Section)
		}
		c.arrived.headline(entry)
	}
}

func (c *Changes) print() error {
	switch {
	case c.arrived == nil:
	case c.printsSingleApply():
		return c.arrived.send(c.Out)
	default:
		c.Err.complain(c.arrived)
	}
	return nil
}

// Finish implements [report.Format].
func (c *Changes) Finish() error {
	defer c.warnOfRepeats()
	if !c.Run.Ran() {
		return c.validated()
	}
	if err := c.print(); err != nil {
		return err
	}
	return c.writeDigest(&c.digest, c.arrived != nil && c.printsSingleApply())
}

// WriteChanges prints the report of --changes for a closed run whose executions d has taken.
func (s *Screen) WriteChanges(d *report.Digest) error { return s.writeDigest(d, false) }

// writeDigest leaves out the title and the entries if they have been printed.
func (s *Screen) writeDigest(d *report.Digest, printed bool) error {
	r, p := s.Run, s.Out.printer()
	if !r.Fleet() && r.Executions[0].Outcome.Error != nil && r.Executions[0].Counts.Total() == 0 && !printed {
		return nil
	}
	if !printed {
		p.title(r)
	}
	groups := d.Groups(r)
	for _, g := range groups {
		if err := s.writeGroup(p, d, g, printed); err != nil {
			return err
		}
	}
	unchecked, err := d.NotAuditable(r)
	if err != nil {
		return err
	}
	if r.Fleet() && len(groups) > 0 {
		p.blank()
	}
	p.entries(unchecked, new(report.Section))
	summary := r.Summarize()
	if r.Fleet() {
		p.line("hosts: %s", hostCounts(r, summary))
	}
	p.line("summary: %s", summary.Counts.Summary(r.Mode))
	p.status(summary.Status, fmt.Sprintf(" (exit %d)", r.Code()))
	p.lines("note: ", r.Remarks)
	return p.send(s.Out)
}

func (s *Screen) writeGroup(p *printer, d *report.Digest, g report.Group, printed bool) error {
	first := g[0]
	if s.Run.Fleet() {
		p.blank()
		p.groupHeader(s.Run, g)
	}
	if !printed {
		entries, err := d.Findings(g)
		if err != nil {
			return err
		}
		p.entries(entries, new(report.Section))
	}
	p.lines("", first.Remarks())
	if err := p.send(s.Out); err != nil {
		return err
	}
	if s.Run.Fleet() {
		for _, e := range g {
			s.Err.executionError(e)
		}
	}
	return nil
}

func (p *printer) groupHeader(r *report.Run, g report.Group) {
	names, verdict := g.Hosts(), g[0].Verdict.Label(r.Mode)
	if line := fmt.Sprintf("== %s @ %s: %s ==", g[0].Target.Recipe, strings.Join(names, ", "), verdict); len(line) <= namesWidth || len(g) == 1 {
		p.line("%s", line)
		return
	}
	p.line("== %s @ %d hosts: %s ==", g[0].Target.Recipe, len(g), verdict)
	p.wrapped(names)
}

// wrapped lists names on as many lines as they need.
func (p *printer) wrapped(names []string) {
	line := names[0]
	for _, name := range names[1:] {
		if len(line)+len(", ")+len(name) >= namesWidth {
			p.line("%s,", line)
			line = name
		} else {
			line += ", " + name
		}
	}
	p.line("%s", line)
}

func hostCounts(r *report.Run, s report.Summary) string {
	line := fmt.Sprintf("%d total", len(s.Hosts))
	for v := range report.Verdicts {
		if n := s.ByVerdict[v]; n > 0 {
			line += fmt.Sprintf(", %d %s", n, v.Label(r.Mode))
		}
	}
	return line
}
