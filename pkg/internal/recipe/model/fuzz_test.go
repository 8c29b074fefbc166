package model_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

const fuzzedRecipe = `version: 1
inputs: {n: {type: number, default: 1, choices: [1, 2]}}
vars: {s: {value: x, sensitive: true}, l: [a, {b: 1}]}
computed: {c: "{{ vars.n + 1 }}", h: "{{ facts.arch }}"}
resources:
- {id: a, type: command, with: {program: /a, args: ["{{ vars.h }}"], register: r}, tags: [t]}
- {id: u, use: c.yaml, loop: [1, 2], with: {k: "{{ vars.s }}", p: "{{ item }}"}, when: registers.r.changed, on_change: [a], notify: [h]}
handlers: [{id: h, service: s, action: reload, check: {program: /c}}]`

const fuzzedComponent = `version: 1
inputs: {k: {type: string, sensitive: true}, p: {type: string}}
resources: [{id: f, type: file, with: {path: "/{{ vars.p }}", content: "{{ vars.k }}"}}]`

func expandFuzzed(dir, root, component string) (*document.Files, *model.Expansion, error) {
	for name, text := range map[string]string{"r.yaml": root, "c.yaml": component} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return nil, nil, err
		}
	}
	files := new(document.Files)
	r, err := recipe.Load(files, filepath.Join(dir, "r.yaml"))
	if err != nil {
		return nil, nil, err
	}
	x, err := model.Expand(r, nil)
	return files, x, err
}

// evaluate takes a program through all that a host would ask of it.
func evaluate(p *model.Program) {
	p.SensitiveTexts(model.Sources{})
	run := model.NewRun(p, debian, model.Sources{})
	run.Conflicts()
	for _, n := range p.Nodes {
		if holds, _ := run.Condition(n); holds.IsTrue() || holds.Kind == value.Unknown {
			run.Bind(n)
		}
	}
	for _, h := range p.Handlers {
		run.BindHandler(h)
	}
}

func FuzzAValidRecipeIsValidInTheStream(f *testing.F) {
	dir := f.TempDir()
	f.Add(fuzzedRecipe, fuzzedComponent)
	f.Fuzz(func(t *testing.T, root, component string) {
		files, x, err := expandFuzzed(dir, root, component)
		if err != nil && root == fuzzedRecipe && component == fuzzedComponent {
			t.Fatal(err)
		} else if err != nil || x.Missing() != nil {
			return
		}
		p, err := model.Compile(files, x.Records(execution))
		if err != nil {
			t.Fatal(err)
		}
		evaluate(p)
	})
}

func FuzzRecordsAreRefusedOrCanBeRun(f *testing.F) {
	files, x, err := expandFuzzed(f.TempDir(), fuzzedRecipe, fuzzedComponent)
	if err != nil {
		f.Fatal(err)
	}
	seed, _ := json.Marshal(x.Records(execution))
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var records model.Records
		if json.Unmarshal(data, &records) != nil {
			return
		}
		if p, err := model.Compile(files, records); err == nil {
			if evaluate(p); len(p.Nodes) != len(records.Resources) {
				t.Errorf("%d resources became %d nodes", len(records.Resources), len(p.Nodes))
			}
		}
	})
}
