package model_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

func TestRecordsHoldWhatIsPublicAndKeepTheRestAsExpressions(t *testing.T) {
	f := newFolder(t)
	f.write("sub/src", "x")
	f.write("sub/i.yaml", "version: 1\nresources: [{id: s, type: file, with: {path: /s, source: src}}]")
	records, wire := f.records(`
include: [sub/i.yaml]
vars: {mode: 0644, raw: "{{ facts.arch }}"}
resources:
- {id: a, type: file, loop: [x], with: {path: "/{{ item }}", mode: "{{ vars.mode }}", content: "{{ vars.raw }} {{ facts.arch }}"}}`)
	f.contains(wire, `"path":"/x","mode":"0644"`, `"source":"`+f.dir+`/sub/src"`, `"origin":"sub/i.yaml:2"`, `"loop_index":0`)
	p := f.compile(records)
	f.contains(f.specOf(model.NewRun(p, debian, model.Sources{}), p.Nodes[1]), `{{ facts.arch }} x86_64`)
}

func TestNothingSensitiveIsInTheStream(t *testing.T) {
	f := newFolder(t)
	f.write("t.tmpl", "{{ vars.token }} {{ template.x }}")
	records, wire := f.records(`
vars:
  token: {value: HIDDEN1, sensitive: true}
  a/b: {value: [HIDDEN2, "{{ HIDDEN3 }}"], sensitive: true}
  list: {value: ["{{ HIDDEN4 }}"], sensitive: true}
resources:
- {id: declared, type: command, sensitive: true, when: item.word != "HIDDEN5", loop: [{word: HIDDEN6}],
   with: {program: /HIDDEN7, args: ["{{ item.word }}"], changed_when: result.stdout == "HIDDEN8"}}
- {id: derived, type: command, with: {program: /a, args: [HIDDEN9, "{{ vars.token }}"], register: r}}
- {id: reader, type: command, depends_on: [derived], with: {program: /a, args: [HIDDENa, "{{ registers.r.stdout }}"]}}
- {id: rendered, type: template, with: {path: /t, source: t.tmpl, vars: {x: HIDDENb}}}
- {id: looped, type: command, loop: "{{ vars.list }}", with: {program: /a, args: ["{{ item }}"]}}
- {id: judged, type: command, when: vars.token == "HIDDEN1", with: {program: /a}}
- {id: public, type: directory, loop: [{path: /p, key: "{{ vars.token }}"}], with: {path: "{{ item.path }}"}}
handlers:
- {id: h, service: a, action: reload, verify: {program: /a, args: [HIDDENc, "{{ vars.token }}"]}}`)
	if strings.Contains(wire, "HIDDEN") {
		t.Errorf("the stream shows a sensitive value:\n%s", wire)
	}
	// A filter cannot make them public by dropping the flag.
	for i := range records.Resources {
		records.Resources[i].Sensitive = false
	}
	p := f.compile(records)
	for _, n := range p.Nodes {
		if n.Sensitive != (n.ID != "public") {
			t.Errorf("%s: sensitive is %v", n.ID, n.Sensitive)
		}
	}
	run := model.NewRun(p, debian, model.Sources{})
	f.contains(f.specOf(run, p.Nodes[0]), "/HIDDEN7|HIDDEN6|")
	f.contains(f.specOf(run, p.Nodes[1]), "|HIDDEN9|HIDDEN1|")
	f.contains(f.specOf(run, p.Nodes[4]), "|{{ HIDDEN4 }}|")
	probes, err := run.BindHandler(p.Handlers[0])
	f.must(err)
	if !probes.Sensitive || probes.Check != nil || probes.Verify.Args[1] != "HIDDEN1" {
		t.Errorf("probes are %+v", probes)
	}
}

func TestMessagesDoNotShowASensitiveResource(t *testing.T) {
	f := newFolder(t)
	_, err := f.expand(`
vars: {s: {value: HIDDEN, sensitive: true}}
resources:
- {id: a, type: command, sensitive: true, with: {program: HIDDEN, env: {1HIDDEN: x}, args: ["{{ HIDDEN }}"]}}
- {id: b, type: file, with: {path: /b, mode: "{{ vars.s }}", state: HIDDEN}}
- {id: c, type: command, sensitive: true, with: {program: /a, args: ["{{ vars.HIDDEN }}", "{{ registers.HIDDEN.stdout }}"]}}`)
	if f.fails(err, "r.yaml:5", "r.yaml:6", "r.yaml:7"); strings.Contains(err.Error(), "HIDDEN") {
		t.Error(err)
	}
}

func TestCompileRefusesWhatAFilterBroke(t *testing.T) {
	f := newFolder(t)
	with := func(text string) func(*model.Records) {
		return func(r *model.Records) { r.Resources[0].With = json.RawMessage(text) }
	}
	for want, edit := range map[string]func(*model.Records){
		`resource "b": depends_on names "a"`: func(r *model.Records) { r.Resources = r.Resources[1:] },
		`no handler has that id`:             func(r *model.Records) { r.Handlers = nil },
		`used twice`:                         func(r *model.Records) { r.Resources = append(r.Resources, r.Resources[1]) },
		`cycle: a -> b -> a`:                 func(r *model.Records) { r.Resources[0].DependsOn = []string{"b"} },
		`unknown type ""`:                    func(r *model.Records) { r.Resources[0].Type = "" },
		`no function "cmd.run"`:              func(r *model.Records) { r.Resources[0].State = &stream.State{Function: "cmd.run"} },
		`action cannot be "stop"`:            func(r *model.Records) { r.Handlers[0].Action = "stop" },
		`either value or secret`:             func(r *model.Records) { r.Vars.Vars = []stream.Var{{Name: "v"}} },
		`cannot be /`:                        func(r *model.Records) { r.Backup = &stream.Backup{Paths: []string{"/"}} },
		`with must be a map`:                 with(``),
		`clean path`:                         with(`{"path": "/a/"}`),
		`there twice`:                        with(`{"path": "/a", "path": "/b"}`),
		`source must be an absolute path`:    with(`{"path": "/a", "source": "r.yaml"}`),
		`secret must be an absolute path`:    with(`{"path": "/a", "content": {"secret": "s.age"}}`),
		`what that tag stands for`:           with(`{"path": "/a", "content": {"base64": "!"}}`),
		`gone.yaml`:                          with(`{"path": "/a", "content": {"ref": {"file": "gone.yaml", "pointer": "/a"}}}`),
		`path cannot use a sensitive value`:  with(`{"path": {"ref": {"file": "r.yaml", "pointer": "/resources/0/with/path"}}}`),
	} {
		records, _ := f.records("resources:\n- {id: a, type: file, with: {path: /a}}\n" + command("b", "depends_on: [a], notify: [h]") +
			"handlers: [{id: h, service: s, action: reload}]")
		edit(&records)
		_, err := model.Compile(new(document.Files), records)
		f.fails(err, want)
	}
}

func TestStatesRunByOrderUnlessRequisitesSayOtherwise(t *testing.T) {
	f := newFolder(t)
	var records model.Records
	add := func(id string, state stream.State, requires ...string) {
		state.Function = "cmd.run"
		records.Resources = append(records.Resources, stream.Resource{
			ID: id, Type: "command", With: json.RawMessage(`{"program": "/a"}`), State: &state, DependsOn: requires,
		})
	}
	add("last", stream.State{Order: "last"})
	add("listener", stream.State{Listen: []string{"last"}})
	add("deploy", stream.State{})
	add("drain", stream.State{Prereq: []string{"deploy"}})
	add("ten", stream.State{Order: "10"})
	add("two", stream.State{Order: "2"})
	add("held", stream.State{Order: "first"}, "ten")
	add("first", stream.State{Order: "first"})
	if got := labels(f.compile(records)); got != "first two ten held listener drain deploy last" {
		t.Errorf("order is %s", got)
	}
}

func TestOverridesKeepTypeAndSensitivity(t *testing.T) {
	f := newFolder(t)
	f.encrypt("fleet/s.age")
	f.write("fleet/hosts.yaml", "pin: 1234\nkey: {secret: s.age}\n")
	inventory := func(name, key string) model.Override {
		o := model.Override{Name: name, From: "host", File: f.dir + "/fleet/hosts.yaml", Pointer: "/" + key}
		var err error
		o.Value, err = new(document.Files).Lookup(o.File, o.Pointer)
		f.must(err)
		return o
	}
	flag := func(name, text string) model.Override {
		return model.Override{Name: name, Value: value.Text(text), From: model.FromFlag}
	}
	text := `
vars: {n: 1, b: false, s: x, l: [], pin: {value: x, sensitive: true}, key: {value: x, sensitive: true}}
resources:
` + command("a", `when: vars.n == 2 && vars.b && vars.s == "007" && vars.pin == "1234", loop: "{{ vars.l }}"`)
	records, wire := f.records(text, inventory("n", "pin"), flag("n", "2"), flag("b", "yes"), flag("s", "007"), flag("l", "[p, q]"),
		flag("other", "x"), inventory("pin", "pin"), inventory("key", "key"))
	f.contains(wire, `"secret":"`+f.dir+`/fleet/s.age"`, `{"name":"n","value":2,"from":"flag"}`)
	if strings.Contains(strings.ReplaceAll(wire, f.dir, ""), "1234") {
		t.Errorf("the stream shows the pin:\n%s", wire)
	}
	p := f.compile(records)
	if holds, err := model.NewRun(p, debian, model.Sources{}).Condition(p.Nodes[1]); err != nil || !holds.IsTrue() {
		t.Errorf("the condition gives %v, %v", holds, err)
	}
	for want, o := range map[string]model.Override{
		"--var n must be a number":  flag("n", "NaN"),
		"--var b must be a boolean": flag("b", "2"),
		"--var l must be a list":    flag("l", "p,q"),
		"which is sensitive":        flag("pin", "1"),
		"not declare it sensitive":  inventory("s", "key"),
	} {
		_, err := f.expand(text, o)
		f.fails(err, want)
	}
}
