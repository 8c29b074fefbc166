package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sinter/sinter/pkg/internal/engine"
)

// The two ways in which a change calls for a command. Each takes the cause's fields and the argument of the work.
var creditors = map[string]func(cause, work string) string{
	"on_change": func(cause, work string) string {
		return fmt.Sprintf("- {id: cause, %s}\n- {id: work, type: command, on_change: [cause], with: {program: /bin/do, args: [%s]}}\n", cause, work)
	},
	"handler": func(cause, work string) string {
		return fmt.Sprintf("- {id: cause, %s, notify: [work]}\nhandlers: [{id: work, command: {program: /bin/do, args: [%s]}}]\n", cause, work)
	},
}

// once is a command that has run, if /srv/done exists.
func once(arg string) string {
	return "type: command, with: {program: /bin/do, args: [" + arg + "], creates: /srv/done}"
}

func (m *machine) applyFrom(file, text string) *report {
	job := m.job("r", text)
	job.Target.Path = file
	return m.applyWith(job, engine.ApplyOptions{})
}

// owe leaves work owed for a run of once("a"), by the recipe in /a.
func (m *machine) owe(recipe func(cause, work string) string) {
	m.broken["w"] = errBroken
	m.applyFrom("/a/r.yaml", recipe(once("a"), "w"))
	m.wantRan("a, w")
	m.Write("/srv/done", "")
	clear(m.broken)
}

func TestADebtOutlastsAnEdit(t *testing.T) {
	for how, recipe := range creditors {
		for name, c := range map[string]struct{ file, cause, work string }{
			"to the cause":                      {"/a/r.yaml", once("b"), "w"},
			"to the cause and the work":         {"/a/r.yaml", once("b"), "mended"},
			"to the cause, in another checkout": {"/b/r.yaml", once("b"), "w"},
			"to the work, in another checkout":  {"/b/r.yaml", once("a"), "mended"},
			"that makes the cause sensitive":    {"/a/r.yaml", once("a") + ", sensitive: true", "w"},
			"that makes the cause a file":       {"/a/r.yaml", "type: file, with: {path: /srv/done}", "w"},
		} {
			t.Run(how+" "+name, func(t *testing.T) {
				m := newMachine(t)
				m.owe(recipe)
				m.applyFrom(c.file, recipe(c.cause, c.work))
				if m.wantRan(c.work); len(m.Debts()) > 0 {
					t.Errorf("%v is left", m.Debts())
				}
			})
		}
	}
}

func TestARecipeWithTheSameNamesLeavesADebt(t *testing.T) {
	for _, recipe := range creditors {
		m := newMachine(t)
		m.owe(recipe)
		m.applyFrom("/b/r.yaml", recipe(once("b"), "other"))
		m.wantRan("")
		m.applyFrom("/a/r.yaml", recipe(once("a"), "w"))
		m.wantRan("w")
	}
}

func TestADebtOutlastsARunThatSkipsItsCause(t *testing.T) {
	for _, recipe := range creditors {
		m := newMachine(t)
		m.owe(recipe)
		m.applyFrom("/a/r.yaml", recipe(once("a")+", when: false", "w"))
		ran := m.ran
		m.applyFrom("/a/r.yaml", recipe(once("a"), "w"))
		if ran = append(ran, m.ran...); !slices.Equal(ran, []string{"w"}) {
			t.Errorf("it ran %q", ran)
		}
	}
}

// Hosts keep these names, so they are a stored format.
func TestTheNameOfADebtOfVersion2(t *testing.T) {
	m := newMachine(t)
	m.owe(creditors["on_change"])
	m.applyFrom("/a/r.yaml", file("f", "x", "notify: [h]")+"handlers: [{id: h, command: {program: /bin/cat, args: [/srv/f]}}]")
	want := []string{
		"v2-05ae413cc990ae43-ed3a32b927727091-f3e9b918f2d06b7b-f4bee19ceb626398",
		"v2-92bd12fbf65320b4-7b949bfc4a551a6f-d6e855b43bb0c2d9-1009fdf677407a80",
	}
	if !slices.Equal(m.Debts(), want) {
		t.Errorf("the debts are %q", m.Debts())
	}
}
