package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// serviceCase is one row of the table of service states.
type serviceCase struct {
	function, enable         string
	running, enabled, forced bool
}

func (c serviceCase) unit() string {
	return fmt.Sprintf("t-%s-enable_%s-running_%t-enabled_%t-watch_%t", c.function, c.enable, c.running, c.enabled, c.forced)
}

// outcome is what the state must make of its unit.
func (c serviceCase) outcome() (running, enabled, restarted bool) {
	switch c.function {
	case "running":
		return true, c.enable == "true" || c.enable == "unset" && c.enabled, c.running && c.forced
	case "dead":
		return false, c.enabled && c.enable != "false", false
	}
	return c.running, true, false
}

func serviceCases() []serviceCase {
	var cases []serviceCase
	for _, function := range []string{"running", "dead", "enabled"} {
		for _, enable := range []string{"unset", "true", "false"} {
			for bits := range 8 {
				if function != "enabled" || enable == "unset" {
					cases = append(cases, serviceCase{function, enable, bits&1 != 0, bits&2 != 0, bits&4 != 0})
				}
			}
		}
	}
	return cases
}

type serviceStatus struct {
	running, enabled bool
	invocation       string
}

func serviceStatuses(h *harness.Host, cases []serviceCase) []serviceStatus {
	script := "systemctl show --property=ActiveState,UnitFileState,InvocationID"
	for _, c := range cases {
		script += " " + c.unit()
	}
	var all []serviceStatus
	for block := range strings.SplitSeq(h.Run(script), "\n\n") {
		_, rest, _ := strings.Cut(block, "InvocationID=")
		invocation, _, _ := strings.Cut(rest, "\n")
		all = append(all, serviceStatus{strings.Contains(block, "ActiveState=active"), strings.Contains(block, "UnitFileState=enabled"), invocation})
	}
	return all
}

type serviceResult struct {
	ID, Change string
	Details    struct{ Action, Manager string }
}

func serviceResults(r harness.Result) map[string]serviceResult {
	var report struct{ Resources []serviceResult }
	r.Want(0).Decode(&report)
	byUnit := map[string]serviceResult{}
	for _, result := range report.Resources {
		_, unit, _ := strings.Cut(result.ID, ":")
		byUnit[unit] = result
	}
	return byUnit
}

func TestServiceStatesCheckApplyAndRevert(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	cases := serviceCases()
	states := "/etc/watched:\n  file.managed:\n    - contents: new\n"
	setup := `printf '[Service]\nExecStart=/bin/sleep infinity\n[Install]\nWantedBy=multi-user.target\n' >/tmp/unit` + "\n"
	// Each enable and disable reloads the manager, which spends most of that on its generators.
	setup += `mkdir -p /etc/systemd/system-generators; cd /lib/systemd/system-generators
for name in *; do ln -s /dev/null "/etc/systemd/system-generators/$name"; done
`
	enable, start := "systemctl --quiet enable", "systemctl start"
	for _, c := range cases {
		setup += "cp /tmp/unit /etc/systemd/system/" + c.unit() + ".service\n"
		states += c.unit() + ":\n  service." + c.function + ":\n"
		if c.enable != "unset" {
			states += "    - enable: " + c.enable + "\n"
		}
		if c.forced {
			states += "    - watch: [{file: /etc/watched}]\n"
		}
		if c.enabled {
			enable += " " + c.unit()
		}
		if c.running {
			start += " " + c.unit()
		}
	}
	h.Run(setup + enable + "\n" + start)
	w.Write("table.sls", states)
	run := func(args ...string) map[string]serviceResult {
		return serviceResults(w.Sinter(append(args, "--host", "lab1", "--sudo", "--format", "json")...))
	}

	before := serviceStatuses(h, cases)
	planned := run("plan", "table.sls")
	afterPlan := serviceStatuses(h, cases)
	applied := run("apply", "table.sls", "--journal", "journal")
	afterApply := serviceStatuses(h, cases)
	again := run("plan", "table.sls")
	w.Sinter("revert", "--journal", "journal").Want(0)
	afterRevert := serviceStatuses(h, cases)

	for i, c := range cases {
		unit := c.unit()
		running, enabled, restarted := c.outcome()
		change := "none"
		if running != c.running || enabled != c.enabled || restarted {
			change = "changed"
		}
		if planned[unit].Change != change || applied[unit].Change != change || again[unit].Change != "none" {
			t.Errorf("%s: plan %+v, apply %+v, second plan %+v; want %s, then none", unit, planned[unit], applied[unit], again[unit], change)
		}
		if d := applied[unit].Details; d.Manager != "systemd" || strings.Contains(d.Action, "restarted") != restarted || (d.Action == "none") != (change == "none") {
			t.Errorf("%s: details are %+v", unit, d)
		}
		if afterPlan[i] != before[i] {
			t.Errorf("%s: plan turned %+v into %+v", unit, before[i], afterPlan[i])
		}
		if got := afterApply[i]; got.running != running || got.enabled != enabled || running && c.running && (got.invocation != before[i].invocation) != restarted {
			t.Errorf("%s: apply turned %+v into %+v", unit, before[i], got)
		}
		// Only what was restarted for the reverted file is restarted again.
		if got := afterRevert[i]; got.running != c.running || got.enabled != c.enabled || running && c.running && (got.invocation != afterApply[i].invocation) != restarted {
			t.Errorf("%s: revert turned %+v into %+v", unit, afterApply[i], got)
		}
	}
}
