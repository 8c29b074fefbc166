package engine_test

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/engine/redact"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/stream"
)

func TestNoTextFromTheHostShowsASensitiveValue(t *testing.T) {
	const secret = "first-line\nsecond \x1b line"
	holder := file("key", secret+"\n", "sensitive: true")
	for name, c := range map[string]struct{ recipe, onHost, summary string }{
		"a command":              {"- {id: c, type: command, with: {program: /bin/cat, args: [/srv/f]}}\n", secret, "c=failed apply_failed"},
		"one line of it":         {"- {id: c, type: command, with: {program: /bin/cat, args: [/srv/f]}}\n", "> first-line <", "c=failed apply_failed"},
		"output that is cut":     {"- {id: c, type: command, with: {program: /bin/cat, args: [/srv/f]}}\n", "first-line" + strings.Repeat("x", 4090), "c=failed apply_failed"},
		"a handler's check":      {file("g", "1", "notify: [h]") + "handlers: [{id: h, service: a, action: reload, check: {program: /bin/cat, args: [/srv/f]}}]", secret, "g=changed h=Failed apply_failed"},
		"the old side of a diff": {file("f", "public", ""), "a = " + secret, "f=changed success"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.Write("/srv/f", c.onHost)
			// The secret belongs to another recipe of the run, which has not begun.
			job, later := m.job("r", c.recipe), m.job("later", holder)
			job.Secrets, job.History = new(redact.Secrets), new(engine.History)
			engine.Expect(later.Program, later.Sources, job.Secrets, job.History)
			plan := m.run(job, engine.Plan)
			job.History = nil
			said := plan.text() + m.want(m.applyWith(job, engine.ApplyOptions{}), c.summary).text()
			for _, part := range []string{"-line", "second", change.Bytes([]byte(c.onHost)).Digest} {
				if strings.Contains(said, part) {
					t.Errorf("%q shows in %s", part, said)
				}
			}
		})
	}
}

func TestAFileWithASensitivePartHasNoDiffByAnyPath(t *testing.T) {
	m := newMachine(t)
	m.Write("/srv/f", "context\n")
	m.Link("/srv/here", ".")
	job := m.job("r", "- {id: a, type: file_merge, with: {path: /srv/here/f, merge: line, line: public}}")
	other := m.job("other", "- {id: b, type: file_merge, sensitive: true, with: {path: /srv/f, merge: line, line: hush}}")
	job.Secrets, job.History, job.Diff = new(redact.Secrets), new(engine.History), true
	engine.Expect(other.Program, other.Sources, job.Secrets, job.History)
	for _, r := range []*report{m.run(job, engine.Audit), m.run(job, engine.Plan)} {
		if strings.Contains(r.text(), "context") || !strings.Contains(r.text(), `"diff":{"type":"redacted"}`) {
			t.Errorf("the content shows in %s", r.text())
		}
	}
}

func TestASensitiveFailureShowsOnlyAPublicCause(t *testing.T) {
	m := newMachine(t)
	failed := recordsOf[stream.Result](m.apply("- {id: a, type: file, sensitive: true, with: {path: /srv/no/a, content: hush}}"))[0]
	if *failed.Reason != redact.Text || !strings.Contains(failed.Cause, "/srv/no does not exist") {
		t.Errorf("the reason is %q, and the cause %q", *failed.Reason, failed.Cause)
	}
}

func TestTheCommonWordsOfASensitiveCommandAreNotMaskedElsewhere(t *testing.T) {
	m := newMachine(t)
	plan := m.plan("- {id: c, type: command, sensitive: true, with: {program: /bin/sh, args: [-c, hunter2], env: {A: '1', B: 'true'}}}\n" +
		file("f", "#!/bin/sh -c 127.0.0.1 true hunter2", ""))
	m.want(plan, "c=? f=changed success", `"+#!/bin/sh -c 127.0.0.1 true [redacted]"`)
}

func TestMaskingLeavesTheFormOfADiff(t *testing.T) {
	m := newMachine(t)
	m.Write("/srv/f", "c\n")
	plan := m.plan(file("one", "1", "sensitive: true") + file("option", "-c", "sensitive: true") + file("f", "1\n", ""))
	m.want(plan, "one=changed option=changed f=changed success", `"unified":["@@ -1 +1 @@","-c","+[redacted]"]`)
}

func TestASavedPlanHoldsWhenTheApplyKnowsMoreSensitiveValues(t *testing.T) {
	m := newMachine(t)
	m.Write("/srv/shop", "old shop")
	plan := m.plan(file("shop", "new shop", ""))
	plan.job.Secrets = new(redact.Secrets)
	plan.job.Secrets.Learn("shop")

	m.Write("/srv/shop", "another shop")
	m.want(m.applyPlan(plan), "error", "would change in another way (content)")
	m.Write("/srv/shop", "old shop")
	m.want(m.applyPlan(plan), "shop=changed success")
}
