package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
	"github.com/sinter/sinter/pkg/stream"
)

// One browser serves all the parts, since starting it is most of their cost.
func TestHTMLReportInABrowser(t *testing.T) {
	t.Parallel()
	harness.Need(t, "chromium")
	w := harness.New(t)
	w.Write("apply.ndjson", reportBadNight(t))
	w.Sh("sinter-render --format html <apply.ndjson >apply.html").Want(5)
	w.Write("plan.ndjson", htmlUnlikeHosts(t))
	w.Sh("sinter-render --format html <plan.ndjson >plan.html").Want(0)
	b := openBrowser(t, w)
	for _, part := range []struct {
		name, page string
		test       func(*browser)
	}{
		{"it opens on the answer", "apply.html", htmlOpensOnTheAnswer},
		{"the panel follows the filter", "apply.html", htmlPanelFollowsTheFilter},
		{"by keyboard alone", "apply.html", htmlByKeyboard},
		{"on a phone", "apply.html", htmlOnAPhone},
		{"in both colour schemes", "apply.html", htmlHasContrast},
		{"in print", "apply.html", htmlInPrint},
		{"without scripts", "apply.html", htmlWithoutScripts},
		{"with more rows than a screen", "plan.html", htmlWithManyRows},
	} {
		t.Run(part.name, func(t *testing.T) {
			b.t = t
			b.resize(1400, 900)
			b.media("screen", "light")
			b.open(w.Path(part.page))
			part.test(b)
			if images := b.eval("document.images.length"); images != "0" || len(b.requests) != 1 || b.exceptions != nil {
				t.Errorf("the page has %s images, fetched %q and threw %q", images, b.requests, b.exceptions)
			}
		})
	}
}

func htmlOpensOnTheAnswer(b *browser) {
	b.shows("h1", "2 of 200 hosts failed, 1 unreachable, 7 not run, 20 changed")
	b.shows("#which dd", "14 Mar 2026, 02:05:07 UTC|20260314T020507Z-5f3a9c1e|hosts.yaml|5")
	b.shows(".tile", "2 failed|1 unreachable|7 not run|20 changed|170 ok")
	b.shows(".notice p", `site.yaml:12:3: the var "legacy_port" is never used`)
	b.shows(".choose", "1 failed|1 failed|1 unreachable|7 not run|19 changed|1 changed|170 ok")
	b.shows(".row.chosen .chip", "✕migrate|↩reverted app-config|…pending restart-app|+app-config")
	b.shows(".row.bad:not(.chosen) .chip.bad", "✕handler restart-app")
	b.shows(".row.bad > p", "cannot connect to web192.test:22: "+reportMarkup)
	b.shows("#panel h2", "web190 failed")
	b.shows("#panel .entry .word", "FAILED|reverted|pending handler|CHANGED|blocked")
	b.has("#panel .output", reportMarkup)
	b.has("#slowest", "migrate 591 ms")
	b.holds("the grid and the panel to lie side by side", `document.querySelector(".chosen").getBoundingClientRect().right < panel.getBoundingClientRect().left`)
	b.screenshot("desktop")

	b.click(".row.changed .host:nth-of-type(3)")
	b.shows("#panel h2, #panel .diff .good, [aria-current=true]", "web001|web001 changed|+workers = 8\n")
	b.has("#panel", "/etc/app/app.conf")
}

func htmlPanelFollowsTheFilter(b *browser) {
	b.fill("#filter", "WEB155")
	b.shows(".row .host, #panel h2", "web155|web155 ok")
	b.fill("#filter", "web191")
	b.shows("#panel h2, #panel .entry .word", "web191 failed|handler FAILED|CHANGED")

	// A path finds its resource, and the panel still has all that is not ok there.
	b.fill("#filter", "web005 data/part7.txt")
	b.shows(".chip.hit, #panel .hit .subject", "✓file7|/srv/data/part7.txt")
	b.shows("#panel .entry:not(.hit) > .line > code", "app-config|"+reportLongID+"0|"+reportLongID+"1|restart-app")
	b.screenshot("filter")

	b.fill("#filter", "no-such-thing")
	b.shows(".row, #panel, #showing", "Nothing matches the filter.")
	b.fill("#filter", "web")
	b.click(".tile.held")
	b.shows(".choose, #panel h2, #panel pre", "7 not run|7 hosts not run|reason: site @ web192 failed with exit 3")
	b.click(".tile.held")
	b.click("[data-word=blocked]")
	b.shows("#showing, #panel h2", "Filtered: 1 of 200 hosts|web190 failed")
}

func htmlByKeyboard(b *browser) {
	const focusShows = `(s => s.outlineStyle === "solid" && parseFloat(s.outlineWidth) >= 2)(getComputedStyle(document.activeElement))`
	var stops []string
	for range 10 {
		b.press("Tab")
		b.holds("a visible focus", focusShows)
		stops = append(stops, b.eval(`document.activeElement.id || document.activeElement.textContent`))
	}
	if got, want := strings.Join(stops, "|"), "2 failed|1 unreachable|7 not run|20 changed|170 ok|Warnings: 1|filter|1 failed|web190|panel"; got != want {
		b.t.Errorf("Tab goes to %q, want %q", got, want)
	}
	b.press("/")
	b.press("ArrowDown")
	b.press("ArrowDown")
	b.shows("#panel h2", "web191 failed")
	for range 3 {
		b.press("ArrowDown")
	}
	b.press("Tab")
	b.press("Enter")
	b.shows(":focus, #panel h2", "web000|web000 changed")
	b.holds("a visible focus", focusShows)
	b.screenshot("keyboard")
}

// htmlNothingCut holds if no text is clipped or lies outside the page's width.
const htmlNothingCut = `document.documentElement.scrollWidth <= document.documentElement.clientWidth &&
	[...document.querySelectorAll("body *")].every(e => !e.checkVisibility() || e.matches(".strip") ||
		e.scrollWidth <= e.clientWidth + 1 && e.getBoundingClientRect().right <= innerWidth)`

func htmlOnAPhone(b *browser) {
	b.resize(390, 844)
	b.holds("the worst host on the first screen", `document.querySelector(".row .chip.bad").getBoundingClientRect().bottom < innerHeight`)
	b.holds("nothing cut", htmlNothingCut)
	b.screenshot("phone")
	for _, row := range []string{".row.bad:has(> p)", ".row.changed:not(:has(~ .row.changed))"} {
		b.click(row + " .choose")
		b.holds("nothing cut", htmlNothingCut)
		b.holds("the choice on the screen, with the panel below it", `(r => r.top >= 0 && r.bottom <= innerHeight && r.bottom <= panel.getBoundingClientRect().top)
			(document.querySelector(".chosen").getBoundingClientRect())`)
	}
	b.shows(".chosen .chip", "+app-config|+"+reportLongID+"0|+"+reportLongID+"1|↻handler restart-app")
	b.screenshot("phone-long-ids")
	b.click(".chosen .choose")
	b.shows("#panel", "")
}

// htmlHasContrast holds all text to the 4.5:1 of WCAG 2, against the nearest background that is painted.
func htmlHasContrast(b *browser) {
	const faint = `(() => {
		const light = (color) => color.match(/[\d.]+/g).slice(0, 3).map(v => v / 255).map(v => v <= .04045 ? v / 12.92 : ((v + .055) / 1.055) ** 2.4)
			.reduce((sum, v, i) => sum + v * [.2126, .7152, .0722][i], .05);
		const behind = (e) => (c => c.endsWith(", 0)") ? behind(e.parentElement) : c)(getComputedStyle(e).backgroundColor);
		return [...document.querySelectorAll("body *")].filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.data?.trim())).filter(e => {
			const ratio = light(getComputedStyle(e).color) / light(behind(e));
			return Math.max(ratio, 1 / ratio) < 4.5;
		}).map(e => e.textContent).join("|");
	})()`
	backgrounds := map[string]bool{}
	for _, scheme := range []string{"light", "dark"} {
		b.media("screen", scheme)
		backgrounds[b.eval("getComputedStyle(document.body).backgroundColor")] = true
		if texts := b.eval(faint); texts != "" {
			b.t.Errorf("too faint in %s: %s", scheme, texts)
		}
	}
	if len(backgrounds) != 2 {
		b.t.Errorf("both schemes have the background %v", backgrounds)
	}
	b.screenshot("dark")
}

func htmlInPrint(b *browser) {
	b.resize(700, 1000)
	b.media("print", "dark")
	b.eval(`dispatchEvent(new Event("beforeprint"))`)
	b.shows("h2", "web190 failed|web191 failed|web192 unreachable|7 hosts not run|19 hosts changed|web005 changed|170 hosts ok")
	for _, detail := range []string{"long-the-end", "app.service did not start", "+workers = 8", reportLongID + "1", "web189", "file38"} {
		b.has("#printed", detail)
	}
	b.holds("nothing cut", htmlNothingCut)
	b.holds("dark ink", `getComputedStyle(document.body).color === "rgb(26, 31, 39)"`)
	b.savePDF("print")
}

func htmlWithoutScripts(b *browser) {
	page := b.eval("location.pathname")
	b.call("Emulation.setScriptExecutionDisabled", `{"value": true}`, nil)
	defer b.call("Emulation.setScriptExecutionDisabled", `{"value": false}`, nil)
	b.open(page)
	b.shows("#filter, .row", "")
	b.has("#fallback", "== site @ web190: failed ==")
	b.has("#fallback", reportMarkup)
}

// htmlUnlikeHosts is a plan of two recipes on 100 hosts, which would each change another resource.
// Only the first six have the same one, and only the first three of those the same diff.
func htmlUnlikeHosts(t *testing.T) string {
	s := newReportStream(stream.ModePlan)
	for _, recipe := range []string{"base", reportMarkup} {
		for h := range 100 {
			e := s.host(recipe, fmt.Sprint("web", h))
			r := reportResult(e, fmt.Sprint("conf", max(h, 5)), "file", "/etc/app.conf")
			r.Change, r.Diff = stream.ChangeChanged, &stream.Diff{Type: stream.DiffText, Added: []string{e.Host}}
			if h < 3 {
				r.Diff.Added[0] = "alike"
			}
			s.add(r, stream.Outcome{Execution: e, Status: stream.StatusSuccess})
		}
	}
	return s.text(t)
}

func htmlWithManyRows(b *browser) {
	b.shows("#panel h2, #panel h3", "6 hosts would change|base would change|"+reportMarkup+" would change")
	b.click("#panel .more")
	b.has("#panel .variant p, #panel .diff", "On web3|+ web3\n|On web4|+ web4\n|On web5|+ web5\n|On web0, web1, web2|+ alike\n|")
	b.screenshot("variants")
	b.shows("#grid > .more", "Show more (65 rows left)")
	b.click("#grid > .more")
	b.shows(".chosen .host, #panel .diff", "web35|+ web35\n|+ web35\n")
	b.holds("the panel on the screen", `(r => r.top >= 0 && r.bottom <= innerHeight)(panel.getBoundingClientRect())`)
	// A whole name chooses its host, though others start with it.
	b.fill("#filter", "web9")
	b.shows("#showing, #panel h2", "Filtered: 11 of 100 hosts|web9 would change")
	b.eval(`dispatchEvent(new Event("beforeprint"))`)
	b.holds("each filtered host on paper", `document.querySelectorAll("#printed h2").length === 11`)
}
