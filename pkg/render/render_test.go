package render

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/output/terminal"
	"github.com/sinter/sinter/pkg/stream"
)

func TestABrokenStreamNeverExitsZero(t *testing.T) {
	success := outcome(web01, stream.StatusSuccess)
	policy := stream.Error{Failure: stream.Failure{Class: "policy", Message: "not on Fridays"}}
	for name, c := range map[string]struct {
		in   string
		code int
		says string
	}{
		"empty":                 {"", 2, "the stream is empty"},
		"not JSON":              {"hello\n", 2, "not a record"},
		"cut before run":        {cut(t, target(web01)), 2, "stops before its end record"},
		"no host stage":         {whole(t, target(web01)), 2, "no host stage"},
		"no execution":          {whole(t, applying), 2, "no execution"},
		"refused":               {whole(t, target(web01), policy), 2, "not on Fridays"},
		"refused and cut":       {cut(t, target(web01), policy), 2, "not on Fridays"},
		"run dropped":           {whole(t, target(web01), success), 2, "before any run record"},
		"unknown mode":          {whole(t, target(web01), stream.Run{Mode: "dry"}), 2, "unknown mode"},
		"unreachable":           {whole(t, target(web01), applying, refused(web01)), 3, "cannot connect"},
		"cut after run":         {cut(t, target(web01), applying), 6, "stops before its end record"},
		"no end":                {cut(t, target(web01), applying, success), 6, "stops before its end record"},
		"no outcome":            {whole(t, target(web01), applying), 6, "no outcome"},
		"two outcomes":          {whole(t, target(web01), applying, success, success), 6, "after the outcome"},
		"two runs":              {whole(t, target(web01), planning, success, applying), 6, "second run"},
		"target dropped":        {whole(t, applying, success), 6, "no target record"},
		"status of other mode":  {whole(t, target(web01), auditing, success), 6, "which no audit can have"},
		"error without a cause": {whole(t, target(web01), applying, outcome(web01, stream.StatusError)), 6, `no "error" field`},
	} {
		t.Run(name, func(t *testing.T) {
			for _, form := range everyForm {
				r := renderAs(form, c.in)
				if r.code != c.code || !strings.Contains(r.stderr, c.says) || !strings.HasPrefix(r.stderr, "sinter: ") || strings.Count(r.stderr, "\n") != 1 {
					t.Errorf("%v: exit %d, stderr %q", form, r.code, r.stderr)
				}
				if form == asJSON && r.stdout != "" {
					t.Errorf("there is a document: %s", r.stdout)
				}
			}
		})
	}
}

func TestTextShowsWhatACutApplyDid(t *testing.T) {
	r := renderAs(asText, cut(t, target(web01), applying, result(web01, "motd", stream.Succeeded, stream.ChangeChanged)))
	if r.code != 6 || !strings.Contains(r.stdout, "CHANGED  motd") || !strings.HasSuffix(r.stdout, "status: error\n") {
		t.Errorf("%+v", r)
	}
}

func TestTheOrderInWhichHostsFinishChangesNoReport(t *testing.T) {
	head, hosts := fleet(applying)
	inOrder := whole(t, slices.Concat(head, slices.Concat(hosts...))...)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		mixed, hosts := fleet(stream.Run{Mode: stream.ModeApply, Parallel: 3})
		for len(hosts) > 0 {
			i := random.IntN(len(hosts))
			mixed, hosts[i] = append(mixed, hosts[i][0]), hosts[i][1:]
			hosts = slices.DeleteFunc(hosts, func(left records) bool { return len(left) == 0 })
		}
		for _, form := range everyForm {
			renderAs(form, whole(t, mixed...)).want(t, renderAs(form, inOrder))
		}
	}
}

func TestSensitiveSubjectsAreRedactedWhateverTheStreamSays(t *testing.T) {
	const leak = "s3cret"
	r := result(web01, "key", stream.Failed, stream.ChangeNone)
	r.Sensitive, r.Reason, r.Notes = true, new(leak), []string{leak}
	r.Diff = &stream.Diff{Type: stream.DiffText, Added: []string{leak}, Unified: []string{leak}}
	applied := whole(t, target(web01),
		stream.Vars{Execution: web01, Vars: []stream.Var{{Name: "token", Value: []byte(`"` + leak + `"`), Sensitive: true}}},
		stream.Handler{Execution: web01, ID: "h", Sensitive: true}, applying, r, stream.Reverted{Result: r},
		stream.Reload{Execution: web01, Effect: r.Effect, Sensitive: true},
		stream.HandlerResult{Execution: web01, ID: "h", Service: leak, State: "Failed", Reason: new(leak)},
		outcome(web01, stream.StatusApplyFailed))
	audited := whole(t, target(web01), auditing, stream.Finding{
		Execution: web01, Subject: r.Subject, Status: stream.Drift, Reason: new(leak), Notes: []string{leak},
		Details: []stream.Difference{{Dimension: "owner", Observed: leak, Desired: leak}},
	}, outcome(web01, stream.StatusDrift))
	for _, in := range []string{applied, audited} {
		for _, form := range everyForm {
			if got := renderAs(form, in); strings.Contains(got.stdout+got.stderr, leak) || !strings.Contains(got.stdout, "redacted") {
				t.Errorf("%v: %+v", form, got)
			}
		}
	}
}

func TestTextFromHostsCannotSteerATerminal(t *testing.T) {
	const odd = "a\x1b[2J\r\u009b\u202e\x7f"
	e := stream.Execution{Recipe: odd, Host: odd}
	r := result(e, odd, stream.Failed, stream.ChangeNone)
	r.Type, r.Reason, r.Diff = odd, new(odd), &stream.Diff{Type: stream.DiffText, Added: []string{odd}}
	in := whole(t, stream.Invocation{Inventory: odd}, stream.Selection{Recipe: odd, Path: odd, Hosts: []stream.HostMatch{{Name: odd, Reasons: []string{odd}}}},
		target(e), applying, facts(e), r,
		stream.Outcome{Execution: e, Status: stream.StatusError, Error: &stream.Failure{Class: stream.ClassApply, Message: odd}})
	for _, form := range everyForm {
		if got := renderAs(form, in); got.code != 5 || strings.ContainsAny(got.stdout+got.stderr, "\x1b\r\u009b\u202e\x7f") {
			t.Errorf("%v: %d %q %q", form, got.code, got.stdout, got.stderr)
		}
	}
}

func TestAReportThatCannotBeWrittenFailsTheRun(t *testing.T) {
	reader, closed := io.Pipe()
	reader.CloseWithError(os.ErrClosed)
	for _, form := range everyForm {
		var errs bytes.Buffer
		in := strings.NewReader(whole(t, target(web01), applying, outcome(web01, stream.StatusSuccess)))
		code := render(form, in, terminal.Output{Writer: closed}, terminal.Output{Writer: &errs}, nil)
		if code != 6 || errs.String() != "sinter: cannot write the report: file already closed\n" {
			t.Errorf("%v: exit %d, stderr %q", form, code, &errs)
		}
	}
}
