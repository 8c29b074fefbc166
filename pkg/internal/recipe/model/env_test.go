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
