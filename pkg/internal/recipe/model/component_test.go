package model_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/facts"
)

// component writes a recipe whose first line is its version.
func (f folder) component(name, text string) { f.write(name, "version: 1\n"+text) }

func node(p *model.Program, label string) *model.Node {
	return p.Nodes[slices.IndexFunc(p.Nodes, func(n *model.Node) bool { return n.Label() == label })]
}

func edges(n *model.Node) string {
	var all []string
	for _, e := range n.Edges {
		all = append(all, map[model.EdgeKind]string{model.OnChange: "~"}[e.Kind]+e.To.Label())
	}
	return strings.Join(all, " ")
}

func (f folder) equal(got, want string) {
	f.Helper()
	if got != want {
		f.Errorf("got  %s\nwant %s", got, want)
	}
}

const site = `inputs:
  domain: {type: string}
  port: {type: number, default: 80}
vars: {root: /srv}
computed: {home: "{{ vars.root }}/{{ vars.domain }}"}
resources:
- {id: www, type: directory, with: {path: /srv}}
- {id: conf, type: file, with: {path: "{{ vars.home }}", content: "{{ vars.port + 1 }}"}, depends_on: [www], notify: [reload]}
handlers: [{id: reload, service: nginx, action: reload}]`

func TestAUseBecomesResourcesWithScopedIDs(t *testing.T) {
	f := newFolder(t)
	f.component("site/main.yaml", site)
	p := f.program(`
vars: {sites: [{domain: a}, {domain: b}], port: 1}
resources:
` + command("last", "on_change: [shop], depends_on: ['extra[1]/conf']") + command("first", "") + `
- {id: shop, use: site, with: {domain: shop, port: "8080"}, depends_on: [first]}
- {id: extra, use: site/main.yaml, loop: "{{ vars.sites }}", with: {domain: "{{ item.domain }}", root: /opt}}
` + command("all", "depends_on: [extra]"))
	f.equal(labels(p), "first shop/www shop/conf extra[0]/www extra[0]/conf extra[1]/www extra[1]/conf last all")
	f.equal(edges(node(p, "last")), "extra[1]/conf ~shop/www ~shop/conf")
	f.equal(edges(node(p, "shop/conf")), "shop/www first")
	f.equal(edges(node(p, "all")), "extra[0]/www extra[0]/conf extra[1]/www extra[1]/conf")
	run := model.NewRun(p, debian, model.Sources{})
	f.contains(f.specOf(run, node(p, "shop/conf")), "/srv/shop|", "8081|")
	f.contains(f.specOf(run, node(p, "extra[1]/conf")), "/opt/b|", "|81|")
	if len(p.Handlers) != 1 || node(p, "extra[1]/conf").Notify[0] != p.Handlers[0] {
		t.Errorf("there are %d handlers", len(p.Handlers))
	}
	f.must(run.Conflicts())
}

func TestWhatAUseSaysHoldsForAllItsResources(t *testing.T) {
	f := newFolder(t)
	f.component("in.yaml", "resources:\n"+command("a", "notify: [outer]")+command("b", "on_change: [a], when: facts.arch == 'x86_64'"))
	f.component("mid.yaml", "resources: [{id: in, use: in.yaml}]")
	p := f.program(`
handlers: [{id: outer, service: s, action: reload}, {id: also, service: t, action: reload}]
resources:
- {id: probe, type: command, with: {program: /a, register: r}}
- {id: x, use: mid.yaml, on_change: [probe], notify: [also], sensitive: true, loop: [debian, redhat], when: facts.os.family == item and registers.r.changed}`)
	a, b := node(p, "x[0]/in/a"), node(p, "x[0]/in/b")
	f.equal(edges(a)+", "+edges(b), "~probe, probe ~x[0]/in/a")
	if !a.Sensitive || len(a.Notify) != 2 || len(b.Notify) != 1 {
		t.Errorf("a is %+v", a)
	}
	run := model.NewRun(p, debian, model.Sources{})
	verdicts := func() (all string) {
		for _, n := range p.Nodes[1:] {
			holds, err := run.Condition(n)
			f.must(err)
			all += cmp.Or(holds.Text, "?") + " "
		}
		return all
	}
	f.equal(verdicts(), "? ? false false ")
	run.Register(p.Nodes[0], value.MapOf(value.Field{Name: "changed", Value: value.Boolean(true)}))
	f.equal(verdicts(), "true true false false ")
}

func TestVarsThatNeedAHostOrASecretAreWorkedOutThere(t *testing.T) {
	f := newFolder(t)
	f.encrypt("s.age")
	f.write("c/t.j2", "{{ vars.line }}")
	f.component("c/in.yaml", `inputs: {pw: {type: string, sensitive: true}, arch: {type: string, choices: [x86_64]}}
computed: {line: "{{ vars.pw }}@{{ vars.arch }}"}
resources:
- {id: t, type: template, with: {path: "/t", source: t.j2, engine: jinja}}
- {id: public, type: command, with: {program: /a, args: ["{{ vars.arch }}"]}}`)
	f.component("c/mid.yaml", `inputs: {key: {type: string, sensitive: true}, cpu: {type: string}}
resources: [{id: in, use: in.yaml, with: {pw: "x{{ vars.key }}", arch: "{{ vars.cpu }}"}}]`)
	p := f.program(`computed: {b: "{{ vars.a }}", a: "{{ facts.arch }}"}
resources: [{id: m, use: c/mid.yaml, with: {key: {secret: s.age}, cpu: "{{ vars.b }}"}}]`)
	var learnt []string
	sources := model.Sources{Secret: func(string) ([]byte, error) { return []byte("hush\n"), nil }, Learn: func(s string) { learnt = append(learnt, s) }}
	run := model.NewRun(p, debian, sources)
	f.contains(f.specOf(run, p.Nodes[1]), "|x86_64|")
	if learnt != nil || p.Nodes[1].Sensitive || !p.Nodes[0].Sensitive || !slices.Equal(p.Nodes[0].Secrets, []string{f.dir + "/s.age"}) {
		t.Errorf("the nodes are %+v and %+v", p.Nodes[0], p.Nodes[1])
	}
	f.specOf(run, p.Nodes[0])
	f.equal(learnt[len(learnt)-1], "xhush@x86_64")
	_, err := model.NewRun(p, facts.Classify("ID=debian\n", "aarch64", "a"), sources).Bind(p.Nodes[1])
	f.fails(err, `cannot compute m/in/vars.arch`, `cannot be "aarch64"`)
}

func TestNothingSensitiveOfAUseIsInTheStream(t *testing.T) {
	f := newFolder(t)
	f.component("c.yaml", `inputs: {key: {type: string, sensitive: true, default: HIDDEN0}, name: {type: string}, note: {type: string, default: ""}}
computed: {both: "HIDDEN1 {{ vars.key }} {{ vars.note }}"}
resources: [{id: f, type: file, with: {path: "/{{ vars.name }}", content: "{{ vars.both }}"}}]`)
	records, wire := f.records(`vars: {token: {value: HIDDEN2, sensitive: true}}
resources:
- {id: a, use: c.yaml, with: {name: a}}
- {id: b, use: c.yaml, with: {name: b, key: HIDDEN3}, when: vars.token != "HIDDEN4"}
- {id: c, use: c.yaml, loop: [{n: c, k: HIDDEN5}], with: {name: "{{ item.n }}", key: "{{ item.k }}"}}
- {id: d, use: c.yaml, sensitive: true, loop: [HIDDEN6], with: {name: d, note: "HIDDEN7{{ item }}"}}
- {id: e, use: c.yaml, with: {name: e, note: "HIDDEN8{{ vars.token }}"}}`)
	if strings.Contains(wire, "HIDDEN") {
		t.Errorf("the stream shows a sensitive value:\n%s", wire)
	}
	p := f.compile(records)
	run := model.NewRun(p, debian, model.Sources{})
	for i, want := range []string{"HIDDEN0 |", "HIDDEN3 |", "HIDDEN5 |", "HIDDEN0 HIDDEN7HIDDEN6|", "HIDDEN0 HIDDEN8HIDDEN2|"} {
		f.contains(f.specOf(run, p.Nodes[i]), "|HIDDEN1 "+want)
	}
}

func TestASkippedUseNeedNotMakeSense(t *testing.T) {
	f := newFolder(t)
	f.component("site.yaml", site)
	p := f.program(`vars: {tls: {on: false}}
resources:
- {id: s, use: site.yaml, when: vars.tls.on, with: {domain: "{{ vars.tls.domain }}"}}
` + command("after", "depends_on: [s]"))
	f.equal(edges(node(p, "after")), "s/www s/conf")
	if holds, err := model.NewRun(p, debian, model.Sources{}).Condition(p.Nodes[1]); err != nil || holds.IsTrue() {
		t.Errorf("the condition gives %v, %v", holds, err)
	}
}

func TestTheCommandHandlerOfASkippedUseIsStillChecked(t *testing.T) {
	f := newFolder(t)
	const skipped = "resources: [{id: s, use: c.yaml, when: false}]"
	f.component("c.yaml", "handlers: [{id: h, command: {progam: /bin/true}}]")
	_, err := f.expand(skipped)
	f.fails(err, `did you mean "program"?`, "used at r.yaml")

	f.component("c.yaml", "vars: {tls: {}}\nhandlers: [{id: h, command: {program: '{{ vars.tls.hook }}'}}]")
	if p := f.program(skipped); len(p.Handlers) != 0 {
		t.Errorf("the handlers are %v", p.Handlers)
	}
}

func TestAUseWithACommandHandlerMayDependOnARegister(t *testing.T) {
	f := newFolder(t)
	f.component("c.yaml", "handlers: [{id: h, command: {program: /bin/true}}]\nresources:\n"+command("work", "notify: [h]"))
	p := f.program(`resources:
- {id: probe, type: command, with: {program: /bin/true, register: probe}}
- {id: s, use: c.yaml, depends_on: [probe], when: registers.probe.exit_code == 0}
`)
	if _, err := model.NewRun(p, debian, model.Sources{}).BindHandler(p.Handlers[0]); err != nil {
		t.Error(err)
	}
}

func TestMistakesAroundComponentsAreExplained(t *testing.T) {
	f := newFolder(t)
	f.encrypt("s.age")
	f.component("site.yaml", site)
	f.component("self.yaml", "resources: [{id: again, use: self.yaml}]")
	f.component("aimed.yaml", "targets: {hosts: [a]}")
	f.component("nosy.yaml", "resources:\n"+command("a", "when: vars.mine, depends_on: [top]"))
	f.component("bad.yaml", "resources:\n- {id: a, type: file, with: {pth: /a}}")
	f.component("mid.yaml", "resources:\n- {id: m, use: bad.yaml}")
	f.component("key.yaml", "inputs: {key: {type: string, sensitive: true}}\nresources: [{id: a, type: command, with: {program: /a, args: ['{{ vars.key }}']}}]")
	f.write("broken.yaml", "a: [")
	for entries, want := range map[string]string{
		`{id: s, use: site.yaml, with: {domian: a}}`:                           `r.yaml:3:44: site.yaml has no input or var "domian" (did you mean "domain"?)`,
		`{id: s, use: site.yaml}`:                                              `site.yaml needs the input "domain"`,
		`{id: s, use: site.yaml, with: {domain: a, home: b}}`:                  `which site.yaml computes`,
		`{id: s, use: site.yaml, with: {domain: a, port: eighty}}`:             `with.port must be a number`,
		`{id: s, use: site.yaml, sensitive: true, with: {domain: a, port: x}}`: `not a sensitive value`,
		`{id: s, use: site.yaml, with: {domain: "{{ facts.hostname }}"}}`:      `path cannot use vars.home, which depends on facts`,
		`{id: s, use: site.yaml, with: {domain: "{{ registers.r.stdout }}"}}`:  `with.domain cannot use registers`,
		`{id: s, use: site.yaml, with: {domain: {secret: s.age}}}`:             `does not declare it sensitive`,
		`{id: s, use: site.yaml, with: {domain: "{{ vars.s }}"}}`:              `does not declare it sensitive`,
		`{id: s, use: site.yaml, with: {domain: a}, when: vars.nope}`:          `vars.nope is not defined`,
		`{id: s, use: site.yaml, with: {domain: a}, type: file}`:               `type and use cannot both be set`,
		`{id: s, use: key.yaml, with: {key: "{{ vars.s }}"}}`:                  `args cannot use the secret vars.key`,
		`{id: s, use: site}`:                   `(did you mean "site.yaml"?)`,
		`{id: s, uses: site.yaml}`:             `(did you mean "use"?)`,
		`{id: a/b, use: nosy.yaml}`:            `hold a slash`,
		`{id: s, use: self.yaml}`:              `component cycle: self.yaml -> self.yaml`,
		`{id: s, use: r.yaml}`:                 `component cycle: r.yaml -> r.yaml`,
		`{id: s, use: aimed.yaml}`:             `has targets`,
		`{id: s, use: broken.yaml}`:            `; in s, used at r.yaml:3:13`,
		`{id: s, use: mid.yaml, loop: [1, 2]}`: `bad.yaml:3:30: unknown field "pth" in a file (did you mean "path"?); in s[0]/m, used at mid.yaml:3:3, from r.yaml:3:13`,
		`{id: s, use: mid.yaml, loop: []}`:     `unknown field "pth"`,
		`{id: s, use: nosy.yaml}`:              `a component sees none of its caller's vars`,
		`{id: top, use: site.yaml, with: {domain: a}}, {id: s, use: nosy.yaml}`:        `a component sees none of its caller's ids`,
		`{id: s, use: site.yaml, with: {domain: a}, depends_on: [s/cnof]}`:             `(did you mean "s/conf"?)`,
		`{id: s, use: site.yaml, loop: [1], with: {domain: a}, depends_on: [s/conf]}`:  `name one item, as in "s[0]/conf"`,
		`{id: s, use: site.yaml, with: {domain: a}, notify: [reload]}`:                 `no handler has that id`,
		`{id: s, use: site.yaml, with: {domain: a}}, {id: s, use: nosy.yaml}`:          `the id "s" is used twice`,
		`{id: s, type: file, with: {path: /s}}, {id: s, use: nosy.yaml}`:               `the id "s" is used twice`,
		`{id: s/x, type: file, with: {path: /s}}, {id: s, use: nosy.yaml}`:             `would lie inside the use "s"`,
		`{id: s, use: site.yaml, loop: [1, 2], with: {domain: a, port: "{{ item }}"}}`: `"s[0]/conf" and "s[1]/conf" both own the path "/srv/a"`,
	} {
		_, err := f.expand("vars: {mine: true, s: {secret: s.age}}\nresources: [" + entries + "]")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\n got %v\nwant %s", entries, err, want)
		}
	}
}

func TestOneMistakeIsReportedOnceHoweverOftenItIsUsed(t *testing.T) {
	f := newFolder(t)
	f.component("c.yaml", "resources:\n"+command("a", "depends_on: [typo], when: vars.typo"))
	_, err := f.expand(`resources: [{id: u, use: c.yaml, loop: "{{ range(500) | list }}"}]`)
	if problems := diag.Problems(err); len(problems) != 2 {
		t.Error(err)
	}
}

func TestAComponentThatMultipliesItselfIsRefused(t *testing.T) {
	f := newFolder(t)
	for i := range 40 {
		f.component(fmt.Sprintf("deep%d.yaml", i), fmt.Sprintf("resources: [{id: a, use: deep%d.yaml}]", i+1))
		f.component(fmt.Sprintf("wide%d.yaml", i), fmt.Sprintf("resources: [{id: a, use: wide%d.yaml, loop: [1, 2, 3]}]", i+1))
	}
	f.component("deep40.yaml", "")
	f.component("wide40.yaml", "")
	f.component("many.yaml", `resources: [{id: a, use: deep40.yaml, loop: "{{ range(1000) | list }}"}]`)
	f.program("resources: [{id: a, use: deep9.yaml}]")
	for entry, want := range map[string]string{
		"use: deep8.yaml":  "nested more than 32 deep",
		"use: wide20.yaml": "used more than 50000 times",
		`use: many.yaml, loop: "{{ range(1000) | list }}"`: "used more than 50000 times",
	} {
		_, err := f.expand("resources: [{id: a, " + entry + "}]")
		f.fails(err, want)
	}
}

func TestOnlyTheSameStateMayBeDeclaredTwice(t *testing.T) {
	f := newFolder(t)
	f.write("t", "{{ vars.x }}")
	f.component("c.yaml", "inputs: {x: {type: string}}\nresources: [{id: t, type: template, with: {path: /t, source: t}}]")
	for entries, same := range map[string]bool{
		`{id: a, type: file, with: {path: /a, mode: 644}}, {id: b, type: file, with: {mode: "0644", path: /a}}`:    true,
		`{id: a, type: file, with: {path: /a, state: present}}, {id: b, type: file, when: true, with: {path: /a}}`: true,
		`{id: a, type: file, with: {path: /a, mode: 644}}, {id: b, type: file, with: {path: /a}}`:                  false,
		`{id: a, type: file, with: {path: /a}}, {id: b, type: file, sensitive: true, with: {path: /a}}`:            false,
		`{id: a, use: c.yaml, loop: [1, 2], with: {x: "{{ facts.arch }}"}}`:                                        true,
		`{id: a, use: c.yaml, loop: [1, 2], with: {x: "{{ facts.arch }}{{ item }}"}}`:                              false,
		`{id: a, use: c.yaml, loop: [1, 2], with: {x: "{{ item }}"}}`:                                              false,
	} {
		text := "resources: [" + entries + "]"
		if same {
			f.must(model.NewRun(f.program(text), debian, model.Sources{}).Conflicts())
		} else if _, err := f.expand(text); err == nil || !strings.Contains(err.Error(), "both own") {
			t.Errorf("%s: %v", entries, err)
		}
	}
}

func TestHandlersRunOnceOnlyIfTheyAreTheSame(t *testing.T) {
	f := newFolder(t)
	f.component("c.yaml", `inputs: {url: {type: string}}
handlers: [{id: h, service: nginx.service, action: reload, verify: {program: /curl, args: ["{{ vars.url }}"]}}]`)
	p := f.program(`handlers: [{id: own, service: nginx, action: reload, verify: {program: /curl, args: [a]}}]
resources: [{id: u, use: c.yaml, loop: [a, b, b], with: {url: "{{ item }}"}}, {id: v, use: c.yaml, loop: [1, 2], with: {url: "{{ facts.arch }}"}}]`)
	var got string
	for _, h := range p.Handlers {
		bound, err := model.NewRun(p, debian, model.Sources{}).BindHandler(h)
		f.must(err)
		got += h.ID + "=" + string(bound.Verify.Args[0]) + " "
	}
	f.equal(got, "own=a u[1]/h=b v[0]/h=x86_64 ")
}

func TestCommandHandlersDifferByTheEnvOfTheirComponents(t *testing.T) {
	f := newFolder(t)
	f.component("c.yaml", `inputs: {site: {type: string}}
env: {SITE: "{{ vars.site }}"}
handlers: [{id: h, command: {program: /rebuild}}]`)
	var got string
	for _, h := range f.program(`resources: [{id: u, use: c.yaml, loop: [a, b, a], with: {site: "{{ item }}"}}]`).Handlers {
		got += h.ID + " "
	}
	f.equal(got, "u[0]/h u[1]/h ")
}

func TestKeysFollowTheItemAndNotItsPlace(t *testing.T) {
	f := newFolder(t)
	f.component("c.yaml", "resources:\n"+command("a", "")+command("b", "on_change: [a]"))
	keys := func(list, label string) []string {
		return node(f.program("resources:\n- {id: u, use: c.yaml, loop: "+list+"}\n"+command("r", "on_change: [u], loop: "+list)), label).Keys
	}
	for _, form := range []string{"u[%d]/b", "r[%d]"} {
		first, second := fmt.Sprintf(form, 0), fmt.Sprintf(form, 1)
		before := keys("[{n: x, p: 1}, {n: y, p: 1}]", first)
		if moved := keys("[{n: y, p: 1}, {n: x, p: 1}]", second); !slices.Equal(before, moved) {
			t.Errorf("%s was %q and is now %q", form, before, moved)
		}
		if edited := keys("[{n: x, p: 2}]", first); edited[0] == before[0] || edited[1] != before[1] {
			t.Errorf("%s was %q and after an edit is %q", form, before, edited)
		}
		if other := keys("[{n: y, p: 1}]", first); slices.Contains(before, other[0]) || slices.Contains(before, other[1]) {
			t.Errorf("%s shares a key with another item", form)
		}
	}
}

func TestASourceThatAUseGivesStartsAtTheFileOfThatUse(t *testing.T) {
	f := newFolder(t)
	f.component("lib/inner/main.yaml", `inputs: {from: {type: string}, usual: {type: string, default: x}}
resources:
- {id: given, type: file, with: {path: /given, source: "{{ vars.from }}"}}
- {id: part, type: file, with: {path: /part, source: "./{{ vars.from }}"}}
- {id: usual, type: file, with: {path: /usual, source: "{{ vars.usual }}"}}`)
	f.component("lib/outer.yaml", `inputs: {from: {type: string}}
resources: [{id: inner, use: inner, with: {from: "{{ vars.from }}"}}]`)
	for _, name := range []string{"a-1", "lib/a-1", "lib/inner/a-1", "lib/inner/x"} {
		f.write(name, "")
	}
	records, wire := f.records(`vars: {n: 1}
resources: [{id: outer, use: lib/outer.yaml, with: {from: "a-{{ vars.n }}"}}]`)
	f.contains(wire, `"/given","source":"`+f.dir+`/a-1"`, `"/part","source":"`+f.dir+`/lib/inner/a-1"`, `"/usual","source":"`+f.dir+`/lib/inner/x"`)
	f.compile(records)
}
