package model_test

import (
	"regexp"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
)

const everyField = `{version: 1, vars: {v: {value: x, sensitive: true}, p: y, l: [a]}, backup: {paths: [/b]}, targets: {hosts: [h]},
resources: [
 {id: a, type: command, with: {program: /a, args: [x], env: {A: b}, register: r, changed_when: true, success_codes: [0]}, sensitive: false},
 {id: b, type: file, when: true, depends_on: [a], notify: [h], with: {path: /f, content: x, mode: 644, validate: {program: /v}}},
 {id: c, type: template, loop: [1], on_change: [b], with: {path: /t, source: src, vars: {k: v}, engine: jinja}, sensitive: true},
 {id: d, type: user, when: false, with: {name: u, groups: [g], uid: 1}}],
handlers: [{id: h, service: s, action: reload, check: {program: /c}}]}`

func TestWhateverStandsInAFieldIsRefusedOrAlsoValidInTheStream(t *testing.T) {
	f := newFolder(t)
	f.write("src", "x")
	for _, at := range regexp.MustCompile(`: ([\w/]+|\[[\w/]+\])`).FindAllStringSubmatchIndex(everyField, -1) {
		for _, odd := range []string{`""`, "null", "[]", "{}", "[null]", `[""]`, "0", "false", `"{{ vars.v }}"`, `"{{ vars.l }}"`, `"{{ facts.arch }}"`, "{ref: x}"} {
			text := everyField[:at[2]] + odd + everyField[at[3]:]
			f.write("r.yaml", text)
			var files document.Files
			r, err := recipe.Load(&files, "r.yaml")
			if err != nil {
				continue
			}
			if x, err := model.Expand(r, nil); err == nil {
				if _, err := model.Compile(&files, x.Records(execution)); err != nil {
					t.Errorf("%s after %q: %v", odd, everyField[max(0, at[2]-20):at[2]], err)
				}
			} else if text == everyField {
				t.Fatal(err)
			}
		}
	}
}
