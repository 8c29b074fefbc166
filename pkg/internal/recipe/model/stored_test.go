package model_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/stream"
)

// The records and the keys here are as saved plans and debts on hosts have them: never update them.
func TestAStoredStreamOfComponentsKeepsItsMeaning(t *testing.T) {
	f := newFolder(t)
	const stored = `{"record":"begin","version":1,"requires":["components","computed","partial"]}
{"record":"vars","vars":[{"name":"arch","expression":"{{ facts.arch }}","from":"computed"}]}
{"record":"vars","scope":"site[1]","origin":"r.yaml:4","when":"item.port > 1","item":{"name":"blog","port":2},"vars":[{"name":"on","expression":"{{ item.name }}-{{ vars.arch }}","type":"string","choices":["blog-x86_64"],"from":"use"}]}
{"record":"resource","id":"site[1]/conf","type":"file","with":{"path":"/blog","content":"{{ vars.on }}"},"tags":["web"]}
{"record":"resource","id":"site[1]/load","type":"command","with":{"program":"/a"},"on_change":["site[1]/conf"]}
{"record":"files","named":["/blog","/shop"]}
{"record":"partial","tags":["web"],"selected":2,"left_out":3,"waiting":[{"id":"warm","on_change":["site"]}]}
{"record":"end"}`
	var records model.Records
	for in := stream.NewReader(strings.NewReader(stored)); ; {
		line, err := in.Next()
		if f.must(err); line.Kind == stream.KindEnd {
			break
		} else if line.Kind != stream.KindBegin {
			f.must(records.Add(line))
		}
	}
	p := f.compile(records)
	run := model.NewRun(p, debian, model.Sources{})
	f.contains(f.specOf(run, p.Nodes[0]), "|blog-x86_64|")
	f.equal(fmt.Sprint(p.Named, p.Nodes[0].Owes, p.Nodes[0].Conditional()), "[/blog /shop] [warm] true")
	f.equal(strings.Join(p.Nodes[1].Keys, " "), "site[75ba9b580fcb0c4b818a0c943ae9ffd0]/load site[7ef62ffd876a7881d1f52f0194b0fb1d]/load")
}

const everyFieldOfAUse = `{version: 1, inputs: {i: {type: string, default: x, choices: [x], sensitive: false}},
vars: {v: {value: x, sensitive: true}, l: [a]}, computed: {c: x},
resources: [
 {id: a, type: command, with: {program: /a, register: r}, tags: [t]},
 {id: u, use: c, when: true, loop: [1], with: {s: x, k: x, l: [a], d: x}, on_change: [a], notify: [h], tags: [t], sensitive: false},
 {id: w, use: c, when: false, with: {s: y, k: y, l: [b], d: y}, depends_on: ['u[0]/f']},
 {id: z, use: c, loop: [2], with: {s: z, k: z, l: [c], d: z}, sensitive: true}],
handlers: [{id: h, service: s, action: reload}]}`

func TestWhateverStandsInAUseIsRefusedOrAlsoValidInTheStream(t *testing.T) {
	f := newFolder(t)
	f.component("c/main.yaml", `inputs: {s: {type: string}, k: {type: string, sensitive: true}, l: {type: list}}
vars: {d: x}
computed: {p: "/{{ vars.s }}"}
handlers: [{id: own, service: "a{{ vars.s }}", action: reload, check: {program: /c, args: ["{{ vars.d }}"]}}]
resources:
- {id: f, type: file, loop: "{{ vars.l }}", with: {path: "{{ vars.p }}/x{{ item }}", content: "{{ vars.k }}{{ vars.d }}"}, notify: [own]}
- {id: "g{{ vars.s }}", type: command, when: vars.d != "", with: {program: /a, args: ["{{ vars.d }}"]}, on_change: [f]}`)
	for _, at := range regexp.MustCompile(`: ([\w/]+|\[[\w/]+\])`).FindAllStringSubmatchIndex(everyFieldOfAUse, -1) {
		for _, odd := range []string{everyFieldOfAUse[at[2]:at[3]], `""`, "null", "[]", "{}", "0", "false", `"{{ vars.v }}"`, `["{{ vars.v }}"]`, `"{{ vars.l }}"`, `"{{ vars.l.x }}"`, `"{{ facts.arch }}"`, `"\\{{ x }}"`} {
			text := everyFieldOfAUse[:at[2]] + odd + everyFieldOfAUse[at[3]:]
			f.write("r.yaml", text)
			var files document.Files
			r, err := recipe.Load(&files, "r.yaml")
			if err != nil {
				continue
			}
			if x, err := model.Expand(r, nil); err == nil && x.Missing() == nil {
				if p, err := model.Compile(&files, x.Records(execution)); err != nil {
					t.Errorf("%s after %q: %v", odd, everyFieldOfAUse[max(0, at[2]-20):at[2]], err)
				} else {
					evaluate(p)
				}
			} else if text == everyFieldOfAUse {
				t.Fatal(err)
			}
		}
	}
}
