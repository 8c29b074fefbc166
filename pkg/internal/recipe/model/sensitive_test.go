package model_test

import (
	"slices"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
)

func TestEverySensitiveValueIsOfferedForMasking(t *testing.T) {
	f := newFolder(t)
	f.encrypt("s.age")
	f.write("t.tmpl", "is {{ vars.token.pin }}")
	p := f.program(`
vars: {public: shown, token: {value: {pin: 1234, on: true}, sensitive: true}}
resources:
- {id: a, type: file, sensitive: true, with: {path: /a, mode: 600, content: "own {{ vars.public }}"}}
- {id: b, type: file, with: {path: /b, content: {secret: s.age}}}
- {id: c, type: file, sensitive: true, with: {path: /c, content: "on {{ facts.hostname }}"}}
- {id: d, type: template, with: {path: /d, source: t.tmpl}}
- {id: e, type: file, with: {path: /e, content: plain}}
handlers: [{id: h, service: s, action: reload, sensitive: true, check: {program: /c, args: [word]}}]`)
	var later []string
	sources := model.Sources{
		Secret: func(string) ([]byte, error) { return []byte("hush"), nil },
		Learn:  func(text string) { later = append(later, text) },
	}
	if got, want := p.SensitiveTexts(sources), []string{"1234", "own shown", "hush", "word"}; !slices.Equal(got, want) {
		t.Errorf("known at the start: %q", got)
	}
	run := model.NewRun(p, debian, sources)
	for _, n := range p.Nodes {
		f.specOf(run, n)
	}
	if want := []string{"own shown", "hush", "on web1", "is 1234"}; !slices.Equal(later, want) {
		t.Errorf("learnt later: %q", later)
	}
}
