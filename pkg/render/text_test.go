package render

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/stream"
)

const factsLine = "target facts: hostname=web01 os=Debian family=debian version=12 arch=x86_64\n"

func everyStatus() records {
	with := func(r stream.Result, edit func(*stream.Result)) stream.Result {
		edit(&r)
		return r
	}
	passed := func(id string, why stream.Disposition) stream.Result {
		return with(result(web01, id, stream.NotRun, stream.ChangeNone), func(r *stream.Result) { r.Disposition = why })
	}
	return records{
		target(web01), applying, stream.Start{Execution: web01}, facts(web01),
		with(result(web01, "same", stream.Succeeded, stream.ChangeNone), func(r *stream.Result) { r.LoopIndex, r.Notes = new(0), []string{"static unit"} }),
		with(result(web01, "motd", stream.Succeeded, stream.ChangeChanged), func(r *stream.Result) {
			r.Diff = &stream.Diff{Type: stream.DiffText, Added: []string{"new"}, Unified: []string{"@@ -1 +1,2 @@", " kept", "+new"}}
		}),
		with(result(web01, "maybe", stream.Succeeded, stream.ChangePossible), func(r *stream.Result) {
			r.Diff = &stream.Diff{Type: stream.DiffSummary, Current: "mode 0600", Desired: "mode 0644"}
		}),
		with(result(web01, "later", stream.NotRun, stream.ChangePossible), func(r *stream.Result) { r.Unknown = true }),
		with(result(web01, "broken", stream.Failed, stream.ChangePossible), func(r *stream.Result) { r.Reason = new("exit 1\nok  forged\n") }),
		with(result(web01, "lost", stream.Indeterminate, stream.ChangePossible), func(r *stream.Result) { r.Unknown = true }),
		passed("off", stream.SkippedByCondition), passed("made", stream.GuardSatisfied), passed("after", stream.BlockedByFailFast),
		stream.Reload{
			Execution: web01, Phase: "handler", Trigger: "pending_input", Causes: []string{"motd"}, Consumer: new("bounce"),
			Effect: stream.Effect{Executed: stream.Succeeded, Change: stream.ChangeChanged, Verification: stream.VerificationVerified},
		},
		stream.HandlerResult{Execution: web01, ID: "bounce", Service: "nginx", Action: "restart", State: "Succeeded"},
		stream.Reverted{Result: with(result(web01, "broken", stream.NotRun, stream.ChangeNone), func(r *stream.Result) { r.Reason = new("not undone") })},
		stream.Outcome{Execution: web01, Status: stream.StatusApplyFailed, HandlersPending: []string{"reload"}},
	}
}

func TestApplyReportHasAWordForEveryStatus(t *testing.T) {
	renderAs(asText, whole(t, everyStatus()...)).want(t, rendered{code: 5, stdout: "== Sinter APPLY ==\n" + factsLine + `ok  same[0] [file] known/normal
    note: static unit
CHANGED  motd [file] known/normal
    + new
POSSIBLE  maybe [file] known/normal
    current: mode 0600
    desired: mode 0644
?  later [file] unknown/normal
FAILED  broken [file] known/normal
    reason: exit 1
      ok  forged
INDET  lost [file] unknown/normal
skip  off [file] known/skipped_by_condition
guard  made [file] known/guard_satisfied
blocked  after [file] known/blocked_by_fail_fast
manager reloads (systemd daemon-reload):
  CHANGED  daemon-reload [handler] trigger=pending_input causes=motd consumer=bounce
handlers:
  ok  bounce [restart nginx] Succeeded
reverted:
  not_run  broken [file] known/normal
      reason: not undone
pending handlers:
  reload
summary: total=9 ok=1 changed=1 possible=1 unknown=1 skipped=1 guarded=1 blocked=1 failed=1 indeterminate=1
status: apply_failed
`})
}

func TestVerboseShowsContextAndWhereVarsCameFrom(t *testing.T) {
	vars := stream.Vars{Execution: web01, Vars: []stream.Var{{Name: "port", Value: []byte("80"), From: "group:web"}}}
	got := renderAs(asVerbose, whole(t, slices.Insert(everyStatus(), 1, stream.Record(vars))...)).stdout
	for _, want := range []string{"vars:\n  port = 80 (from group:web)\n", "    @@ -1 +1,2 @@\n     kept\n    +new\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func drifted() records {
	finding := func(id string, status stream.Compliance, details ...stream.Difference) stream.Finding {
		return stream.Finding{Execution: web01, Subject: stream.Subject{ID: id, Type: "file"}, Status: status, Details: details}
	}
	return records{
		target(web01), auditing, finding("a", stream.Compliant),
		finding("b", stream.Drift, stream.Difference{Dimension: "content", Observed: "x", Desired: "y"}, stream.Difference{Dimension: "mode", Observed: "0600", Desired: "0644"}),
		finding("c", stream.NotAuditable), finding("d", stream.NotApplicable), outcome(web01, stream.StatusDrift),
	}
}

func TestAuditReportNeverShowsContent(t *testing.T) {
	renderAs(asText, whole(t, drifted()...)).want(t, rendered{code: 7, stdout: `== Sinter AUDIT ==
PASS  a [file]
DRIFT  b [file]
    content: observed=[redacted] desired=[redacted]
    mode: observed=0600 desired=0644
NOT_AUDITABLE  c [file]
NOT_APPLICABLE  d [file]
summary: total=4 compliant=1 drifted=1 not_auditable=1 not_applicable=1 errors=0
status: drift
`})
}

func TestFleetReportHasResolutionHeadersAndSummary(t *testing.T) {
	head, hosts := fleet(applying)
	renderAs(asText, whole(t, slices.Concat(head, slices.Concat(hosts...))...)).want(t, rendered{code: 3, stdout: `== target resolution ==
recipe site (site.yaml)
  db     SKIP   no matching target
  web01  MATCH  group:web
  web02  MATCH  group:web
  web03  MATCH  host:web03, group:web
  selected 3, excluded 1
executions: 3 (1 recipe(s), 4 host(s))

== site @ web01 (ops@web01.test:22) ==
== Sinter APPLY ==
` + factsLine + `BACKUP /etc/motd [backed_up] -> /b/r1/etc/motd
CHANGED  motd [file] known/normal
summary: total=1 changed=1
status: success

== site @ web02 (ops@web02.test:22) ==

== site @ web03 (ops@web03.test:22) ==
not_run: site @ web02 failed

== executions ==
site @ web01  success (exit 0)
site @ web02  error (exit 3)
site @ web03  not_run (site @ web02 failed)
summary: 1 exit 0, 1 non-zero, 1 not run
`, stderr: "sinter: [site @ web02] cannot connect: refused\n"})
}

func TestProblemsAreQuotedOnlyWhereThatIsSafe(t *testing.T) {
	t.Chdir(t.TempDir())
	source := "\ufeffa: 1\r\n\t名: [x\x1b, oops]\r\ntoken: s3cret\r\n" + strings.Repeat("x", 200) + "!"
	if err := os.WriteFile("r.yaml", []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	in := whole(t, stream.Error{Failure: stream.Failure{Class: stream.ClassSchema, Message: "5 problems"}, Problems: []stream.Problem{
		{File: "r.yaml", Line: 1, Column: 1, Message: "first", Quotable: true},
		{File: "r.yaml", Line: 2, Column: 10, Message: "second", Quotable: true},
		{File: "r.yaml", Line: 3, Column: 8, Message: "third"},
		{File: "r.yaml", Line: 4, Column: 201, Message: "fourth", Quotable: true},
		{File: "gone.yaml", Line: 1, Message: "fifth", Quotable: true},
	}})
	renderAs(asText, in).want(t, rendered{code: 2, stderr: "sinter: r.yaml:1:1: first\n  1 | a: 1\n    | ^\n" +
		"sinter: r.yaml:2:10: second\n  2 | \t名: [x\\x1b, oops]\n    | \t            ^\n" +
		"sinter: r.yaml:3:8: third\n" +
		"sinter: r.yaml:4:201: fourth\n  4 | ..." + strings.Repeat("x", 80) + "!\n    | " + strings.Repeat(" ", 83) + "^\n" +
		"sinter: gone.yaml:1: fifth\n"})
	renderAs(asJSON, in).want(t, rendered{code: 2, stderr: "sinter: 5 problems\n"})
}
