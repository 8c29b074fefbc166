package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
	"github.com/sinter/sinter/pkg/stream"
)

const htmlMarkup = `</script><img src=x onerror="document.title='ran'">`

// htmlFleet is a plan of 100 resources on 200 hosts. Every tenth host would
// change file7, each in its own way, and web001 cannot be reached.
func htmlFleet(t *testing.T) string {
	records := []stream.Record{stream.Begin{Version: stream.Version}, stream.Invocation{Inventory: "hosts.yaml"}}
	ran := []stream.Record{stream.Run{Mode: stream.ModePlan}}
	for h := range 200 {
		e := stream.Execution{Recipe: htmlMarkup, Host: fmt.Sprintf("web%03d", h)}
		records = append(records, stream.Target{Execution: e})
		if h == 1 {
			ran = append(ran, stream.Outcome{Execution: e, Status: stream.StatusError, Error: &stream.Failure{Class: stream.ClassConnect, Message: htmlMarkup}})
			continue
		}
		for i := range 100 {
			r := stream.Result{
				Execution: e, Subject: stream.Subject{ID: fmt.Sprint("file", i), Type: "file"}, Disposition: stream.Normal,
				Effect: stream.Effect{Executed: stream.NotRun, Change: stream.ChangeNone}, DurationMS: int64(i),
			}
			if i == 7 && h%10 == 0 {
				r.Change, r.Diff = stream.ChangeChanged, &stream.Diff{Type: stream.DiffText, Added: []string{"name " + e.Host, htmlMarkup}}
			}
			ran = append(ran, r)
		}
		ran = append(ran, stream.Outcome{Execution: e, Status: stream.StatusSuccess, DurationMS: 1500})
	}
	var text strings.Builder
	w := stream.NewWriter(&text)
	for _, r := range append(append(records, ran...), stream.End{}) {
		if err := w.Write(r); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

func TestHTMLReportOfALargeFleetWorksInABrowser(t *testing.T) {
	t.Parallel()
	harness.Need(t, "chromium")
	w := harness.New(t)
	w.Write("plan.ndjson", htmlFleet(t))
	w.Sh("sinter-render --format html <plan.ndjson >plan.html").Want(3)
	b := openBrowser(t, w, w.Path("plan.html"))
	shows := func(selector, want string) {
		t.Helper()
		if got := b.visible(selector); got != want {
			t.Errorf("%s shows %q, want %q", selector, got, want)
		}
	}
	const changing, converged = "20 web000, web010, web020 and 17 more", "179 web002, web003, web004 and 176 more"

	shows("#totals button", "·19880 ok|+20 CHANGED")
	shows("tbody th", "1 web001|"+changing+"|"+converged)
	shows("h1 span, .instead", htmlMarkup+"|"+htmlMarkup)
	shows(".time", "|1.5s|1.5s")
	shows(".slowest span:first-child", "file99 99ms")
	shows("#panel", "")

	b.click(".cell.changed button")
	shows("#panel h2", "file7")
	shows("#panel pre:last-of-type .added", "+ name web190\n|+ "+htmlMarkup+"\n")
	b.click("tbody th button")
	shows("#panel h3", "web001")
	b.click("#close")
	shows("#panel", "")

	b.click("[data-word=CHANGED]")
	shows("tbody th, .resource, .cell", "file7|"+changing+"|+")
	b.click("[data-word=CHANGED]")
	b.click("button[data-status=error]")
	shows("tbody th", "1 web001")
	b.click("button[data-status=error]")
	b.fill("#filter", "WEB155 file42")
	shows("tbody th, .resource", "file42|"+converged)
	b.fill("#filter", "no-such-thing")
	shows("section, #nothing", "Nothing matches the filter.")

	if images := b.eval("document.images.length"); images != "0" || len(b.requests) != 1 || b.exceptions != nil {
		t.Errorf("the page has %s images, fetched %q and threw %q", images, b.requests, b.exceptions)
	}
	if position := b.eval("getComputedStyle(document.querySelector('thead th')).position"); position != "sticky" {
		t.Errorf("the style sheet is not in force: position is %q", position)
	}
}
