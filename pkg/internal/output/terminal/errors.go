package terminal

import (
	"bufio"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

const (
	// maxSource is how much of a file is searched for a line to quote.
	maxSource = 32 << 20
	// quoteMargin is how many characters of a long line are shown on each side of the caret.
	quoteMargin = 80
)

// Errors prints every error of a closed run on its own line, and every problem with its source.
func (o Output) Errors(r *report.Run) {
	sources := map[string][]string{}
	p := o.printer()
	for _, e := range r.Errors {
		if len(e.Problems) == 0 {
			p.failure(report.Message(e.Failure))
		}
		for _, problem := range e.Problems {
			at := diag.Position{File: problem.File, Line: problem.Line, Column: problem.Column}
			p.failure((&diag.Problem{At: at, Message: problem.Message}).Error())
			if !problem.Quotable {
				continue
			}
			if _, read := sources[at.File]; !read {
				sources[at.File] = readLines(at.File)
			}
			if lines := sources[at.File]; at.Line > 0 && at.Line <= len(lines) {
				p.quote(lines[at.Line-1], at)
			}
		}
	}
	if own := r.TargetFailure(); own != nil {
		p.failure(report.Message(*own))
	}
	o.complain(p)
}

// BriefErrors prints what goes with a document: a line for each of a fleet's
// executions that has an error, and at most one for everything else.
func (o Output) BriefErrors(r *report.Run) {
	if r.Ran() && r.Fleet() {
		for _, e := range r.Executions {
			o.executionError(e)
		}
	}
	if failure := r.Failure(); failure.Message != "" {
		p := o.printer()
		p.failure(failure.Message)
		o.complain(p)
	}
}

func (o Output) executionError(e *report.Execution) {
	if failure := e.Outcome.Error; failure != nil {
		p := o.printer()
		p.failure("[" + report.Name(e.Target.Execution) + "] " + report.Message(*failure))
		o.complain(p)
	}
}

// complain drops a failure to write: there is nowhere left to tell of it, and the exit code stands.
func (o Output) complain(p *printer) { _ = p.send(o) }

func (p *printer) failure(text string) {
	p.paint(red, "sinter: "+text)
	p.blank()
}

// readLines returns what it can. A stream may be rendered far from its files, and the problem stands without its quote.
func readLines(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	var lines []string
	scanner := bufio.NewScanner(text.Decode(io.LimitReader(file, maxSource)))
	scanner.Buffer(nil, maxSource)
	for scanner.Scan() {
		lines = append(lines, scanner.Text())
	}
	return lines
}

func (p *printer) quote(line string, at diag.Position) {
	runes := []rune(line)
	caret := min(max(at.Column-1, 0), len(runes))
	before, after := string(runes[:caret]), string(runes[caret:])
	if caret > quoteMargin {
		before = "..." + string(runes[caret-quoteMargin:caret])
	}
	if len(runes)-caret > quoteMargin {
		after = string(runes[caret:caret+quoteMargin]) + "..."
	}
	number := strconv.Itoa(at.Line)
	p.line("  %s | %s%s", number, before, after)
	if at.Column > 0 {
		p.line("  %*s | %s^", len(number), "", blankOut(text.Escape(before)))
	}
}

// blankOut returns white space that is as wide on a terminal as text is.
func blankOut(text string) string {
	var blank strings.Builder
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case r == '\t':
			blank.WriteByte('\t')
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			blank.WriteString("  ")
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			blank.WriteByte(' ')
		}
	}
	return blank.String()
}
