package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/stream"
)

// drawRecipe returns resources on paths of their own, each of which may notify, wait for or follow an earlier one.
func drawRecipe(t *rapid.T, commands bool) string {
	var text strings.Builder
	for i := range rapid.IntRange(1, 8).Draw(t, "resources") {
		id, more := fmt.Sprint("r", i), ""
		links := []string{"", "", "notify: [h]", "when: 'false'"}
		if i > 0 {
			earlier := rapid.IntRange(0, i-1).Draw(t, "earlier")
			links = append(links, fmt.Sprintf("depends_on: [r%d]", earlier), fmt.Sprintf("on_change: [r%d]", earlier))
		}
		more = rapid.SampledFrom(links).Draw(t, "link")
		resource := func(kind, with string) string {
			return fmt.Sprintf("- {id: %s, type: %s, with: {%s}, %s}\n", id, kind, strings.ReplaceAll(with, "ID", id), more)
		}
		choices := []string{
			resource("file", "path: /srv/ID, content: new"),
			resource("file", "path: /srv/ID, mode: '0600'"),
			resource("file", "path: /srv/ID, state: absent"),
			resource("file", "path: /srv/deep/er/ID, content: new, parents: true"),
			resource("file_merge", "path: /srv/shared, create: true, merge: line, line: ID"),
			resource("directory", "path: /srv/dir-ID, purge: true, mode: '0750'"),
			resource("link", "path: /srv/link-ID, target: elsewhere"),
			resource("service", "name: ID, state: stopped, enabled: true"),
		}
		if commands {
			choices = append(choices, command(id, more))
		}
		text.WriteString(rapid.SampledFrom(choices).Draw(t, "resource"))
	}
	return text.String() + restartsA
}

// drawMachine returns a host on which some of those paths exist, and the names of all that can fail there.
func drawMachine(outer *testing.T, t *rapid.T) (m *machine, fallible []string) {
	m = newMachine(outer)
	m.t, fallible = rapidT{outer, t}, []string{"/srv/shared", "/srv/deep/er", "restart a.service"}
	for i := range 8 {
		for _, pattern := range []string{"/srv/r%d", "/srv/dir-r%d/stray"} {
			if fallible = append(fallible, fmt.Sprintf(pattern, i)); rapid.Bool().Draw(t, "exists") {
				m.Write(fmt.Sprintf(pattern, i), rapid.SampledFrom([]string{"old", "new"}).Draw(t, "content"))
			}
		}
		fallible = append(fallible, fmt.Sprint("r", i), fmt.Sprintf("enable r%d.service", i))
	}
	return m, fallible
}

// rapidT sends a helper's failure to rapid, which then shrinks the case.
type rapidT struct {
	*testing.T
	rapid *rapid.T
}

func (t rapidT) Fatal(args ...any)                 { t.rapid.Fatal(args...) }
func (t rapidT) Fatalf(format string, args ...any) { t.rapid.Fatalf(format, args...) }

func checkSeeded(t *testing.T, property func(*rapid.T)) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		flag.Set("rapid.seed", "1")
		flag.Set("rapid.checks", "300")
	}
	flag.Set("rapid.nofailfile", "true")
	rapid.Check(t, property)
}

func (m *machine) state() string {
	units := slices.Collect(maps.Keys(m.stopped))
	units = slices.DeleteFunc(slices.AppendSeq(units, maps.Keys(m.enabled)), func(unit string) bool { return !m.stopped[unit] && !m.enabled[unit] })
	slices.Sort(units)
	return fmt.Sprint(m.contents(), slices.Compact(units))
}

func changedIn(r *report) (ids []string) {
	for _, result := range recordsOf[stream.Result](r) {
		if result.Change != stream.ChangeNone {
			ids = append(ids, result.ID)
		}
	}
	return ids
}

func TestThePlanEqualsTheApplyAndASecondApplyChangesNothing(outer *testing.T) {
	checkSeeded(outer, func(t *rapid.T) {
		m, _ := drawMachine(outer, t)
		site := drawRecipe(t, false)
		plan := m.plan(site)
		applied := m.applyPlan(plan)
		if applied.Status != stream.StatusSuccess {
			t.Fatalf("the apply gave %s", applied.text())
		}
		for i, planned := range recordsOf[stream.Result](plan) {
			if done := recordsOf[stream.Result](applied)[i]; !planned.Unknown && (wordFor(planned) != wordFor(done) || !reflect.DeepEqual(planned.Diff, done.Diff)) {
				t.Fatalf("planned %+v, and did %+v", planned, done)
			}
		}
		converged := m.state()
		if again := m.apply(site); changedIn(again) != nil || m.ran != nil || m.state() != converged {
			t.Fatalf("a second apply gave %s", again.summary())
		}
		if audit := m.audit(site); audit.Status != stream.StatusNoDrift {
			t.Fatalf("the audit gave %s", audit.text())
		}
	})
}

func TestAfterAnyFailureOneMoreApplyDoesAllThatIsOwed(outer *testing.T) {
	checkSeeded(outer, func(t *rapid.T) {
		m, fallible := drawMachine(outer, t)
		site := drawRecipe(t, true)
		unharmed := newMachine(outer)
		for _, p := range m.Below("/srv") {
			if e, content := m.Entry(p); e.Type == host.File {
				unharmed.Write(p, string(content))
			}
		}
		unharmed.apply(site)

		for _, name := range rapid.SliceOfN(rapid.SampledFrom(fallible), 1, 12).Draw(t, "broken") {
			m.broken[name] = rapid.SampledFrom([]error{errBroken, shell.ErrLost}).Draw(t, "fault")
		}
		m.apply(site)
		succeeded := slices.DeleteFunc(m.ran, func(did string) bool { return m.broken[did] != nil })
		clear(m.broken)
		if again := m.apply(site); again.Status != stream.StatusSuccess || m.state() != unharmed.state() || len(m.Debts()) > 0 {
			t.Fatalf("%s left %v and\n%s\nwant\n%s", again.summary(), m.Debts(), m.state(), unharmed.state())
		}
		for _, did := range unharmed.ran {
			if !slices.Contains(succeeded, did) && !slices.Contains(m.ran, did) {
				t.Fatalf("%q never ran", did)
			}
		}
	})
}

func TestRevertRestoresWhatItSays(outer *testing.T) {
	checkSeeded(outer, func(t *rapid.T) {
		m, fallible := drawMachine(outer, t)
		site, before := drawRecipe(t, true), m.state()
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(fallible), 0, 6).Draw(t, "broken") {
			m.broken[name] = rapid.SampledFrom([]error{errBroken, shell.ErrLost}).Draw(t, "fault")
		}
		applied := m.apply(site)
		ranCommand := slices.ContainsFunc(m.ran, func(did string) bool { return !strings.Contains(did, " ") })
		clear(m.broken)
		for range 2 {
			if reverted := m.revert(applied, false); m.state() != before || (reverted.Status == stream.StatusSuccess) == ranCommand {
				t.Fatalf("%s left\n%s\nwant\n%s", reverted.summary(), m.state(), before)
			}
		}
	})
}
