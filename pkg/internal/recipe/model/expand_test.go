package model_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
)

func TestEachFaultIsReportedOnceAtItsLine(t *testing.T) {
	file := func(with string) string { return "resources:\n- {id: a, type: file, with: {" + with + "}}\n" }
	const secretVar, hiddenVar = "vars: {s: {secret: s.age}}\n", "vars: {s: {value: x, sensitive: true}}\n"
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"vars: {a: null}", 2, `"a" has no value`},
		{"vars: {a: {value: 1, secret: s.age}}", 2, "both value and secret"},
		{"vars: {a: {value: 1, sensitiv: true}}", 2, `did you mean "sensitive"`},
		{"vars: {a: {secret: s.age, sensitive: false}}", 2, "always sensitive"},
		{"vars: {a: {secret: plain}}", 2, "age"},
		{"vars: {a: {secret: ../s.age}}", 2, "must stay inside"},
		{"vars: {a: {secret: /s.age}}", 2, "must be relative"},
		{"vars: {a: {secret: link/s.age}}", 2, "symbolic link"},
		{"vars: {a: {secret: '{{ x }}.age'}}", 2, "not interpolated"},
		{"vars: {a: {vaule: x, sensitive: yes}}", 2, "but no value"},
		{"resources:\n- {id: a, type: user, with: {name: a, password_hash: $6$x}}", 3, "must be {secret: PATH}"},
		{"resources:\n" + command("a", "loop: [], depends_on: [b]"), 3, "no resource has that id"},
		{"resources:\n" + command("a", "loop: []") + command("a", ""), 3, "used twice"},
		{"resources:\n- {id: a, type: '', with: {}}", 3, `unknown type ""`},
		{"backup: {paths: [/]}", 2, "cannot be /"},
		{"backup: {paths: [/a, /a]}", 2, "listed twice"},
		{"backup: {paths: [etc]}", 2, "absolute"},
		{"resources:\n- {id: a, type: flie, with: {}}", 3, `did you mean "file"`},
		{"resources:\n- {id: a, type: file}", 3, `needs the field "with"`},
		{"resources:\n- {id: a, type: file, with: [x]}", 3, "with must be a map"},
		{"resources:\n- {id: a, type: file, loop: [], with: {pth: /a}}", 3, `did you mean "path"`},
		{"resources:\n- {id: a, type: file, when: false, with: {path: /a, mode: 99}}", 3, "octal"},
		{"resources:\n- {id: a, type: file, when: false, with: {path: /a, content: {secret: plain}}}", 3, "age"},
		{file("path: /a/../b"), 3, "clean path"},
		{file(`path: "/{{ facts.hostname }}"`), 3, "path cannot use facts"},
		{file(`path: /a, source: "{{ facts.hostname }}"`), 3, "source cannot use facts"},
		{file(`path: /a, content: "{{ facts.os.nmae }}"`), 3, `"name"`},
		{file(`path: /a, content: "{{ item }}"`), 3, "item"},
		{file(`path: /a, content: "{{ staged }}"`), 3, "staged"},
		{file("path: /a, source: missing"), 3, "no such file"},
		{file("path: /a, source: pipe"), 3, "not a regular file"},
		{"vars: {port: 1}\n" + file(`path: /a, content: "{{ vars.prot }}"`), 4, `did you mean "port"`},
		{"vars: {m: {value: {secret: s.age}}}\n" + file(`path: /a, content: "{{ vars.m }}"`), 4, "from an expression"},
		{hiddenVar + file(`path: "/{{ vars.s }}"`), 4, "path cannot use a sensitive value"},
		{hiddenVar + "resources:\n" + command(`"{{ vars.s }}"`, ""), 4, "id cannot use a sensitive value"},
		{secretVar + "resources:\n- {id: a, type: command, with: {program: /a, args: ['{{ vars.s }}']}}", 4, "args cannot use the secret"},
		{secretVar + "resources:\n" + command("a", `when: vars.s == ""`), 4, "when cannot use the secret"},
		{"resources:\n" + command("a", `when: "'yes'"`), 3, ""},
		{"resources:\n" + command("a", "when: false && vars.nope"), 3, "vars.nope is not defined"},
		{"resources:\n" + command("a", "") + command("a", ""), 4, "used twice (also at r.yaml:3"},
		{"resources:\n" + command("a", "loop: [1]") + command("a", ""), 4, "used twice"},
		{"resources:\n" + command(`""`, ""), 3, "id is empty"},
		{"resources:\n" + command("web", "") + command("b", "loop: [1, 2], depends_on: [wbe]"), 4, `did you mean "web"`},
		{"resources:\n" + command("a", "loop: [1]") + command("b", "depends_on: ['a[1]']"), 4, "no resource has that id"},
		{"resources:\n" + command("a", "on_change: ['b[]']"), 3, "no resource has that id"},
		{"resources:\n" + command("a", "on_change: []"), 3, "could never run"},
		{"resources:\n" + command("a", "notify: [h]"), 3, "no handler has that id"},
		{"resources:\n" + command("a", "depends_on: [a]"), 3, "cycle: a -> a"},
		{"resources:\n" + command("x", "depends_on: [a]") + command("a", "depends_on: [b]") + command("b", "on_change: [a]"), 4, "cycle: a -> b -> a"},
		{"resources:\n" + command("a", "loop: x"), 3, "loop must be a list"},
		{"resources:\n" + command("a", "loop: ['{{ facts.arch }}']"), 3, "loop cannot use facts"},
		{"resources:\n- {id: a, type: command, loop: [1, 2], with: {program: /a, register: r}}", 3, "looped command cannot register"},
		{"resources:\n- {id: a, type: command, with: {program: /a, register: r}}\n- {id: b, type: command, with: {program: /a, register: r}}", 4, "registers the name"},
		{"resources:\n- {id: a, type: command, with: {program: /a, register: r}}\n" + command("b", "when: registers.r.changed"), 4, "depends_on"},
		{"resources:\n- {id: a, type: command, with: {program: /a, changed_when: result.exit == 0}}", 3, "exit"},
		{file("path: /a") + "- {id: b, type: directory, when: true, with: {path: /a}}", 4, `"a" and "b" both own the path "/a"`},
		{"resources:\n- {id: a, type: user, loop: [1001, 1002], with: {name: x, uid: '{{ item }}'}}", 3, `"a[0]" and "a[1]" both own the user`},
		{"handlers:\n- {id: h, service: a, action: stop}", 3, "action cannot be"},
		{"handlers:\n- {id: h, service: 'a b', action: reload}", 3, "service"},
		{"handlers:\n- {id: h, service: a, action: reload, check: {program: nginx}}", 3, "absolute"},
		{"handlers:\n- {id: h, service: a, action: reload}\n- {id: h, service: b, action: reload}", 4, "used twice"},
	} {
		t.Run(c.want, func(t *testing.T) {
			f := newFolder(t)
			f.encrypt("s.age")
			f.write("plain", "text")
			f.must(os.Symlink(".", "link"))
			f.must(syscall.Mkfifo("pipe", 0o600))
			_, err := f.expand(c.text)
			f.fails(err, c.want)
			if problems := diag.Problems(err); len(problems) != 1 || problems[0].At.File != "r.yaml" || problems[0].At.Line != c.line {
				t.Errorf("want one problem on line %d of\n%s\ngot:\n%v", c.line, c.text, err)
			}
		})
	}
}

func TestAllFaultsComeTogetherInFileOrder(t *testing.T) {
	_, err := newFolder(t).expand("resources:\n" + command("a", "depends_on: [z]") + command("b", "wen: x") +
		"- {id: c, type: file, with: {path: c}}\nvars: {v: null}\nhandler: []\n")
	var lines []int
	for _, p := range diag.Problems(err) {
		lines = append(lines, p.At.Line)
	}
	if fmt.Sprint(lines) != "[3 4 5 6 7]" {
		t.Errorf("problems on lines %v:\n%v", lines, err)
	}
}

func TestAResourceIsDelayedUntilItsDependenciesAreDone(t *testing.T) {
	p := newFolder(t).program("resources:\n" + command("a", "depends_on: ['c[0]']") + command("b", "on_change: [c]") +
		command("x", "") + command("c", "loop: [1, 2]") + command(`"n-{{ item }}"`, "loop: [p]"))
	if got := labels(p); got != "x c[0] a c[1] b n-p[0]" {
		t.Errorf("order is %s", got)
	}
}

func TestOnChangeOfAnEmptyLoopNeverHolds(t *testing.T) {
	p := newFolder(t).program("resources:\n" + command("none", "loop: []") + command("a", "on_change: [none]") + command("b", "depends_on: [none]"))
	if a, b := p.Nodes[0], p.Nodes[1]; !a.OnChange || b.OnChange || len(a.Edges)+len(b.Edges) != 0 {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func TestAnEmptyLoopMayUseARegister(t *testing.T) {
	p := newFolder(t).program(`resources:
- {id: a, type: command, with: {program: /a, register: r}}
- {id: b, type: file, loop: [], depends_on: [a], with: {path: "/{{ item }}", content: "{{ registers.r.stdout }}"}}`)
	if got := labels(p); got != "a" {
		t.Errorf("got %s", got)
	}
}

func TestAFieldHasOneTypeInTheStreamHoweverItIsTyped(t *testing.T) {
	f := newFolder(t)
	_, wire := f.records(`resources:
- {id: a, type: directory, when: TRUE, with: {path: /a, parents: TRUE, purge: no, mode: 750}}
- {id: b, type: command, with: {program: /a, args: [TRUE], timeout_seconds: "22", changed_when: False}}`)
	f.contains(wire, `"when":true`, `"parents":true,"purge":false,"mode":"750"`, `"args":["TRUE"],"timeout_seconds":22,"changed_when":false`)
}

func TestTheValuesOfASkippedResourceAreNotEvaluated(t *testing.T) {
	p := newFolder(t).program(`
vars: {cert: ""}
resources:
- {id: a, type: file, when: vars.cert != "", with: {path: "{{ vars.cert }}", source: "{{ vars.cert }}"}}
- {id: b, type: link, when: item.link, with: {path: "{{ item.path }}", target: "{{ item.to }}"},
   loop: [{link: false}, {link: true, path: /b, to: c}]}`)
	run := model.NewRun(p, debian, model.Sources{})
	for i, want := range []bool{false, false, true} {
		if holds, err := run.Condition(p.Nodes[i]); err != nil || holds.IsTrue() != want {
			t.Errorf("%s: %v, %v", p.Nodes[i].Label(), holds, err)
		}
	}
}

func TestHeldTextReadsNoFile(t *testing.T) {
	f := newFolder(t)
	f.write("src", "x")
	f.encrypt("s.age")
	for _, text := range []string{
		"include: [src]",
		"vars: {s: {secret: s.age}}",
		"resources: [{id: a, type: file, with: {path: /a, source: src}}]",
		"resources: [{id: a, type: template, when: false, with: {path: /a, source: src}}]",
		"resources: [{id: a, type: file, with: {path: /a, content: {secret: s.age}}}]",
	} {
		var files document.Files
		files.Hold("manifest", []byte("version: 1\n"+text))
		r, err := recipe.LoadHeld(&files, "manifest")
		f.must(err)
		_, err = model.Expand(r, nil)
		f.fails(err, "recipe text cannot use")
	}
}

func BenchmarkTenThousandResources(b *testing.B) {
	var text strings.Builder
	text.WriteString("version: 1\nvars: {port: 80}\nresources:\n")
	for i := range 10_000 {
		fmt.Fprintf(&text, "- {id: f%d, type: file, with: {path: /srv/%[1]d, content: 'port {{ vars.port }}', mode: 0644}}\n", i)
	}
	var files document.Files
	files.Hold("r.yaml", []byte(text.String()))
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	var x *model.Expansion
	b.Run("expand", func(b *testing.B) {
		for b.Loop() {
			r, err := recipe.LoadHeld(&files, "r.yaml")
			must(err)
			x, err = model.Expand(r, nil)
			must(err)
		}
	})
	b.Run("compile and bind", func(b *testing.B) {
		for b.Loop() {
			p, err := model.Compile(&files, x.Records(execution))
			must(err)
			run := model.NewRun(p, debian, model.Sources{})
			for _, n := range p.Nodes {
				_, err := run.Bind(n)
				must(err)
			}
		}
	})
}
