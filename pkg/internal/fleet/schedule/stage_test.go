package schedule

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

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
	code, err := runOn(t.Context(), strings.NewReader(in), &out, o)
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
		code, out := run(t, c.in, Options{Mode: stream.ModeApply, complaints: &said})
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
	if code != 0 || !strings.HasPrefix(applied, request+`{"record":"run","mode":"apply","id":"run","started":"`) {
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
		if code, err := runOn(t.Context(), in, &closing{at: `"record":"` + kind}, applying); code != 6 || !errors.Is(err, io.ErrClosedPipe) {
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
