package terminal

import (
	"bytes"
	"fmt"
	"io"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/stream"
)

// Output is a place to print to.
type Output struct {
	io.Writer
	Color bool
}

type color string

const (
	green  color = "\x1b[32m"
	yellow color = "\x1b[33m"
	red    color = "\x1b[31m"
	reset  color = "\x1b[0m"
)

var colors = map[report.Word]color{
	report.WordOK: green, report.WordChanged: green, report.WordPass: green,
	report.WordPossible: yellow, report.WordDrift: yellow, report.WordBlocked: yellow, report.WordNotRun: yellow,
	report.WordFailed: red, report.WordError: red, report.WordIndet: red,

	report.Word(stream.StatusSuccess): green, report.Word(stream.StatusNoDrift): green, report.Word(stream.StatusDrift): yellow,
	report.Word(stream.StatusPlanError): red, report.Word(stream.StatusApplyFailed): red,
	report.Word(stream.StatusIndeterminate): red, report.Word(stream.StatusError): red,
}

// printer builds text. All that it is given is escaped, so only it can steer a terminal.
type printer struct {
	bytes.Buffer
	color bool
}

func (o Output) printer() *printer { return &printer{color: o.Color} }

func (p *printer) text(format string, args ...any) {
	p.WriteString(text.Escape(fmt.Sprintf(format, args...)))
}

func (p *printer) line(format string, args ...any) {
	p.text(format, args...)
	p.WriteByte('\n')
}

func (p *printer) blank() { p.WriteByte('\n') }

func (p *printer) paint(c color, s string) {
	if !p.color || c == "" {
		p.WriteString(text.Escape(s))
		return
	}
	p.WriteString(string(c) + text.Escape(s) + string(reset))
}

func (p *printer) word(w report.Word) { p.paint(colors[w], string(w)) }

func (p *printer) lines(prefix string, lines []string) {
	for _, line := range lines {
		p.line("%s%s", prefix, line)
	}
}

func (p *printer) status(s stream.Status, after string) {
	p.text("status: ")
	p.word(report.Word(s))
	p.line("%s", after)
}

// send writes what has been built, in one piece.
func (p *printer) send(to io.Writer) error {
	if _, err := p.WriteTo(to); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}
