package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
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

func openBrowser(t *testing.T, w *harness.Workspace) *browser {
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
	b.must(out.SetReadDeadline(time.Now().Add(10 * time.Minute)))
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
	return b
}

// open loads a file, and forgets what the last page fetched.
func (b *browser) open(page string) {
	b.loaded, b.requests = false, nil
	b.call("Page.navigate", fmt.Sprintf(`{"url": %q}`, &url.URL{Scheme: "file", Path: page}), nil)
	for !b.loaded {
		b.next()
	}
}

func (b *browser) resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride", fmt.Sprintf(`{"width": %d, "height": %d, "deviceScaleFactor": 1, "mobile": false}`, width, height), nil)
}

// media takes "screen" or "print", and "light" or "dark".
func (b *browser) media(medium, scheme string) {
	b.call("Emulation.setEmulatedMedia", fmt.Sprintf(`{"media": %q, "features": [{"name": "prefers-color-scheme", "value": %q}]}`, medium, scheme), nil)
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

// press types one key on whatever has the focus.
func (b *browser) press(key string) {
	b.t.Helper()
	code := map[string]int{"Tab": 9, "Enter": 13, "ArrowUp": 38, "ArrowDown": 40, "/": 191}[key]
	text := map[string]string{"Enter": "\r", "/": "/"}[key]
	for _, event := range []string{"keyDown", "keyUp"} {
		b.call("Input.dispatchKeyEvent", fmt.Sprintf(`{"type": %q, "key": %q, "windowsVirtualKeyCode": %d, "text": %q}`, event, key, code, text), nil)
	}
}

func (b *browser) shows(selector, want string) {
	b.t.Helper()
	if got := b.visible(selector); got != want {
		b.t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func (b *browser) has(selector, part string) {
	b.t.Helper()
	if got := b.visible(selector); !strings.Contains(got, part) {
		b.t.Errorf("%s shows %q, without %q", selector, got, part)
	}
}

func (b *browser) holds(wanted, expression string) {
	b.t.Helper()
	if b.eval(expression) != "true" {
		b.t.Errorf("want %s", wanted)
	}
}

func (b *browser) screenshot(name string) { b.keep("Page.captureScreenshot", name+".png") }

func (b *browser) savePDF(name string) { b.keep("Page.printToPDF", name+".pdf") }

// keep saves a picture for people to look at, if SINTER_TEST_PICTURES names a folder.
func (b *browser) keep(method, name string) {
	if dir := os.Getenv("SINTER_TEST_PICTURES"); dir != "" {
		var picture struct{ Data []byte }
		b.call(method, `{}`, &picture)
		b.must(os.WriteFile(filepath.Join(dir, name), picture.Data, 0o644))
	}
}
