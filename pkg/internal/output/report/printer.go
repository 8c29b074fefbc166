package report

import (
	"bytes"
	"fmt"
	"io"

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

var colors = map[Word]color{
	WordOK: green, WordChanged: green, WordPass: green,
	WordPossible: yellow, WordDrift: yellow, WordBlocked: yellow, WordNotRun: yellow,
	WordFailed: red, WordError: red, WordIndet: red,

	Word(stream.StatusSuccess): green, Word(stream.StatusNoDrift): green, Word(stream.StatusDrift): yellow,
	Word(stream.StatusPlanError): red, Word(stream.StatusApplyFailed): red,
	Word(stream.StatusIndeterminate): red, Word(stream.StatusError): red,
}

// printer builds text. All that it is given is escaped, so only it can steer a terminal.
type printer struct {
	bytes.Buffer
	color bool
}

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

func (p *printer) word(w Word) { p.paint(colors[w], string(w)) }

func (p *printer) entry(indent string, e Entry) {
	p.WriteString(indent)
	if e.Word != "" {
		p.word(e.Word)
		p.WriteString("  ")
	}
	p.text("%s", e.Label)
	if e.Remark != "" {
		p.text(" %s", e.Remark)
	}
	p.blank()
	for _, line := range e.Lines {
		p.line("%s    %s", indent, line)
	}
}

// send writes what has been built, in one piece.
func (p *printer) send(to io.Writer) error {
	if _, err := p.WriteTo(to); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}
