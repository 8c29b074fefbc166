package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/memory"
	"github.com/sinter/sinter/pkg/stream"
)

func TestRevertPutsFilesBackBeforeServices(t *testing.T) {
	m := newMachine(t)
	m.Write("/srv/f", "old")
	before := m.contents()
	applied := m.apply(service("b", "state: stopped, enabled: true") + file("f", "new", "notify: [h]") + file("g", "new", "") + restartsA)
	m.want(m.revert(applied, false), "g=changed f=changed b=changed h=changed success")
	if m.wantRan("disable b.service, restart a.service, start b.service"); m.contents() != before || len(m.Debts()) > 0 {
		t.Errorf("it left %v and\n%s", m.Debts(), m.contents())
	}
	m.want(m.revert(applied, false), "success", "nothing to revert")
}

func TestRevertKeepsWhatItCannotRestore(t *testing.T) {
	m := newMachine(t)
	m.Write("/srv/f", "old")
	applied := m.apply(file("f", "new", "notify: [h]") + file("g", "new", "") + command("c", "") + restartsA)
	m.Write("/srv/f", "mine")
	m.want(m.revert(applied, false), "c=not_run g=changed f=failed h=ok apply_failed", "former content stays in "+memory.StateDir)
	m.want(m.revert(applied, false), "c=not_run f=failed h=ok apply_failed")
	m.wantRan("")

	forced := m.want(m.revert(applied, true), "c=not_run f=changed h=changed apply_failed")
	kept := regexp.MustCompile(`kept in ([^"]+)`).FindStringSubmatch(forced.text())
	if m.wantRan("restart a.service"); m.Read("/srv/f") != "old" || kept == nil || m.Read(kept[1]) != "mine" {
		t.Errorf("/srv/f holds %q, and what it replaced is in %v", m.Read("/srv/f"), kept)
	}
	m.want(m.revert(applied, false), "c=not_run apply_failed")
}

func TestRevertCanBeRunAgainAfterAFault(t *testing.T) {
	m := newMachine(t)
	applied := m.apply("- {id: f, type: file, with: {path: /srv/a/b/f, parents: true}}\n" + file("g", "1", ""))
	m.broken["/srv/a/b/f"] = errBroken
	m.want(m.revert(applied, false), "g=changed f=failed apply_failed")
	clear(m.broken)
	if m.want(m.revert(applied, false), "f=changed success"); m.contents() != "" {
		t.Errorf("it left\n%s", m.contents())
	}
}

func TestRevertSaysWhenTheRecordsAreGone(t *testing.T) {
	m := newMachine(t)
	oldest := m.apply(file("f", "0", ""))
	for i := range 10 {
		m.apply(file("f", fmt.Sprint(i+1), ""))
	}
	m.want(m.revert(oldest, false), "apply_failed", "are gone")
}

func TestRevertRefusesARecordOfALaterRelease(t *testing.T) {
	m := newMachine(t)
	applied := m.apply(file("f", "1", ""))
	m.Write(memory.StateDir+"/undo/run001/9", `{"version":3}`)
	if m.want(m.revert(applied, false), "error", "later release"); m.Read("/srv/f") != "1" {
		t.Error("it reverted a part")
	}
}

// The files in testdata are never edited: each has the form in which a release wrote them.
func TestEveryVersionOfTheUndoRecordsReverts(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/undo-v*.ndjson")
	if len(fixtures) < 2 {
		t.Fatalf("the fixtures are %v", fixtures)
	}
	for _, fixture := range fixtures {
		m := newMachine(t)
		m.Write("/srv/f", "new")
		records, err := os.ReadFile(fixture)
		m.must(err)
		for i, record := range slices.Collect(strings.Lines(string(records))) {
			m.Write(fmt.Sprintf("%s/undo/run/%d", memory.StateDir, i), record)
		}
		m.Write(memory.StateDir+"/undo/run/1.old", "old")
		m.want(m.revert(&report{job: engine.Job{Target: stream.Target{RunID: "run"}}}, false), "c=not_run f=changed h=changed apply_failed")
		if m.wantRan("restart a.service"); m.Read("/srv/f") != "old" {
			t.Errorf("%s left %q", fixture, m.Read("/srv/f"))
		}
	}
}

func TestRevertOnFailure(t *testing.T) {
	onFailure := engine.ApplyOptions{RevertOnFailure: true}
	t.Run("leaves nothing behind", func(t *testing.T) {
		m := newMachine(t)
		m.broken["/srv/g"] = errBroken
		m.want(m.applyWith(m.job("r", file("f", "1", "notify: [h]")+file("g", "1", "")+restartsA), onFailure), "f=changed g=failed reverted:f=changed pending:h apply_failed")
		if left := slices.Concat(m.Below("/srv"), m.Below(memory.StateDir+"/undo"), m.Debts()); len(left) > 0 {
			t.Errorf("it left %v", left)
		}
	})
	t.Run("keeps the former content of what a command has changed since", func(t *testing.T) {
		m := newMachine(t)
		m.Write("/srv/f", "old")
		m.Program = func(change.Command) (change.Output, error) {
			m.Write("/srv/f", "edited")
			return change.Output{Code: 1}, nil
		}
		r := m.want(m.applyWith(m.job("r", file("f", "new", "")+command("c", "")), onFailure), "f=changed c=failed reverted:c=not_run reverted:f=failed apply_failed")
		if kept := regexp.MustCompile(`stays in ([^;]+)`).FindStringSubmatch(r.text()); kept == nil || m.Read(kept[1]) != "old" {
			t.Errorf("the former content is not in %v", kept)
		}
	})
	t.Run("says when the account is still locked out", func(t *testing.T) {
		t.Parallel()
		m := newMachine(t)
		m.Fault = func(*change.Edit) error { m.LoginErr = errBroken; return nil }
		m.want(m.applyWith(m.job("r", file("f", "1", "")), onFailure), "f=changed reverted:f=changed apply_failed", "a fresh login failed", "still locked out")
	})
}
