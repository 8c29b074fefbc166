package render

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

func (r rendered) says(t *testing.T, form usage.Output, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.stdout, text) {
			t.Errorf("%+v lacks %q:\n%s", form, text, r.stdout[:min(len(r.stdout), 2000)])
		}
	}
}

func TestEveryFormNamesTheSubjectTheCauseAndTheOutput(t *testing.T) {
	key := result(web01, "key", stream.Failed, stream.ChangeNone)
	key.Sensitive, key.Name, key.Reason = true, "/etc/app/key", new("s3cret")
	key.Explanation = stream.Explanation{Cause: "/etc/app does not exist", Output: "s3cret"}
	migrate := result(web01, "migrate", stream.Failed, stream.ChangePossible)
	migrate.Reason, migrate.Output = new("migrate exited with code 1: one\nno such table"), "one\nno such table"
	in := whole(t, target(web01), applying, key, migrate, outcome(web01, stream.StatusApplyFailed))
	for _, form := range everyForm {
		got := renderAs(form, in)
		if got.says(t, form, "/etc/app/key", "/etc/app does not exist", "no such table"); strings.Contains(got.stdout, "s3cret") {
			t.Errorf("%+v shows what is sensitive", form)
		}
	}
	renderAs(asText, in).says(t, asText, `FAILED  key [file] known/normal /etc/app/key
    reason: <redacted>
    cause: /etc/app does not exist
FAILED  migrate [file] known/normal
    reason: migrate exited with code 1
    output:
      one
      no such table
`)
	renderAs(asJSON, in).says(t, asJSON, `"subject": "/etc/app/key"`, `"reason": "<redacted>"`, `"cause": "/etc/app does not exist"`)
}

func TestAnAuditsDiffIsRedactedWhateverTheStreamSays(t *testing.T) {
	finding := func(id string, sensitive bool) stream.Finding {
		return stream.Finding{
			Execution: web01, Subject: stream.Subject{ID: id, Type: "file", Sensitive: sensitive}, Status: stream.Drift,
			Details: []stream.Difference{{Dimension: "content"}}, Diff: &stream.Diff{Type: stream.DiffText, Removed: []string{id + "-line"}},
		}
	}
	in := whole(t, target(web01), auditing, finding("public", false), finding("private", true), outcome(web01, stream.StatusDrift))
	for _, form := range everyForm {
		got := renderAs(form, in)
		if got.says(t, form, "public-line"); strings.Contains(got.stdout, "private-line") {
			t.Errorf("%+v shows what is sensitive", form)
		}
	}
}

func TestWarningsChangeNoExitCodeAndAreGivenOnce(t *testing.T) {
	unused := stream.Warning{Message: "x is unused", File: "site.yaml", Line: 3, Column: 1}
	validated := whole(t, unused, unused, stream.Validated{Recipe: "site"})
	renderAs(asText, validated).want(t, rendered{stdout: "ok: 0 resource(s), 0 handler(s), 0 var(s)\n", stderr: "warning: site.yaml:3:1: x is unused\n"})
	wantDocument(t, validated, 0, `{"command": "validate", "status": "ok", "resources": 0, "handlers": 0, "vars": 0,
		"warnings": [{"message": "x is unused", "file": "site.yaml", "line": 3, "column": 1}]}`)

	all := records{stream.Invocation{}, target(web01), target(web02), target(web03), unused, planning}
	for _, e := range []stream.Execution{web03, web01, web02} {
		all = append(all, stream.Warning{Execution: e, Message: "old\x1b"}, outcome(e, stream.StatusSuccess))
	}
	in := whole(t, all...)
	for form, want := range map[usage.Output]string{
		asText:     "warning: site.yaml:3:1: x is unused\nwarning: [site @ web03] old\\x1b\nwarning: [site @ web01, site @ web02] old\\x1b\n",
		asMarkdown: "warning: site.yaml:3:1: x is unused\nwarning: [site @ web01, site @ web02, site @ web03] old\\x1b\n",
		asJSON:     "",
	} {
		if got := renderAs(form, in); got.code != 0 || got.stderr != want {
			t.Errorf("%+v: exit %d, stderr %q", form, got.code, got.stderr)
		}
	}
	var doc struct{ Warnings []stream.Warning }
	if err := json.Unmarshal([]byte(renderAs(asJSON, in).stdout), &doc); err != nil || len(doc.Warnings) != 4 || doc.Warnings[1].Execution != web01 {
		t.Errorf("%+v, %v", doc, err)
	}
	single := whole(t, target(web01), auditing, stream.Warning{Execution: web01, Message: "old"}, outcome(web01, stream.StatusNoDrift))
	for _, form := range []usage.Output{asJSON, asMarkdown, asHTML} {
		renderAs(form, single).says(t, form, "old")
	}
}

func attempt(id, kind string) stream.Attempt {
	return stream.Attempt{Execution: web01, Subject: stream.Subject{ID: id, Type: kind}}
}

func TestWhatWasInFlightWhenTheStreamStoppedIsIndeterminate(t *testing.T) {
	done := result(web01, "done", stream.Succeeded, stream.ChangeChanged)
	const reason = "reason: it was in flight when the stream stopped: look at the host before you apply again\n"
	for want, last := range map[string]records{
		"INDET  a [file]\n    " + reason + "INDET  b [file]\n":   {attempt("a", "file"), attempt("a", "file"), attempt("b", "file")},
		"handlers:\n  INDET  done [handler]\n":                   {attempt("done", stream.AttemptHandler)},
		"daemon-reload):\n  INDET  daemon-reload [reload]\n":     {attempt("", stream.AttemptReload)},
		"reverted:\n  INDET  done [file]\n      " + reason + "s": {attempt("done", "file")},
	} {
		all := append(records{target(web01), applying, attempt("done", "file"), done}, last...)
		for _, form := range []usage.Output{asText, asChanges} {
			got := renderAs(form, cut(t, all...))
			if got.says(t, form, "CHANGED  done", want); got.code != 6 || strings.Count(got.stdout, "INDET") != strings.Count(want, "INDET") {
				t.Errorf("%+v", got)
			}
		}
		if got := renderAs(asJSON, cut(t, all...)); got.stdout != "" || !strings.Contains(got.stderr, "INDET, since they were in flight: ") {
			t.Errorf("%+v", got)
		}
	}
	in := cut(t, stream.Invocation{}, target(web01), applying, attempt("a", "file"))
	renderAs(asJSON, in).says(t, asJSON, `"in_flight": [`)
	renderAs(asMarkdown, in).says(t, asMarkdown, "**INDET** `a`")
	renderAs(asHTML, in).says(t, asHTML, `{"word":"INDET","label":"a"`)
}

func TestManyOpenExecutionsGiveTheSameReportsAsOneAtATime(t *testing.T) {
	var head records
	var hosts []records
	for h := range 100 {
		e := stream.Execution{Recipe: "site", Host: fmt.Sprint("web", h)}
		head = append(head, target(e))
		hosts = append(hosts, records{
			stream.Start{Execution: e}, facts(e), result(e, fmt.Sprint("r", h%7), stream.Succeeded, stream.ChangeChanged),
			stream.HandlerResult{Execution: e, ID: "h", State: "Succeeded"}, outcome(e, stream.StatusSuccess),
		})
	}
	head = append(head, applying)
	mixed := slices.Clone(head)
	for step := range hosts[0] {
		for _, host := range slices.Backward(hosts) {
			mixed = append(mixed, host[step])
		}
	}
	for _, form := range everyForm {
		renderAs(form, whole(t, mixed...)).want(t, renderAs(form, whole(t, slices.Concat(head, slices.Concat(hosts...))...)))
	}
}

func TestThePageDatesAStreamOfTheFirstRelease(t *testing.T) {
	old := target(web01)
	old.RunID = "20260102T030405Z-0a1b2c3d-01-site"
	renderAs(asHTML, whole(t, old, planning, outcome(web01, stream.StatusSuccess))).says(t, asHTML, "2 Jan 2026, 03:04:05 UTC", "<dd>20260102T030405Z-0a1b2c3d</dd>")
}
