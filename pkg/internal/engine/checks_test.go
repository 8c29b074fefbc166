package engine_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/stream"
)

func checked(id, more string) string {
	return fmt.Sprintf("- {id: %s, type: command, with: {program: /bin/do, args: [%[1]s], check: {program: /bin/do, args: ['%[1]s?']}}, %s}\n", id, more)
}

// failingChecks makes some checks fail until their commands have run.
func (m *machine) failingChecks(ids ...string) {
	for _, id := range ids {
		m.broken[id+"?"] = errBroken
	}
	m.Program = func(cmd change.Command) (change.Output, error) {
		delete(m.broken, cmd.Argv[len(cmd.Argv)-1]+"?")
		return m.program(cmd)
	}
}

func (m *machine) withChecks(text string, run func(context.Context, engine.Job) stream.Outcome) *report {
	job := m.job("r", text)
	job.RunChecks, m.Batches = true, 0
	return m.run(job, run)
}

func TestChecksShareARoundTrip(t *testing.T) {
	m := newMachine(t)
	m.Write("/srv/f", "1")
	site := checked("a", "") + file("f", "1", "") + checked("never", "when: false") + checked("nor", "depends_on: [never]") + checked("b", "depends_on: [a]")
	m.want(m.apply(site), "a=guard f=ok never=skipped nor=blocked b=guard success")
	if m.wantRan("a?, b?"); m.Batches != 1 {
		t.Errorf("it took %d round trips", m.Batches)
	}
}

func TestAnApplyRunsNoCheckBeforeAnEarlierChange(t *testing.T) {
	m := newMachine(t)
	m.failingChecks("b")
	m.Fault = func(e *change.Edit) error { m.ran = append(m.ran, e.Old.Path); return nil }
	m.want(m.apply(checked("a", "")+checked("b", "")+checked("c", "")+file("f", "1", "")+checked("d", "")), "a=guard b=changed c=guard f=changed d=guard success")
	m.wantRan("a?, b?, b, b?, c?, /srv/f, d?")
}

func TestAPlanRunsChecksOnlyIfAsked(t *testing.T) {
	m := newMachine(t)
	m.failingChecks("b")
	site := checked("a", "") + checked("b", "") + file("f", "1", "") + service("s", "state: running") + checked("c", "depends_on: [f]") + checked("d", "")
	if r := m.want(m.plan(site), "a=? b=? f=changed s=ok c=? d=? success"); r.Unchecked != 4 {
		t.Errorf("%d are said to be unchecked", r.Unchecked)
	}
	m.wantRan("")
	m.want(m.withChecks(site, engine.Plan), "a=ok b=changed f=changed s=ok c=? d=ok success")
	if m.wantRan("a?, b?, d?"); m.Batches != 1 {
		t.Errorf("it took %d round trips", m.Batches)
	}
	m.want(m.withChecks(site, engine.Audit), "a=compliant b=drift f=drift s=compliant c=compliant d=compliant drift")
}

func TestRetryIsForEveryTypeButNeverAfterAnIndeterminateResult(t *testing.T) {
	m, tries := newMachine(t), 0
	m.Fault = func(*change.Edit) error {
		if tries++; tries < 3 {
			return errBroken
		}
		return nil
	}
	const retry = "retry: {attempts: 3, interval: 0}"
	m.want(m.apply(file("f", "1", retry)), "f=changed success")
	for _, fault := range []error{change.ErrTimeout, shell.ErrLost} {
		m.broken["c"] = fault
		m.want(m.apply(command("c", retry)), "c=indeterminate indeterminate")
		m.wantRan("c")
	}
}
