package engine_test

import (
	"context"
	"maps"
	"testing"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/internal/target/memory"
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/stream"
)

func TestPlanAuditAndApplyOfOneRecipe(t *testing.T) {
	const unit = "- {id: unit, type: file, with: {path: /etc/systemd/system/a.service, content: x}}\n"
	for name, c := range map[string]struct {
		recipe             string
		broken             map[string]error
		plan, audit, apply string
		ran                string
	}{
		"dependencies come first": {
			recipe: command("late", "depends_on: [early]") + command("early", ""),
			plan:   "early=? late=? success", audit: "early=not_auditable late=not_auditable no_drift",
			apply: "early=changed late=changed success", ran: "early, late",
		},
		"a false condition skips its dependents": {
			recipe: file("a", "1", "when: 'facts.os.family == \"redhat\"'") + file("b", "1", "depends_on: [a]") + file("c", "1", ""),
			plan:   "a=skipped b=blocked c=changed success", audit: "a=not_applicable b=not_applicable c=drift drift",
			apply: "a=skipped b=blocked c=changed success",
		},
		"a failed edit stops those that were sent behind it": {
			recipe: file("a", "1", "notify: [h]") + file("b", "1", "") + file("c", "1", "") + restartsA, broken: map[string]error{"/srv/b": errBroken},
			plan: "a=changed b=changed c=changed pending:h success", audit: "a=drift b=drift c=drift drift",
			apply: "a=changed b=failed c=blocked pending:h apply_failed",
		},
		"a lost link leaves all that is in flight open": {
			recipe: file("a", "1", "") + file("b", "1", "") + command("c", ""), broken: map[string]error{"/srv/a": shell.ErrLost},
			plan: "a=changed b=changed c=? success", audit: "a=drift b=drift c=not_auditable drift",
			apply: "a=indeterminate b=indeterminate c=blocked indeterminate",
		},
		"a missing parent fails the plan too": {
			recipe: "- {id: a, type: file, with: {path: /srv/no/a}}\n" + file("b", "1", ""),
			plan:   "a=failed b=blocked plan_error", audit: "a=drift b=drift drift", apply: "a=failed b=blocked apply_failed",
		},
		"a command may bring the parent": {
			recipe: command("c", "") + "- {id: a, type: file, with: {path: /srv/no/a}}\n",
			plan:   "c=? a=? success", audit: "c=not_auditable a=drift drift", apply: "c=changed a=failed apply_failed", ran: "c",
		},
		"a handler runs once, after all": {
			recipe: file("a", "1", "notify: [h]") + file("b", "1", "notify: [h]") + command("c", "on_change: [a]") + restartsA,
			plan:   "a=changed b=changed c=? pending:h success", audit: "a=drift b=drift c=not_auditable drift",
			apply: "a=changed b=changed c=changed h=Succeeded success", ran: "c, restart a.service",
		},
		"a handler's check keeps the service as it is": {
			recipe: file("a", "1", "notify: [h]") + "handlers: [{id: h, service: a, action: reload, check: {program: /bin/do, args: [check]}}]",
			broken: map[string]error{"check": errBroken},
			plan:   "a=changed pending:h success", audit: "a=drift drift", apply: "a=changed h=Failed apply_failed", ran: "check",
		},
		"a service that is declared stopped is not restarted": {
			recipe: file("f", "1", "notify: [h]") + service("a", "state: stopped") + restartsA,
			plan:   "f=changed a=changed pending:h success", audit: "f=drift a=drift drift",
			apply: "f=changed a=changed h=NotRun success", ran: "stop a.service",
		},
		"systemd reads a unit's file before the service": {
			recipe: unit + service("a", "enabled: true"),
			plan:   "reload:pending_input=not_run unit=changed a=? success", audit: "unit=drift a=drift drift",
			apply: "unit=changed reload:pending_input=succeeded a=changed success", ran: "daemon-reload, enable a.service",
		},
		"or at the end": {
			recipe: unit + command("c", ""),
			plan:   "unit=changed c=? reload:pending_input=not_run success", audit: "unit=drift c=not_auditable drift",
			apply: "unit=changed c=changed reload:pending_input=succeeded success", ran: "c, daemon-reload",
		},
		"but not after a failure": {
			recipe: unit + command("c", ""), broken: map[string]error{"c": errBroken},
			plan: "unit=changed c=? reload:pending_input=not_run success", audit: "unit=drift c=not_auditable drift",
			apply: "unit=changed c=failed reload:pending_input=not_run apply_failed", ran: "c",
		},
		"a state file goes on after a failure, and tries again": {
			recipe: ":a: {cmd.run: [{name: a}, {retry: {attempts: 2, interval: 0}}]}\nb: {cmd.run: [{name: b}, {onfail: [a]}]}\nc: {cmd.run: [{name: c}, {require: [a]}]}\nd: {cmd.run: [{name: d}, {unless: done}]}",
			broken: map[string]error{"a": errBroken},
			plan:   "cmd.run:a=? cmd.run:b=? cmd.run:c=? cmd.run:d=? success",
			audit:  "cmd.run:a=not_auditable cmd.run:b=not_auditable cmd.run:c=not_auditable cmd.run:d=not_auditable no_drift",
			apply:  "cmd.run:a=failed cmd.run:b=changed cmd.run:c=blocked cmd.run:d=guard apply_failed", ran: "a, a, b, done",
		},
		"a prereq runs before a coming change, and a watch restarts after it": {
			recipe: ":f: {file.managed: [{name: /srv/f}, {contents: x}]}\np: {cmd.run: [{name: p}, {prereq: [f]}]}\na: {service.running: [{watch: [f]}]}",
			plan:   "cmd.run:p=? file.managed:f=changed service.running:a=changed success",
			audit:  "cmd.run:p=not_auditable file.managed:f=drift service.running:a=compliant drift",
			apply:  "cmd.run:p=changed file.managed:f=changed service.running:a=changed success", ran: "p, restart a.service",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			maps.Copy(m.broken, c.broken)
			m.want(m.plan(c.recipe), c.plan)
			m.wantRan("")
			m.want(m.audit(c.recipe), c.audit)
			if m.wantRan(""); m.contents() != "" {
				t.Fatalf("looking wrote %s", m.contents())
			}
			m.want(m.apply(c.recipe), c.apply)
			m.wantRan(c.ran)
		})
	}
}

func TestWorkStaysOwedUntilItHasRun(t *testing.T) {
	m := newMachine(t)
	site := file("f", "1", "notify: [h]") + command("c", "on_change: [f]") + restartsA
	m.broken["c"] = errBroken
	m.want(m.apply(site), "f=changed c=failed pending:h apply_failed")
	m.want(m.audit(site), "f=drift c=not_auditable drift", "h is owed", "c is owed")
	m.want(m.plan(site), "f=ok c=? pending:h success")
	m.broken = map[string]error{"restart a.service": errBroken}
	m.want(m.apply(site), "f=ok c=changed h=Failed apply_failed")
	clear(m.broken)
	m.want(m.apply(site), "f=ok c=skipped h=Succeeded success")
	if m.want(m.apply(site), "f=ok c=skipped success"); m.Debts() != nil {
		t.Errorf("still owed: %v", m.Debts())
	}
}

func TestRecipesWithOneNameKeepTheirDebtsApart(t *testing.T) {
	m := newMachine(t)
	site := func(path string) string {
		return "- {id: f, type: file, with: {path: " + path + ", content: x}}\n" + command("c", "on_change: [f]")
	}
	m.want(m.apply(site("/srv/b")), "f=changed c=changed success")
	m.broken["c"] = errBroken
	m.want(m.apply(site("/srv/a")), "f=changed c=failed apply_failed")
	clear(m.broken)
	m.want(m.apply(site("/srv/b")), "f=ok c=skipped success")
	m.want(m.apply(site("/srv/a")), "f=ok c=changed success")
}

func TestABackupPrecedesEveryChange(t *testing.T) {
	m := newMachine(t)
	m.Write("/srv/f", "old")
	m.want(m.apply(file("f", "new", "")+"backup: {paths: [/srv, /nothing]}"), "f=changed success", `"backed_up"`, `"absent"`)
	if kept := m.Read(memory.StateDir + "/backups/run001/srv/f"); kept != "old" {
		t.Errorf("the backup holds %q", kept)
	}
	m.want(m.apply(file("f", "newer", "")+"backup: {paths: [/var]}"), "error", "no resource ran")
}

func TestASavedPlanHoldsOnlyForTheHostThatItSaw(t *testing.T) {
	site := file("f", "new", "notify: [h]") + file("same", "x", "") + file("hush", "hidden", "sensitive: true") +
		"- {id: gone, type: file, with: {path: /srv/gone, state: absent}}\n- {id: d, type: directory, with: {path: /srv/d, purge: true}}\n" + restartsA
	for disturbed, refusal := range map[string]string{
		"/srv/unrelated": "",
		"/srv/f":         "f would change in another way (content)",
		"/srv/same":      "same would change too",
		"/srv/hush":      "hush would remove or overwrite something that has been changed since",
		"/srv/gone":      "gone would remove or overwrite",
		"/srv/d/stray":   "d would remove or overwrite",
		"/srv/d/another": "d would change in another way",
	} {
		t.Run(disturbed, func(t *testing.T) {
			m := newMachine(t)
			for _, p := range []string{"f", "same", "hush", "gone", "d/stray"} {
				m.Write("/srv/"+p, "x")
			}
			plan := m.plan(site)
			m.Write(disturbed, "edited")
			before := m.contents()
			if refusal == "" {
				m.want(m.applyPlan(plan), "f=changed same=ok hush=changed gone=changed d=changed h=Succeeded success")
			} else if m.want(m.applyPlan(plan), "error", refusal); m.contents() != before {
				t.Errorf("a refused plan changed the host to\n%s", m.contents())
			}
		})
	}
}

func TestALaterOwnerOfAPathNamesTheEarlier(t *testing.T) {
	m, history := newMachine(t), new(engine.History)
	m.Link("/srv/here", ".")
	first, second := m.job("first", file("f", "1", "")), m.job("second", "- {id: g, type: file, with: {path: /srv/here/f, content: '2'}}")
	first.History, second.History = history, history
	m.want(m.run(first, engine.Plan), "f=changed success")
	m.want(m.run(second, engine.Plan), "g=changed success", `"removed":["1"]`, "f of the recipe first also manages /srv/here/f as /srv/f")
}

func TestAnOfflinePlanAssumesAnEmptyHost(t *testing.T) {
	m := newMachine(t)
	job := m.job("r", file("f", "1", "")+"- {id: deep, type: file, with: {path: /srv/no/f}}")
	m.want(m.run(job, func(_ context.Context, job engine.Job) stream.Outcome { return engine.PlanOffline(job, facts.Facts{}) }), "f=changed deep=? success")
}
