// Package html owns the HTML report: one file that loads nothing. Its top, which
// answers how the run went, is plain HTML. A script draws the hosts from data,
// a screenful at a time, so that a page of thousands opens at once.
package html

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/output/terminal"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed script/data.js
	dataScript string
	//go:embed script/details.js
	detailsScript string
	//go:embed script/grid.js
	gridScript string
)

// maxFallback bounds the text that stands in for the grid where no script runs.
const maxFallback = 256 << 10

// Page is the [report.Format] that writes the page at the end.
type Page struct {
	run    *report.Run
	out    io.Writer
	digest report.Digest
}

// New returns the Page of a run that has not yet been read.
func New(run *report.Run, out io.Writer) *Page {
	run.Context = true
	return &Page{run: run, out: out, digest: report.Digest{KeepAll: true}}
}

// Take implements [report.Format].
func (p *Page) Take(e *report.Execution) { p.digest.Take(e) }

// Finish implements [report.Format]. It writes nothing if an error came before any host stage.
func (p *Page) Finish() error {
	if !p.run.Ran() {
		if len(p.run.Errors) > 0 {
			return nil
		}
		return errors.New("validate has no HTML report: use --format text or json")
	}
	page, err := template.New("page").Funcs(template.FuncMap{"text": text.Escape, "clauses": clauses}).Parse(layout)
	if err != nil {
		return err
	}
	out, v := bufio.NewWriterSize(p.out, 64<<10), p.view()
	if err = page.Execute(out, v); err == nil {
		// The data can be far larger than memory should be, so it does not go through the template.
		err = writeData(out, p.run, v.Summary, &p.digest)
		out.WriteString("<script>" + script() + "</script>\n</body>\n</html>\n")
	}
	if err == nil {
		err = out.Flush()
	}
	if err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}

// clauses cuts a headline where a line may break, so that no number is parted from its word.
func clauses(headline string) []string { return strings.SplitAfter(headline, ", ") }

func script() string { return "\"use strict\";\n" + dataScript + detailsScript + gridScript }

// view is what the layout shows.
type view struct {
	report.Summary
	Command, RunID, Inventory string
	Started                   time.Time
	Code                      int
	Tone                      string
	Errors, Warnings, Remarks []string
	Tiles                     []tile
	Totals                    []total
	// Fallback is the report of --changes.
	Fallback string

	Policy string
	Style  template.CSS
}

func (p *Page) view() *view {
	r := p.run
	v := &view{
		Summary: r.Summarize(), Command: r.Command(), Code: r.Code(), Remarks: r.Remarks, Fallback: p.fallback(), Style: template.CSS(style),
		// Should escaping ever fail, the browser still runs and fetches nothing else.
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src '%s'; script-src '%s'", digest(style), digest(script())),
	}
	v.RunID, v.Started = identify(r)
	if r.Invocation != nil {
		v.Inventory = r.Invocation.Inventory
	}
	for _, e := range r.Errors {
		v.Errors = append(v.Errors, report.Message(e.Failure))
	}
	for _, w := range r.SortedWarnings() {
		v.Warnings = append(v.Warnings, w.Text(r))
	}
	v.Tiles, v.Totals, v.Tone = tiles(r.Mode, v.ByVerdict), totals(v.Counts), worstTone(v.ByVerdict)
	if len(v.Errors) > 0 {
		v.Tone = toneBad
	}
	return v
}

var timeInRunID = regexp.MustCompile(`^(\d{8}T\d{6}Z)-[0-9a-f]{8}`)

// identify says which run this is, and when it began. The first release's streams tell both only in their targets' run ids.
func identify(r *report.Run) (id string, started time.Time) {
	if r.ID != "" || !r.Started.IsZero() || len(r.Executions) == 0 {
		return r.ID, r.Started.UTC()
	}
	id = r.Executions[0].Target.RunID
	if minted := timeInRunID.FindStringSubmatch(id); minted != nil {
		id = minted[0]
		started, _ = time.Parse("20060102T150405Z", minted[1])
	}
	return id, started
}

func (p *Page) fallback() string {
	var start limited
	out := terminal.Output{Writer: &start}
	if err := (&terminal.Screen{Run: p.run, Out: out, Err: out}).WriteChanges(&p.digest); err != nil {
		return strings.ToValidUTF8(start.String(), "") + "\n... The rest needs JavaScript.\n"
	}
	return start.String()
}

// limited takes the first maxFallback bytes, and then fails.
type limited struct{ strings.Builder }

func (l *limited) Write(data []byte) (int, error) {
	n, _ := l.Builder.Write(data[:min(len(data), maxFallback-l.Len())])
	if n < len(data) {
		return n, io.ErrShortWrite
	}
	return n, nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
