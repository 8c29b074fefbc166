package model_test

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
)

// learned binds the first resource, and returns the texts that the run is told to mask.
func (f folder) learned(p *model.Program) (all string) {
	f.Helper()
	f.specOf(model.NewRun(p, debian, model.Sources{Learn: func(text string) { all += text + "|" }}), p.Nodes[0])
	return all
}

func TestWhatEnvComputesFromASensitiveVarIsMasked(t *testing.T) {
	f := newFolder(t)
	p := f.program(`vars: {token: {value: hunter22, sensitive: true}}
env: {AUTH: "{{ vars.token | upper }}", PLAIN: public}
resources:
` + command("a", ""))
	f.equal(f.learned(p), "HUNTER22|")
}

func TestTheEnvOfASensitiveUseIsNotInTheStream(t *testing.T) {
	f := newFolder(t)
	f.component("more.yaml", "env: {INCLUDED: HIDDEN0}")
	f.component("c.yaml", `include: [more.yaml]
inputs: {token: {type: string}}
env: {GIVEN: "x{{ vars.token }}", OWN: HIDDEN1}
resources:
`+command("a", ""))
	records, wire := f.records("resources: [{id: u, use: c.yaml, sensitive: true, with: {token: HIDDEN2}}]")
	if strings.Contains(wire, "HIDDEN") {
		t.Errorf("the stream shows a sensitive value:\n%s", wire)
	}
	f.contains(f.learned(f.compile(records)), "HIDDEN0|", "HIDDEN1|", "xHIDDEN2|")
}

func TestWhatInheritsASensitiveVariableIsSensitive(t *testing.T) {
	f := newFolder(t)
	f.component("plain.yaml", "resources:\n"+command("a", ""))
	f.component("own.yaml", "env: {AUTH: none}\nresources:\n"+command("a", ""))
	p := f.program(`vars: {token: {value: hunter22, sensitive: true}}
env: {AUTH: "{{ vars.token }}", PLAIN: public}
handlers: [{id: h, command: {program: /bin/true}}]
resources:
  - {id: inherits, type: command, with: {program: /bin/true, register: r}}
  - {id: reads, type: file, depends_on: [inherits], with: {path: /a, content: "{{ registers.r.stdout }}"}}
  - {id: package, type: package, with: {name: jq, state: present}}
  - {id: outranks, type: command, with: {program: /bin/true, env: {AUTH: none}}}
  - {id: cron, type: cron, with: {name: job, schedule: "@daily", command: /bin/true}}
  - {id: plain, use: plain.yaml}
  - {id: own, use: own.yaml}
`)
	var sensitive []string
	for _, n := range p.AllNodes() {
		if n.Sensitive {
			sensitive = append(sensitive, n.ID)
		}
	}
	f.equal(strings.Join(sensitive, " "), "inherits reads package plain/a h")
}
