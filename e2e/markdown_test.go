package e2e

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
	"github.com/sinter/sinter/pkg/stream"
)

var (
	markdownCode = regexp.MustCompile(`(?s)<code[^>]*>(.*?)</code>`)
	markdownTag  = regexp.MustCompile(`</?(\w+)[^>]*>`)
)

// markdownRendered returns the HTML that GitHub's own renderer makes of a stream's report. Raw HTML is let through, as it is there.
func markdownRendered(t *testing.T, text string, code int) string {
	harness.Need(t, "cmark-gfm")
	w := harness.New(t)
	w.Write("run.ndjson", text)
	w.Sh("sinter-render --format markdown <run.ndjson >report.md").Want(code)
	return w.Sh("cmark-gfm --unsafe -e table -e autolink -e strikethrough -e tasklist report.md").Want(0).Stdout
}

func TestMarkdownHasASummaryTableAndFoldedDiffs(t *testing.T) {
	t.Parallel()
	page := strings.ReplaceAll(markdownRendered(t, reportBadNight(t), 5), "\n", "")
	for _, want := range []string{
		`<th align="right">failed</th><th align="right">unreachable</th><th align="right">not run</th>`,
		`<td align="left"><code>site</code></td><td align="right">200</td><td align="right">2</td>`,
		`<h3>19 hosts changed</h3><p><code>web000</code>, <code>web001</code>`,
		`<details><summary><b>CHANGED</b> <code>app-config</code> · <code>template /etc/app/app.conf</code> (+1 -1)</summary><pre><code class="language-diff">@@ -1,3 +1,3 @@`,
		`<strong>handler FAILED</strong> <code>restart-app</code>`, `<strong>pending handler</strong>`, `<strong>reverted CHANGED</strong>`,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("no %s in\n%s", want, page)
		}
	}
}

func TestTextFromHostsStaysTextInMarkdown(t *testing.T) {
	t.Parallel()
	texts := []string{reportMarkup, "`@a`", " @a ", "``` @a", `@a\`, `@a\\|b`, "~~~ @a", "<!-- @a", "- [x] @a", "@a\n\n# @a\r\n```", "@a\x1b[2J"}
	s := newReportStream(stream.ModeApply)
	for _, text := range texts {
		e := s.host(text, text)
		folded := reportResult(e, text, text, text+".")
		folded.Change, folded.Diff = stream.ChangeChanged, &stream.Diff{Type: stream.DiffText, Unified: []string{text}}
		open := reportResult(e, text, text, text+".")
		open.Executed, open.Reason, open.Output = stream.Failed, &text, text
		s.add(stream.Warning{Message: text}, folded, open, stream.Outcome{
			Execution: e, Status: stream.StatusError, Error: &stream.Failure{Class: stream.ClassApply, Message: text}, HandlersPending: []string{text},
		})
	}
	page := markdownRendered(t, s.text(t), 5)

	// Only outside code does GitHub look for mentions and issue numbers.
	outside := markdownCode.ReplaceAllString(page, "")
	if strings.ContainsAny(outside, "@#`|") || strings.Contains(page, "\x1b") {
		t.Errorf("text has left its code:\n%s", outside)
	}
	ours := strings.Fields("h2 h3 p strong b pre details summary table thead tbody tr th td")
	for _, tag := range markdownTag.FindAllStringSubmatch(outside, -1) {
		if !slices.Contains(ours, tag[1]) {
			t.Errorf("the page has %s", tag[0])
		}
	}
	whole := map[string]int{}
	for _, code := range markdownCode.FindAllStringSubmatch(page, -1) {
		whole[html.UnescapeString(code[1])]++
	}
	for _, text := range texts {
		// It is a recipe in the table and in a heading, a host, two ids and a handler.
		if spelled := strings.NewReplacer("\n", `\n`, "\r", `\r`, "\x1b", `\x1b`).Replace(text); whole[spelled] != 6 {
			t.Errorf("%q is shown as it is %d times", text, whole[spelled])
		}
	}
}
