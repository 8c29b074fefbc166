package hoststage

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

const (
	begin = `{"record":"begin","version":1}` + "\n"
	end   = `{"record":"end"}` + "\n"
	local = `{"record":"target","recipe":"r","host":"localhost","run_id":"run"}` + "\n"
	plan  = `{"record":"run","mode":"plan"}` + "\n"
)

var applying = Options{Mode: stream.ModeApply}

// sandbox gives an apply on this machine a folder and a home of its own.
func sandbox(t *testing.T) string {
	t.Setenv("HOME", t.TempDir())
	return t.TempDir()
}

func file(dir, id, more string) string {
	return fmt.Sprintf(`{"record":"resource","recipe":"r","host":"localhost","id":%q,"type":"file","with":{"path":%q,"content":"x"}%s}`+"\n", id, filepath.Join(dir, id), more)
}

func outcome(status string) string {
	return `{"record":"outcome","recipe":"r","host":"localhost","status":"` + status + `"}` + "\n"
}

func run(t *testing.T, in string, o Options) (int, string) {
	t.Helper()
	var out strings.Builder
	code, err := Run(t.Context(), strings.NewReader(in), &out, o)
	if err != nil {
		t.Fatal(err)
	}
	return code, out.String()
}

// records fails the test unless text is a whole stream.
func records[R any, P interface {
	*R
	stream.Record
}](t *testing.T, text string) (found []R) {
	t.Helper()
	for in := stream.NewReader(strings.NewReader(text)); ; {
		var r R
		line, err := in.Next()
		if err == io.EOF {
			return found
		} else if err == nil && line.Kind == P(&r).Kind() {
			err = line.Decode(P(&r))
			found = append(found, r)
		}
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
	}
}

func wantUntouched(t *testing.T, dir string) {
	t.Helper()
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("the apply wrote %v", entries)
	}
}

func TestARefusedStreamChangesNothing(t *testing.T) {
	dir := sandbox(t)
	good := begin + local + file(dir, "a", "")
	for _, c := range []struct {
		in, want string
		code     int
	}{
		{"", "is empty", 2},
		{good, "stops before its end", 2},
		{begin + end, "no target record", 2},
		{good + end + end, "after the end", 2},
		{good + local + end, "second target", 2},
		{good + file(dir, "b", `,"depends_on":["gone"]`) + end, "gone", 2},
		{good + file(dir, "b", `,"notify":7`) + end, "line 4", 2},
		{begin + file(dir, "a", "") + end, "no target record before it", 2},
		{strings.ReplaceAll(good, "localhost", "web") + end, "means this machine", 2},
		{strings.Replace(good, `"run"`, `"../run"`, 1) + end, "run_id", 2},
		{good + `{"record":"error","kind":"plan","message":"not today"}` + "\n" + end, "not today", 4},
		{good + `{"record":"error","kind":"mine","message":"not today"}` + "\n", "not today", 2},
		{good + `{"record":"journal","version":1}` + "\n" + end, "is a journal", 2},
		{good + `{"record":"journal","version":2}` + "\n" + end, "version 2", 2},
		{good + `{"record":"run","mode":"audit"}` + "\n" + outcome("drift") + end, "audit, not a plan", 2},
		{good + plan + outcome("plan_error") + end, "did not succeed for r @ localhost", 4},
		{good + plan + end, "no outcome", 6},
		{good + plan + outcome("success"), "contacted no host", 6},
	} {
		var said strings.Builder
		code, out := run(t, c.in, Options{Mode: stream.ModeApply, Complaints: &said})
		refusals := records[stream.Error](t, out)
		if code != c.code || len(refusals) != 1 || !strings.Contains(refusals[0].Message, c.want) || records[stream.Run](t, out) != nil {
			t.Errorf("want exit %d and %q; got %d and\n%s", c.code, c.want, code, out)
		} else if said.String() != "sinter: "+refusals[0].Message+"\n" {
			t.Errorf("it printed %q", &said)
		}
	}
	wantUntouched(t, dir)
}

func TestAStreamCutAnywhereChangesNothing(t *testing.T) {
	dir := sandbox(t)
	whole := begin + local + file(dir, "a", "") + end
	for size := range len(whole) - 1 {
		if code, out := run(t, whole[:size], applying); code != 2 {
			t.Fatalf("cut at %d: exit %d\n%s", size, code, out)
		}
	}
	wantUntouched(t, dir)
}

func TestUnknownRecordsPassAndAPlansDoNot(t *testing.T) {
	dir := sandbox(t)
	request := begin + local + `{"record":"ticket","n": 1.50}` + "\n" + file(dir, "a", `,"owner_team":"web"`)
	_, planned := run(t, request+end, Options{Mode: stream.ModePlan})
	wantUntouched(t, dir)
	code, applied := run(t, planned, applying)
	if code != 0 || !strings.HasPrefix(applied, request+`{"record":"run","mode":"apply"}`) {
		t.Fatalf("exit %d\n%s", code, applied)
	}
	if len(records[stream.Result](t, applied)) != 1 || len(records[stream.Outcome](t, applied)) != 1 || strings.Contains(applied, `"plan"`) {
		t.Errorf("the plan shows through:\n%s", applied)
	}
	if content, _ := os.ReadFile(filepath.Join(dir, "a")); string(content) != "x" {
		t.Errorf("the file holds %q", content)
	}
}

// closing fails from the first write that holds a text.
type closing struct {
	at     string
	closed bool
}

func (c *closing) Write(p []byte) (int, error) {
	if c.closed = c.closed || bytes.Contains(p, []byte(c.at)); c.closed {
		return 0, io.ErrClosedPipe
	}
	return len(p), nil
}

func TestAClosedOutputStartsNoNewStep(t *testing.T) {
	dir := sandbox(t)
	command := `{"record":"resource","recipe":"r","host":"localhost","id":"first","type":"command","with":{"program":"/bin/sh","args":["-c",":"]}}` + "\n"
	for _, kind := range []string{"begin", "run", "start", "result"} {
		in := strings.NewReader(begin + local + command + file(dir, "a", "") + end)
		if code, err := Run(t.Context(), in, &closing{at: `"record":"` + kind}, applying); code != 6 || !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("closed at %s: exit %d, %v", kind, code, err)
		}
		wantUntouched(t, dir)
	}
}

func TestProgressDoesNotWaitForAReader(t *testing.T) {
	r, w := io.Pipe()
	defer r.Close()
	out := newOutput(w)
	defer out.close()
	for range 100 * maxQueued {
		if err := out.emit(stream.Progress{}); err != nil {
			t.Fatal(err)
		}
	}
}

// downHosts describes two recipes on three hosts that hang up on every login.
func downHosts(t *testing.T) string {
	var text [2]string
	for _, host := range []string{"a", "b", "c"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { listener.Close() })
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				conn.Close()
			}
		}()
		for i := range text {
			text[i] += fmt.Sprintf(`{"record":"target","recipe":"%d","host":%q,"run_id":"run","ssh":{"address":"127.0.0.1","port":%d,"user":"u","known_hosts":%q,"identity_agent":"none"}}`+"\n",
				i+1, host, listener.Addr().(*net.TCPAddr).Port, os.DevNull)
		}
	}
	return begin + text[0] + text[1] + end
}

func started(t *testing.T, out string) string {
	var names []string
	for _, s := range records[stream.Start](t, out) {
		names = append(names, s.Recipe+s.Host)
	}
	return strings.Join(names, " ")
}

func TestWhatIsStartedAfterAFailure(t *testing.T) {
	hosts := downHosts(t)
	for _, c := range []struct {
		Options
		want string
	}{
		{Options{Mode: stream.ModePlan}, "1a 1b 1c 2a 2b 2c"},
		{Options{Mode: stream.ModeAudit, Hosts: usage.Hosts{Parallel: 2}}, "1a 1b 1c 2a 2b 2c"},
		{applying, "1a"},
		{Options{Mode: stream.ModeApply, Changes: usage.Changes{MaxFailures: 1}}, "1a 1b"},
		{Options{Mode: stream.ModeApply, Changes: usage.Changes{MaxFailures: 9}}, "1a 1b 1c"},
	} {
		code, out := run(t, hosts, c.Options)
		outcomes := records[stream.Outcome](t, out)
		if got := started(t, out); code != 3 || got != c.want || len(outcomes) != 6 {
			t.Errorf("%+v: exit %d, started %s, %d outcomes", c, code, got, len(outcomes))
		}
		if slices.ContainsFunc(outcomes, func(o stream.Outcome) bool {
			return o.Status == stream.StatusNotRun && !strings.Contains(o.Reason, "1 @ ")
		}) {
			t.Errorf("a reason names no failed execution:\n%s", out)
		}
	}
}

func TestAJournalIsNeverOverwrittenAndRevertsTheLastRecipeFirst(t *testing.T) {
	hosts, options := downHosts(t), applying
	options.Journal = filepath.Join(t.TempDir(), "journal")
	run(t, hosts, options)
	journal, _ := os.ReadFile(options.Journal)
	if _, out := run(t, string(journal), Options{Mode: stream.ModeApply, Revert: true}); started(t, out) != "2a 2b 2c" {
		t.Errorf("the revert started %s", started(t, out))
	}
	code, out := run(t, hosts, options)
	if after, _ := os.ReadFile(options.Journal); code != 2 || started(t, out) != "" || !bytes.Equal(after, journal) {
		t.Errorf("exit %d\n%s", code, out)
	}
}

func TestARevertWithoutAJournalContactsNoHost(t *testing.T) {
	code, out := run(t, downHosts(t), Options{Mode: stream.ModeApply, Revert: true})
	if code != 0 || strings.Count(out, "nothing was reverted") != 6 {
		t.Errorf("exit %d\n%s", code, out)
	}
}
