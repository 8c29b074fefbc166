package model_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/facts"
)

func TestARegisterIsUnknownUntilItsCommandHasRun(t *testing.T) {
	f := newFolder(t)
	p := f.program(`
resources:
- {id: a, type: command, with: {program: /a, register: r}}
- {id: b, type: file, depends_on: [a], when: registers.r.exit_code == 0, with: {path: /b, content: "got {{ registers.r.stdout }}"}}`)
	run, b := model.NewRun(p, debian, model.Sources{}), p.Nodes[1]
	if holds, err := run.Condition(b); err != nil || holds.Kind != value.Unknown {
		t.Errorf("the condition gives %v, %v", holds, err)
	}
	if _, err := run.Bind(b); !errors.Is(err, kind.ErrUnknown) {
		t.Errorf("binding gives %v", err)
	}
	run.Register(p.Nodes[0], value.MapOf(
		value.Field{Name: "exit_code", Value: value.Integer(0)},
		value.Field{Name: "stdout", Value: value.Text("{{ facts.arch }}")},
	))
	if holds, err := run.Condition(b); err != nil || !holds.IsTrue() {
		t.Errorf("the condition gives %v, %v", holds, err)
	}
	f.contains(f.specOf(run, b), "got {{ facts.arch }}")
}

const secretRecipe = `
vars: {pw: {secret: pw.age}, unused: {secret: unused.age}}
resources:
- {id: gone, type: file, with: {path: /gone, state: absent, content: "{{ vars.pw }}"}}
- {id: gone2, type: file, with: {path: /gone2, state: absent, content: {secret: whole.age}}}
- {id: rendered, type: template, with: {path: /t, source: t.tmpl}}
- {id: inline, type: file, with: {path: /a, content: "<{{ vars.pw }}>"}}
- {id: whole, type: file, with: {path: /b, content: {secret: whole.age}}}`

func TestSecretsAreDecryptedOnlyWhenNeeded(t *testing.T) {
	f := newFolder(t)
	f.write("t.tmpl", "{{ vars.pw }}")
	for _, name := range []string{"pw.age", "unused.age", "whole.age"} {
		f.encrypt(name)
	}
	p := f.program(secretRecipe)
	var asked []string
	run := model.NewRun(p, debian, model.Sources{Secret: func(path string) ([]byte, error) {
		asked = append(asked, filepath.Base(path))
		return []byte("s3\n\n"), nil
	}})
	for i, want := range []string{"[]", "[]", "[pw.age]", "[pw.age]", "[pw.age whole.age]"} {
		b, err := run.Bind(p.Nodes[i])
		if f.must(err); fmt.Sprint(asked) != want || !b.Sensitive || (len(p.Nodes[i].Secrets) == 0) != (want == "[]") {
			t.Errorf("%s needs %v, has asked for %v, and sensitive is %v", p.Nodes[i].ID, p.Nodes[i].Secrets, asked, b.Sensitive)
		}
	}
	f.contains(f.specOf(run, p.Nodes[3]), "<s3\n>")

	// Another run of the same program has none of the first one's plaintext.
	noKey := errors.New("no key")
	other := model.NewRun(p, debian, model.Sources{Secret: func(string) ([]byte, error) { return nil, noKey }})
	for _, n := range p.Nodes[2:] {
		if b, err := other.Bind(n); !errors.Is(err, noKey) || !b.Sensitive {
			t.Errorf("%s: %v, and sensitive is %v", n.ID, err, b.Sensitive)
		}
	}
}

func TestSecretUsesListsFilesThatAreMissing(t *testing.T) {
	f := newFolder(t)
	f.write("t.tmpl", "{{ vars.pw }}")
	f.write("r.yaml", "version: 1"+secretRecipe)
	r, err := recipe.Load(new(document.Files), "r.yaml")
	f.must(err)
	uses, err := model.SecretUses(r)
	f.must(err)
	f.contains(fmt.Sprint(uses), "/unused.age vars.unused}", "/pw.age rendered}", "/whole.age gone2}", "/whole.age whole}")
}

func TestTwoOwnersConflictOnlyWhereBothApply(t *testing.T) {
	f := newFolder(t)
	p := f.program(`
resources:
- {id: a, type: file, when: facts.os.family == "debian", with: {path: /a}}
- {id: b, type: directory, when: facts.hostname == "db1", with: {path: /a}}
- {id: m, type: file_merge, loop: [x, y], with: {path: /m, merge: line, line: "{{ item }}"}}
- {id: s, type: service, loop: [stopped, running], with: {name: s, state: "{{ item }}"}}`)
	f.must(model.NewRun(p, debian, model.Sources{}).Conflicts())
	f.fails(model.NewRun(p, facts.Classify("ID=debian", "x86_64", "db1"), model.Sources{}).Conflicts(), `"a" and "b" both own the path "/a"`)
}
