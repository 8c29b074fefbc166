package model_test

import (
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

func TestAnInputWithoutAValueIsUnknownAndAllElseIsChecked(t *testing.T) {
	f := newFolder(t)
	f.component("site.yaml", site)
	const inputs = `inputs: {name: {type: string}, more: {type: list}, on: {type: boolean}}
backup: {paths: ["/{{ vars.name }}"]}
handlers: [{id: "h-{{ vars.name }}", service: "{{ vars.name }}", action: reload}]
resources:
- {id: "a-{{ vars.name }}", type: template, when: vars.on, with: {path: "/{{ vars.name }}", source: "{{ vars.name }}.tmpl"}, notify: [h-x]}
- {id: b, type: file, with: {path: "/{{ vars.name }}/b"}, when: 'vars.name in ["a"] and vars.on == false and "b" in vars.more', depends_on: [a-x, "each[3]/conf"]}
- {id: one, use: site.yaml, with: {domain: "{{ vars.name }}"}}
- {id: each, use: site.yaml, loop: "{{ vars.more }}", with: {domain: "{{ item }}"}}
`
	x, err := f.expand(inputs)
	f.must(err)
	if len(x.Missing()) != 3 {
		t.Errorf("missing are %v", x.Missing())
	}
	for entry, want := range map[string]string{
		`type: file, with: {path: "/{{ vars.name }}", mode: wide}`:  "octal mode",
		`type: file, with: {path: "/{{ vars.more }}"}`:              `path needs text here, but the input "more" is a list`,
		`type: file, with: {path: /c}, when: vars.name`:             `when needs true or false here`,
		`type: file, with: {path: /c}, when: vars.name > 1`:         `cannot compare text with a number`,
		`type: file, with: {path: /c}, when: 'vars.on == "yes"'`:    `cannot compare`,
		`type: file, with: {path: /c}, loop: "{{ vars.name }}"`:     `loop needs a list here`,
		`type: command, with: {program: /c, args: "{{ vars.on }}"}`: `args needs a list here`,
		`use: site.yaml, with: {domain: "{{ vars.more }}"}`:         `with.domain needs text here`,
	} {
		_, err = f.expand(inputs + "- {id: c, " + entry + "}")
		f.fails(err, want)
	}
}

func TestAnInputKeepsToItsTypeAndChoices(t *testing.T) {
	f := newFolder(t)
	flag := func(text string) model.Override {
		return model.Override{Name: "x", Value: value.Text(text), From: model.FromFlag}
	}
	for _, c := range []struct{ input, given, want string }{
		{"{type: number}", "8080", `"value":8080`},
		{"{type: string, default: 1.10}", "", `"value":"1.10"`},
		{"{type: boolean}", "yes", `"value":true`},
		{"{type: number, choices: [1, 2]}", "2.0", `{"number":"2.0"}`},
		{"{type: list, choices: [a, b]}", "[b]", `"value":["b"]`},
		{"{type: list, choices: [a, b]}", "[c]", `an item of --var x cannot be "c"`},
		{"{type: string, choices: [small, large]}", "lagre", `(did you mean "large"?)`},
		{"{type: string, choices: [a], default: b}", "", `the default of x cannot be "b"`},
		{"{type: number, choices: [a]}", "", `a choice must be a number`},
		{"{type: map}", "3", `--var x must be a map`},
		{"{type: strnig}", "", `(did you mean "string"?)`},
		{"{type: int}", "", `(use one of: string, number,`},
		{"string", "", `must be a map, such as {type: string}`},
		{"{type: string, sensitive: true}", "a", `a command line is not private`},
	} {
		var overrides []model.Override
		if c.given != "" {
			overrides = append(overrides, flag(c.given))
		}
		text := "inputs: {x: " + c.input + "}"
		if _, err := f.expand(text, overrides...); err != nil {
			f.contains(err.Error(), c.want)
		} else {
			_, wire := f.records(text, overrides...)
			f.contains(wire, c.want)
		}
	}
}

func TestComputedVarsUseEachOtherInAnyOrder(t *testing.T) {
	f := newFolder(t)
	_, wire := f.records(`computed: {conf: "{{ vars.root }}/conf", root: "/srv/{{ vars.app }}", twice: "{{ vars.n * 2 }}"}
vars: {app: shop, n: 2}
resources: [{id: a, type: file, with: {path: "{{ vars.conf }}"}}]`, model.Override{Name: "app", Value: value.Text("blog"), From: model.FromFlag})
	f.contains(wire, `"path":"/srv/blog/conf"`, `{"name":"twice","value":4,"from":"computed"}`)
	for text, want := range map[string]string{
		`computed: {a: "{{ vars.b }}", b: "{{ vars.a }}"}`: "cycle: a -> b -> a",
		`computed: {a: "{{ vars.a }}{{ facts.arch }}"}`:    "cycle: a -> a",
		"vars: {a: 1}\ncomputed: {a: 2}":                   "declared twice",
		`computed: {a: "{{ item }}"}`:                      "item",
		"computed: {a: }":                                  "has no value",
		"computed: {a: '{{ facts.arch }}'}\nresources:\n" + command("a", "loop: ['{{ vars.a }}']"): "depends on facts",
	} {
		_, err := f.expand(text)
		f.fails(err, want)
	}
}

func TestBracesInAPlainVarThatReachAPathGetOneWarning(t *testing.T) {
	f := newFolder(t)
	x, err := f.expand(`vars: {app: shop, root: "/srv/{{ vars.app }}", text: "{{ vars.other }}"}
resources:
- {id: a, type: file, loop: [1, 2], with: {path: "{{ vars.root }}/{{ item }}", content: "{{ vars.text }}"}}`)
	f.must(err)
	if len(x.Warnings()) != 1 {
		t.Fatalf("the warnings are %v", x.Warnings())
	}
	f.contains(x.Warnings()[0].Error(), "r.yaml:2:25", `"root"`, "computed")
}
