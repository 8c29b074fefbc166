package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sinter/sinter/e2e/harness"
)

// browser drives one tab of headless Chromium through its DevTools pipe.
type browser struct {
	t       *testing.T
	in      *os.File
	out     *bufio.Reader
	calls   int
	session string
	// requests and exceptions hold what the page fetched and threw.
	requests, exceptions []string
	loaded               bool
}

func openBrowser(t *testing.T, w *harness.Workspace, page string) *browser {
	t.Helper()
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe",
		"--user-data-dir=" + w.Path("profile"),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root with its sandbox
	}
	b := &browser{t: t}
	theirIn, in, err := os.Pipe()
	b.must(err)
	out, theirOut, err := os.Pipe()
	b.must(err)
	cmd := w.Command("chromium", args...)
	cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	b.must(cmd.Start())
	theirIn.Close()
	theirOut.Close()
	b.must(out.SetReadDeadline(time.Now().Add(3 * time.Minute)))
	b.in, b.out = in, bufio.NewReader(out)
	t.Cleanup(func() {
		// Chromium exits when its pipe closes.
		in.Close()
		_ = cmd.Wait()
		out.Close()
	})

	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", `{"url": "about:blank"}`, &tab)
	b.call("Target.attachToTarget", fmt.Sprintf(`{"targetId": %q, "flatten": true}`, tab.TargetID), &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Runtime", "Network"} {
		b.call(domain+".enable", `{}`, nil)
	}
	b.call("Emulation.setDeviceMetricsOverride", `{"width": 1400, "height": 640, "deviceScaleFactor": 1, "mobile": false}`, nil)
	b.loaded = false
	b.call("Page.navigate", fmt.Sprintf(`{"url": %q}`, &url.URL{Scheme: "file", Path: page}), nil)
	for !b.loaded {
		b.next()
	}
	return b
}

func (b *browser) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

type browserMessage struct {
	ID            int
	Method        string
	Result, Error json.RawMessage
	Params        struct{ Request struct{ URL string } }
}

func (b *browser) next() browserMessage {
	text, err := b.out.ReadString(0)
	b.must(err)
	var m browserMessage
	b.must(json.Unmarshal([]byte(strings.TrimSuffix(text, "\x00")), &m))
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Network.requestWillBeSent":
		b.requests = append(b.requests, m.Params.Request.URL)
	case "Runtime.exceptionThrown":
		b.exceptions = append(b.exceptions, text)
	}
	return m
}

func (b *browser) call(method, params string, result any) {
	b.t.Helper()
	b.calls++
	_, err := fmt.Fprintf(b.in, `{"id": %d, "sessionId": %q, "method": %q, "params": %s}`+"\x00", b.calls, b.session, method, params)
	b.must(err)
	m := b.next()
	for m.ID != b.calls {
		m = b.next()
	}
	if m.Error != nil {
		b.t.Fatalf("%s: %s", method, m.Error)
	}
	if result != nil {
		b.must(json.Unmarshal(m.Result, result))
	}
}

// eval returns the value of a JavaScript expression as text.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", fmt.Sprintf(`{"expression": %q}`, "String("+expression+")"), &reply)
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// visible returns the text of the elements that match and are shown, joined by "|".
func (b *browser) visible(selector string) string {
	b.t.Helper()
	return b.eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent).join("|")`, selector))
}

// click presses the mouse on an element, so it has no effect on one that is covered.
func (b *browser) click(selector string) {
	b.t.Helper()
	point := b.eval(fmt.Sprintf(`(e => { e.scrollIntoView({block: "nearest", inline: "center"}); const r = e.getBoundingClientRect();
		return '"x": ' + (r.x + r.width / 2) + ', "y": ' + (r.y + r.height / 2) })(document.querySelector(%q))`, selector))
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", fmt.Sprintf(`{"type": %q, "button": "left", "clickCount": 1, %s}`, event, point), nil)
	}
}

// fill types over what an input holds.
func (b *browser) fill(selector, text string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`(e => { e.focus(); e.select() })(document.querySelector(%q))`, selector))
	b.call("Input.insertText", fmt.Sprintf(`{"text": %q}`, text), nil)
}
