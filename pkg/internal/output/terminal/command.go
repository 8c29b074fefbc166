package terminal

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/output/spool"
	"github.com/sinter/sinter/pkg/stream"
)

// Output that was too long to keep whole may have no end, so only this much of it is shown.
const floodLines, floodBytes = 100, 8 << 10

// Command is the [report.Format] of `sinter run`: each distinct output once, under the names of its hosts.
type Command struct {
	Screen
	answers  map[[sha256.Size]byte]*answer
	answerOf map[*report.Execution]*answer
	texts    spool.Spool
}

// answer is one way in which the command went.
type answer struct {
	verdict report.Verdict
	ending  string
	text    spool.Span
	// group is filled in at the end, in the order of the hosts.
	group report.Group
}

// Follow shows progress and warnings while the command runs.
func (c *Command) Follow(line stream.Line) error {
	return c.follow(line, false, func() error { return nil })
}

// Take implements [report.Format].
func (c *Command) Take(e *report.Execution) {
	if c.answers == nil {
		c.answers, c.answerOf = map[[sha256.Size]byte]*answer{}, map[*report.Execution]*answer{}
	}
	var output stream.Output
	if e.Output != nil {
		output = *e.Output
	}
	ending := e.Verdict.Label(stream.ModeRun)
	if output.ExitCode != nil {
		ending = fmt.Sprint("exit ", *output.ExitCode)
	} else if e.Outcome.Reason != "" {
		ending = e.Outcome.Reason
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%d %q %#v %#v", e.Verdict, ending, output.Stdout, output.Stderr))
	if c.answers[key] == nil {
		p := c.Out.printer()
		p.printed("", output.Stdout)
		p.printed("stderr: ", output.Stderr)
		c.answers[key] = &answer{verdict: e.Verdict, ending: ending, text: c.texts.Put(p.Bytes())}
	}
	c.answerOf[e] = c.answers[key]
}

func (p *printer) printed(prefix string, output stream.Printed) {
	text := output.Text
	if data, err := base64.StdEncoding.DecodeString(output.Base64); err == nil && len(data) > 0 {
		text = string(data)
	}
	size := fmt.Sprintf("%d bytes", len(text))
	if output.Truncated {
		size = "more than " + size
	}
	if strings.Contains(text, "\x00") {
		p.line("%s[%s of binary data: see --format json]", prefix, size)
		return
	}
	lines := slices.Collect(strings.Lines(text))
	if output.Truncated {
		lines = slices.Collect(strings.Lines(text[:min(len(text), floodBytes)]))
		lines = lines[:min(len(lines), floodLines)]
	}
	for _, line := range lines {
		if strings.HasPrefix(line, "== ") {
			line = " " + line // or one host could pass its output off as another's
		}
		p.line("%s%s", prefix, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	if output.Truncated {
		p.line("%s[cut here: it printed %s, and --format json has that many]", prefix, size)
	}
}

// Finish implements [report.Format]. What went worst comes last, where it stays on the screen.
func (c *Command) Finish() error {
	r := c.Run
	if !r.Ran() || r.TargetFailure() != nil {
		return nil
	}
	var answers []*answer
	for _, e := range r.Executions {
		a := c.answerOf[e]
		if a.group = append(a.group, e); len(a.group) == 1 {
			answers = append(answers, a)
		}
	}
	slices.SortStableFunc(answers, func(a, b *answer) int { return int(b.verdict - a.verdict) })
	for _, a := range answers {
		if err := c.write(a); err != nil {
			return err
		}
	}
	p := c.Out.printer()
	if r.Fleet() {
		p.line("hosts: %s", hostCounts(r, r.Summarize()))
	}
	p.lines("note: ", r.Remarks)
	return p.send(c.Out)
}

func (c *Command) write(a *answer) error {
	text, err := c.texts.Get(a.text)
	if err != nil {
		return err
	}
	p, names, tone := c.Out.printer(), a.group.Hosts(), red
	if a.verdict == report.OK {
		tone = green
	}
	listed := strings.Join(names, ", ")
	tooLong := len(listed) > namesWidth && len(names) > 1
	if tooLong {
		listed = report.Plural(len(names), "host")
	}
	p.text("== %s: ", listed)
	p.paint(tone, a.ending)
	p.line(" ==")
	if tooLong {
		p.wrapped(names)
		p.blank()
	}
	p.Write(text)
	if !c.Run.Fleet() {
		return p.send(c.Out)
	}
	p.blank()
	err = p.send(c.Out)
	for _, e := range a.group {
		c.Err.executionError(e)
	}
	return err
}
