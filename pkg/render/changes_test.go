package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/stream"
)

// auditOf is an audit of 100 files and 20 commands on each host. Drift may alter any finding.
func auditOf(hosts int, drift func(host int, f *stream.Finding)) records {
	head, rest := records{stream.Invocation{Inventory: "hosts.yaml"}}, records{auditing}
	for h := range hosts {
		e := stream.Execution{Recipe: "site", Host: fmt.Sprintf("web%03d", h)}
		head = append(head, target(e))
		status := stream.StatusNoDrift
		for i := range 120 {
			f := stream.Finding{Execution: e, Subject: stream.Subject{ID: "conf", LoopIndex: &i, Type: "file", Name: fmt.Sprint("/etc/app/", i)}, Status: stream.Compliant}
			if i >= 100 {
				f.Subject, f.Status, f.Reason = stream.Subject{ID: fmt.Sprint("c", i-100), Type: "command"}, stream.NotAuditable, new("an audit runs no command")
			}
			if drift(h, &f); f.Details != nil {
				f.Status, status = stream.Drift, stream.StatusDrift
			}
			rest = append(rest, f)
		}
		rest = append(rest, outcome(e, status))
	}
	return append(head, rest...)
}

const notAudited = "NOT_AUDITABLE  c0, c1, c2, c3, c4, c5, c6, c7 and 12 more [on %d hosts]\n    reason: an audit runs no command\n"

func TestThreeDriftingHostsOf200FitOnOneScreen(t *testing.T) {
	in := whole(t, auditOf(200, func(host int, f *stream.Finding) {
		if (host == 17 || host == 102) && f.Name == "/etc/app/7" {
			f.Details = []stream.Difference{{Dimension: "mode", Observed: "0666", Desired: "0644"}}
		} else if host == 140 && f.Name == "/etc/app/7" {
			f.Details = []stream.Difference{{Dimension: "owner", Observed: "app", Desired: "root"}}
		}
	})...)
	renderAs(asChanges, in).want(t, rendered{code: 7, stdout: `== Sinter AUDIT ==

== site @ web017, web102: drifted ==
DRIFT  conf[7] [file] /etc/app/7
    mode: observed=0666 desired=0644

== site @ web140: drifted ==
DRIFT  conf[7] [file] /etc/app/7
    owner: observed=app desired=root

` + fmt.Sprintf(notAudited, 200) + `hosts: 200 total, 3 drifted, 197 ok
summary: total=24000 compliant=19997 drifted=3 not_auditable=4000 not_applicable=0 errors=0
status: drift (exit 7)
`})
}

func TestACleanAuditIsAFewLines(t *testing.T) {
	renderAs(asChanges, whole(t, auditOf(30, func(int, *stream.Finding) {})...)).want(t, rendered{stdout: "== Sinter AUDIT ==\n" + fmt.Sprintf(notAudited, 30) +
		"hosts: 30 total, 30 ok\nsummary: total=3600 compliant=3000 drifted=0 not_auditable=600 not_applicable=0 errors=0\nstatus: no_drift (exit 0)\n"})
}

func TestALargeGroupNamesEveryHostWithinTheWidth(t *testing.T) {
	got := renderAs(asChanges, whole(t, auditOf(30, func(_ int, f *stream.Finding) {
		if f.Name == "/etc/app/0" {
			f.Details = []stream.Difference{{Dimension: "state", Observed: "absent", Desired: "present"}}
		}
	})...)).stdout
	tooWide := slices.ContainsFunc(strings.Split(got, "\n"), func(line string) bool { return len(line) > 100 })
	if tooWide || strings.Count(got, "web0") != 30 || strings.Count(got, "DRIFT") != 1 || !strings.Contains(got, "== site @ 30 hosts: drifted ==\nweb000, ") {
		t.Error(got)
	}
}

func TestChangesKeepsAllThatIsNotOKOrSkipped(t *testing.T) {
	all := everyStatus()
	last := slices.IndexFunc(all, func(r stream.Record) bool { return r.Kind() == stream.KindReload })
	blocked := all[last-1].(stream.Result)
	blocked.ID = "last"
	renderAs(asChanges, whole(t, slices.Insert(all, last, stream.Record(blocked))...)).want(t, rendered{code: 5, stdout: `== Sinter APPLY ==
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
blocked  after, last
manager reloads (systemd daemon-reload):
  CHANGED  daemon-reload [handler] trigger=pending_input causes=motd consumer=bounce
handlers:
  ok  bounce [restart nginx] Succeeded
reverted:
  not_run  broken [file] known/normal
      reason: not undone
pending handlers:
  reload
summary: total=10 ok=1 changed=1 possible=1 unknown=1 skipped=1 guarded=1 blocked=2 failed=1 indeterminate=1
status: apply_failed (exit 5)
`})
}

func TestChangesPutsTheHostsThatNeedAttentionFirst(t *testing.T) {
	head, hosts := fleet(applying)
	renderAs(asChanges, whole(t, slices.Concat(head, slices.Concat(hosts...))...)).want(t, rendered{code: 3, stdout: `== Sinter APPLY ==

== site @ web02: unreachable ==

== site @ web03: not run ==
reason: site @ web02 failed

== site @ web01: changed ==
CHANGED  motd [file] known/normal

hosts: 3 total, 1 unreachable, 1 not run, 1 changed
summary: total=1 changed=1
status: error (exit 3)
`, stderr: "sinter: [site @ web02] cannot connect: refused\n"})
}

func TestMarkdownIsCutToFitACommentAndCountsTheRest(t *testing.T) {
	got := renderAs(asMarkdown, whole(t, auditOf(20, func(host int, f *stream.Finding) {
		if f.Type == "file" {
			f.Details = []stream.Difference{{Dimension: "content"}}
			f.Diff = &stream.Diff{Type: stream.DiffText, Added: []string{fmt.Sprint("é", host)}}
		}
	})...)).stdout
	shown := strings.Count(got, "<details>")
	rest := fmt.Sprintf("**Left out for lack of room:** %d more findings, on %d hosts.", 2000-shown+1, 20-shown/100)
	if len(got) > 60_000 || len(got) < 59_000 || shown != strings.Count(got, "</details>") || !strings.Contains(got, rest) {
		t.Errorf("%d bytes, without %q at the end:\n%s", len(got), rest, got[len(got)-400:])
	}
}

func TestOneLongDiffDoesNotCrowdTheOthersOutOfMarkdown(t *testing.T) {
	got := renderAs(asMarkdown, whole(t, auditOf(1, func(_ int, f *stream.Finding) {
		if f.Name == "/etc/app/0" {
			f.Diff = &stream.Diff{Type: stream.DiffText, Added: slices.Repeat([]string{"1234567"}, 20_000)}
		}
		if f.Name == "/etc/app/0" || f.Name == "/etc/app/99" {
			f.Details = []stream.Difference{{Dimension: "content"}}
		}
	})...)).stdout
	if !strings.Contains(got, "(+20000 -0)") || !strings.Contains(got, "... and 19200 more lines\n```") || !strings.Contains(got, "/etc/app/99") || strings.Contains(got, "Left out") {
		t.Error(got[len(got)-600:])
	}
}

func TestManyChangesDoNotPushAFailureOutOfMarkdown(t *testing.T) {
	e := stream.Execution{Recipe: "site", Host: "web01"}
	all := records{stream.Invocation{}, target(e), applying}
	for i := range 3000 {
		all = append(all, stream.Result{Execution: e, Subject: stream.Subject{ID: "conf", LoopIndex: &i, Type: "file"}, Effect: stream.Effect{Change: stream.ChangeChanged}})
	}
	all = append(all, stream.HandlerResult{Execution: e, ID: "bounce", State: "Failed"}, outcome(e, stream.StatusApplyFailed))
	got := renderAs(asMarkdown, whole(t, all...)).stdout
	if !strings.Contains(got, "Left out") || !strings.Contains(got, "**handler FAILED** `bounce`") {
		t.Errorf("%.600s", got)
	}
}
