package statefile

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// load reads text as s.sls, beside pairs of names and texts, and validates it as resolve does.
func load(t *testing.T, text string, others ...string) (*model.Recipe, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for pair := range slices.Chunk(append(others, "s.sls", text), 2) {
		if err := os.MkdirAll(filepath.Dir(pair[0]), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(pair[0], []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var files document.Files
	r, err := Load(&files, "s.sls", "")
	if err == nil {
		_, err = model.Expand(r, nil)
	}
	return r, err
}

func mustLoad(t *testing.T, text string, others ...string) *model.Recipe {
	t.Helper()
	r, err := load(t, text, others...)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return r
}

func show(v value.Value) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, show(item))
	}
	for _, f := range v.Fields {
		parts = append(parts, f.Name+"="+show(f.Value))
	}
	if parts == nil {
		return v.Text
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func resources(r *model.Recipe) string {
	var all []string
	for _, resource := range r.Resources {
		all = append(all, resource.Type+show(resource.With))
	}
	return strings.Join(all, " ")
}

func TestStatesBecomeResources(t *testing.T) {
	for text, want := range map[string]string{
		"a: {service.running: , service.enabled: []}": "service(name=a state=running) service(name=a enabled=true)",
		"a: pkg.removed": "package(name=a state=absent)",
		"a: {pkg.installed: [pkgs: [b, c: 1.10], refresh: yes]}":                      "package(name=b state=present refresh=yes) package(name=c state=present refresh=yes version=1.10)",
		"/a: {file.managed: [contents: x, user: u, mode: 0644, makedirs: true]}":      "file(path=/a content=x owner=u mode=0644 parents=true)",
		"/a: {file.managed: [contents: '{{ b }}', template: jinja, context: {b: 1}]}": "template(path=/a content={{ b }} engine=jinja vars=(b=1))",
		"a: {file.directory: [names: [/b, /c]]}":                                      "directory(path=/b) directory(path=/c)",
		"/a: {file.symlink: [target: b, force: true]}":                                "link(path=/a target=b force=true)",
		"/a: {file.absent: []}":                                                       "file(path=/a state=absent)",
		"'[ -f x ]': {cmd.run: [timeout: 5, env: [A: 1, B: 2]]}":                      "command(timeout_seconds=5 program=/bin/sh args=(-c [ -f x ]) env=(A=1 B=2))",
		`a: {cmd.run: [command: 'echo {{.Id}} \{{json .}} %{%Y}t']}`:                  "command(program=/bin/sh args=(-c echo {{.Id}} {{json .}} %{%Y}t))",
		"a: {user.present: [gid: 7, createhome: true], group.present: [gid: 7]}":      "user(name=a create_home=true group=7) group(name=a gid=7)",
		"a: {user.absent: [], group.absent: []}":                                      "user(name=a state=absent) group(name=a state=absent)",
	} {
		if got := resources(mustLoad(t, text)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestEnableIsATriState(t *testing.T) {
	for words, want := range map[string][2]string{
		"true True YES oN 1 '1'": {"true", ""}, "false FALSE no Off 0 '0'": {"false", "false"}, "null": {"", ""},
	} {
		for word := range strings.FieldsSeq(words) {
			r := mustLoad(t, fmt.Sprintf("a: {service.running: [enable: %s]}\nb: {service.dead: [enable: %[1]s]}", word))
			for i, resource := range r.Resources {
				if got, _ := resource.With.Get("enabled"); got.Text != want[i] {
					t.Errorf("%s with %s: got %q", resource.ID.Text, word, got.Text)
				}
			}
		}
	}
	for _, word := range []string{"2", "-1", "1.0", "maybe", "''", "[]"} {
		if _, err := load(t, "a: {service.dead: [enable: "+word+"]}"); !strings.HasPrefix(fmt.Sprint(err), "s.sls:1:28: enable must be a TriState") {
			t.Errorf("%s: got %v", word, err)
		}
	}
}

func links(r *model.Recipe, kind model.EdgeKind) string {
	var all []string
	for _, resource := range r.Resources {
		for _, link := range resource.Links {
			if link.Kind == kind {
				all = append(all, resource.ID.Text+">"+link.To.Text)
			}
		}
	}
	return strings.Join(all, " ")
}

func TestEveryRequisiteCanBeDeclaredFromEitherSide(t *testing.T) {
	for name, kind := range map[string]model.EdgeKind{
		"require": model.Require, "watch": model.Watch, "onchanges": model.OnChange, "onfail": model.OnFail, "prereq": model.Prereq, "listen": model.Listen,
	} {
		for _, text := range []string{"a: {service.running: [%s: [b]]}\nb: cmd.run", "a: service.running\nb: {cmd.run: [%s_in: [a]]}"} {
			if got := links(mustLoad(t, fmt.Sprintf(text, name)), kind); got != "service.running:a>cmd.run:b" {
				t.Errorf("%s: got %s", name, got)
			}
		}
	}
}

func TestReferencesMatchByIDOrName(t *testing.T) {
	const others = "\nconf: {file.managed: [name: /c]}\ntools: {pkg.installed: [pkgs: [x, z]]}\n'a:b': cmd.run"
	for reference, want := range map[string]string{
		"'file.managed:conf'": "file.managed:conf", "'file.managed:/c'": "file.managed:conf", "file: conf": "file.managed:conf", "file: /c": "file.managed:conf",
		"tools": "pkg.installed:tools", "pkg: z": "pkg.installed:tools[1]", "'a:b'": "cmd.run:a:b", "web": "pkg.installed:web",
	} {
		r := mustLoad(t, "web: {pkg.installed: [], service.running: [require: ["+reference+"]]}"+others)
		if got := links(r, model.Require); got != "service.running:web>"+want {
			t.Errorf("%s: got %s", reference, got)
		}
	}
}

func TestAttributesAreRead(t *testing.T) {
	for text, want := range map[string]stream.State{
		"onlyif: a, unless: [b, False], failhard: yes": {OnlyIf: []string{"a"}, Unless: []string{"b", "false"}, FailHard: true},
		"order: last, retry: 2":                        {Order: "last", Retry: &stream.Retry{Attempts: 3, IntervalSeconds: 10}},
		"order: -3, retry: {attempts: 5, interval: 0}": {Order: "-3", Retry: &stream.Retry{Attempts: 5}},
	} {
		want.Function = "cmd.run"
		if got := *mustLoad(t, "a: {cmd.run: ["+text+"]}").Resources[0].State; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestIncludesComeFirstAndOnce(t *testing.T) {
	r := mustLoad(t, "s: pkg.installed\ninclude: [web.site, web, ./base.sls, empty]\ntargets: {groups: [web]}",
		"web/site.zy", "include: [..base]\nsite: pkg.installed", "web/init.sls", "include: [.site]\nweb: pkg.installed", "base.sls", "base: pkg.installed", "empty.sls", "")
	var ids []string
	for _, resource := range r.Resources {
		ids = append(ids, strings.TrimPrefix(resource.ID.Text, "pkg.installed:"))
	}
	if !slices.Equal(ids, []string{"base", "site", "web", "s"}) || !slices.Equal(r.Targets.Groups, []string{"web"}) {
		t.Errorf("got %v for %v", ids, r.Targets)
	}
}

func TestEachMistakeGivesOnePlacedMessage(t *testing.T) {
	for _, c := range []struct{ text, at, cause string }{
		{"a: {service.runing: []}\nb: {cmd.run: [require: [a]]}", "s.sls:1:5", `unknown module "service.runing" (did you mean "service.running"?)`},
		{"a: {pkg: [instaled]}", "s.sls:1:11", `did you mean "pkg.installed"`},
		{"a: {pkg: [{name: b}]}", "s.sls:1:5", "pkg needs a function: write pkg.installed, or pkg: [installed]"},
		{"a: {pkg: [installed, removed]}", "s.sls:1:22", "pkg takes one function"},
		{"a: {pkg: [installed], pkg.installed: []}", "s.sls:1:23", "pkg.installed:a"},
		{"a: {service.running: [enabled: true]}", "s.sls:1:23", `did you mean "enable"`},
		{"a: {service.enabled: [enable: true]}", "s.sls:1:23", "unknown parameter"},
		{"nginx: pkg.installed\nb: {cmd.run: [require: [pkg: ngnix]]}", "s.sls:2:25", `did you mean "pkg.installed:nginx"`},
		{"nginx: pkg.installed\nb: {cmd.run: [watch: ['pkg.instaled:nginx']]}", "s.sls:2:23", `did you mean "pkg.installed:nginx"`},
		{"a: {cmd.run: [require: [a]]}", "s.sls:1:25", "itself"},
		{"a: {cmd.run: [require: [b]]}\nb: {cmd.run: [watch: [a]]}", "s.sls:", "cycle"},
		{"a: {cmd.run: {cwd: /}}", "s.sls:1:14", "takes a list"},
		{"a: {cmd.run: [cwd: /, cwd: /b]}", "s.sls:1:23", "duplicate"},
		{"a:\n  cmd.run:\n    - cwd: /\n      timeout: 1", "s.sls:4:7", "own dash"},
		{"/a: {file.directory: [makedirs: maybe]}", "s.sls:1:33", "makedirs must be true or false"},
		{"a: {user.present: [gid: 'a:b']}", "s.sls:1:25", "gid is"},
		{"a: {cmd.run: [onchanges: []]}", "s.sls:1:26", "could never run"},
		{"a: {cmd.run: [name: 'echo {{ 1 + 1 }}']}", "s.sls:1:21", "Jinja"},
		{"{# note #}\na: cmd.run", "s.sls:1:1", "Jinja"},
		{"/a: {file.managed: [template: jinja, contents: '{{ nope }}']}", "s.sls:1:6", "undefined name nope"},
		{"include: [gone]\na: {cmd.run: [require: [b]]}", "s.sls:1:11", "cannot include"},
		{"a: {cmd.run: [order: soon]}", "s.sls:1:22", "first or last"},
		{"a: {cmd.run: [retry: -1]}", "s.sls:1:22", "retry must be"},
		{"a: {cmd.run: [names: []]}", "s.sls:1:22", "at least one"},
		{"a: {file.absent: [name: /]}", "s.sls:1:5", "root directory cannot be removed"},
		{"/a: {file.managed: [source: 'salt://a']}", "s.sls:1:29", "needs --state-root"},
		{"/a: {file.managed: [source: 'ftp://a']}", "s.sls:1:29", "not a URL"},
		{"/a: {file.managed: [context: {a: 1}]}", "s.sls:1:30", "template: jinja"},
		{"extend: {a: {}}", "s.sls:1:1", "extend is not supported"},
		{"{% for a in b %}\na: cmd.run", "s.sls:1:", "Jinja is not supported"},
		{"a:\n  cmd.run:\n    - name: {{ pillar.a }}", "s.sls:3:13", "Jinja is not supported"},
		{"echo {{ grains['id'] }}: cmd.run", "s.sls:1:1", "Jinja is not supported"},
		{"- hosts: all\n  tasks: []", "s.sls:1:1", "Ansible playbook"},
		{"version: 1\nresources: []", "s.sls:1:1", "is a recipe"},
		{"include: [s]", "s.sls:1:11", "include cycle: s.sls -> s.sls"},
		{"include: [a.b]", "s.sls:1:11", "a/b/init.sls"},
		{"", "s.sls", "empty"},
	} {
		_, err := load(t, c.text)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, c.at) || !strings.Contains(got, c.cause) || strings.Contains(got, "\n") {
			t.Errorf("%s:\n got %v\nwant %s: %s", c.text, err, c.at, c.cause)
		}
	}
}

func TestAdHocWordsAreTakenAsTyped(t *testing.T) {
	for line, want := range map[string]string{
		"service.running|nginx|enable=1":                "service(name=nginx state=running enabled=true)",
		"cmd.run|A=1 echo {{ a }} # b: c|env={B: 2}":    "command(env=(B=2) program=/bin/sh args=(-c A=1 echo {{ a }} # b: c))",
		"pkg.installed|pkgs=a,b":                        "package(name=a state=present) package(name=b state=present)",
		"file.managed|contents=[a=b]|name=/a|mode=0600": "file(path=/a content=[a=b] mode=0600)",
		"service.running":                               "service.running needs a NAME after it",
		"service.running|a|b":                           "takes one NAME",
		"service.running|a|enable=2":                    "enable must be a TriState",
		"service.running|a|test=True":                   "--test",
		"service.ded|a":                                 `did you mean "service.dead"`,
	} {
		words := strings.Split(line, "|")
		r, err := AdHoc(words[0], words[1:], "")
		got := fmt.Sprint(err)
		if err == nil {
			got = resources(r)
			_, err = model.Expand(r, nil)
			if err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestStateFilesAndFunctionsAreRecognised(t *testing.T) {
	for _, c := range []struct {
		path, text string
		want       bool
	}{
		{"a.SLS", "version: 1", true}, {"a.zy", "", true}, {"a.yml", "a: b", true},
		{"a.yaml", "version:", false}, {"a.yaml", "resources: []", false}, {"a.yaml", "recipes: []", false}, {"a.toml", "a = 1", false},
	} {
		if doc, _ := document.Parse(c.path, []byte(c.text)); Is(c.path, doc) != c.want {
			t.Errorf("%s with %q: want %v", c.path, c.text, c.want)
		}
	}
	for word, want := range map[string]bool{"state.apply": true, "no.such": true, "site.yaml": false, "web.sls": false, "plan": false, "./a.b": false} {
		if IsFunction(word) != want {
			t.Errorf("%s: want %v", word, want)
		}
	}
}
