package model_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
)

// programInFleet returns what a host stage makes of a recipe for one of two web hosts.
func (f folder) programInFleet(text string) *model.Program {
	f.Helper()
	wire, err := f.expandInFleet(text, true)
	f.must(err)
	brief, err := f.expandInFleet(text, false)
	f.must(err)
	f.equal(brief, wire)
	var records model.Records
	f.must(json.Unmarshal([]byte(wire), &records))
	records.Inventory = f.twoWebHosts(false)
	return f.compile(records)
}

const (
	overWeb    = `loop: "{{ inventory.groups.web }}", `
	onBalancer = `when: "'lb' in inventory.host.groups", `
	backend    = `type: file, with: {path: "/srv/{{ item.name }}", content: "{{ item.name }}"}}` + "\n"
)

func TestALoopOverOtherHostsIsOneEntryWhereNoItemCanApply(t *testing.T) {
	f := newFolder(t)
	f.component("one.yaml", `inputs: {name: {type: string}}
resources: [{id: f, type: file, with: {path: "/srv/{{ vars.name }}"}}]`)
	f.component("all.yaml", `inputs: {hosts: {type: list}}
resources:
- {id: f, loop: "{{ vars.hosts }}", `+backend)
	for resources, want := range map[string]string{
		"- {id: a, " + overWeb + onBalancer + backend:                                                     "a",
		"- {id: a, " + overWeb + `when: "'lb' in inventory.host.groups and item.name != 'x'", ` + backend: "a",
		`- {id: a, loop: "{{ vars.web }}", ` + onBalancer + backend:                                       "a",
		`- {id: "a-{{ item.name }}", tags: ["{{ item.name }}"], ` + overWeb + onBalancer + backend:        "a-{{ item.name }}",
		"- {id: a, " + overWeb + onBalancer + `use: one.yaml, with: {name: "{{ item.name }}"}}` + "\n":    "a/f",
		"- {id: a, " + onBalancer + `use: all.yaml, with: {hosts: "{{ inventory.groups.web }}"}}` + "\n":  "a/f",
		"- {id: a, " + overWeb + onBalancer + backend + command("b", "depends_on: [a]"):                   "a b",
		"- {id: a, " + overWeb + onBalancer + backend + command("b", `depends_on: ["a[1]"]`):              "a[0] a[1] b",
		"- {id: a, " + overWeb + `when: "item.name == 'lb'", ` + backend:                                  "a[0] a[1]",
		"- {id: a, " + overWeb + `when: "'web' in inventory.host.groups", ` + backend:                     "a[0] a[1]",
		"- {id: a, " + overWeb + `when: "facts.hostname == 'lb'", ` + backend:                             "a[0] a[1]",
		"- {id: a, loop: [{name: x}, {name: y}], " + onBalancer + backend:                                 "a[0] a[1]",
	} {
		p := f.programInFleet(`computed: {web: "{{ inventory.groups.web }}"}` + "\nresources:\n" + resources)
		if got := labels(p); got != want {
			t.Errorf("the resources are %s, not %s, of:\n%s", got, want, resources)
		}
		holds, err := model.NewRun(p, debian, model.Sources{}).Condition(p.Nodes[0])
		if f.must(err); holds.IsTrue() != strings.Contains(resources, "'web' in") {
			t.Errorf("the condition is %s of:\n%s", holds.Text, resources)
		}
	}
}

func TestPurgeAndRecurseSpareThePathsOfASkippedLoopOverOtherHosts(t *testing.T) {
	f := newFolder(t)
	for _, field := range []string{"purge", "recurse"} {
		p := f.programInFleet("resources:\n- {id: d, type: directory, with: {path: /srv, " + field + ": true}}\n- {id: a, " + overWeb + onBalancer + backend)
		if !slices.Contains(p.Named, "/srv/web2") {
			t.Errorf("beside %s, only %q are named", field, p.Named)
		}
	}
}

func TestASensitiveLoopOverOtherHostsKeepsItsItems(t *testing.T) {
	f := newFolder(t)
	for _, entry := range []string{"sensitive: true, " + onBalancer, `when: "vars.role == 'lb'", `} {
		wire, err := f.expandInFleet("vars: {role: {value: web, sensitive: true}}\nresources:\n- {id: a, "+overWeb+entry+backend, false)
		f.must(err)
		f.contains(wire, `"loop_index":1`)
	}
}
