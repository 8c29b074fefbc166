package template

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/facts"
)

func yaml(text string) value.Value {
	v, err := document.Parse("r.yaml", []byte(text))
	if err != nil {
		panic(err)
	}
	return v
}

func scope() expr.Scope {
	vars := yaml(`{port: 80, version: 1.10, half: 0.5, mode: 0644, list: [b, a], map: {z: 1, a: 2, A: 3}, users: [{name: x, admin: true}, {name: y, admin: false}], none: {a: null}}`)
	vars.Fields = append(vars.Fields, value.Field{Name: "token", Value: value.Value{Kind: value.String, Text: "hunter2", Sensitive: true}})
	return expr.Scope{Vars: vars, Facts: facts.Facts{Hostname: "web1"}.Value(), Registers: yaml("{r: {stdout: a, stdout_complete: false, exit_code: 0}}")}
}

// folder writes pairs of names and texts, and returns a template of the first.
func folder(t *testing.T, engine string, files ...string) (Template, string) {
	t.Helper()
	root := filepath.Join(t.TempDir(), "recipe")
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(root, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Template{Source: filepath.Join(root, files[0]), Engine: engine, Vars: yaml("{site: blog}")}, root
}

func render(t *testing.T, engine string, s expr.Scope, text string, others ...string) (value.Value, error) {
	t.Helper()
	template, root := folder(t, engine, append([]string{"main", text}, others...)...)
	return Render(template, root, s)
}

func TestBothEnginesKeepTheTextAroundTags(t *testing.T) {
	for _, engine := range []string{"", "jinja"} {
		for text, want := range map[string]string{
			"": "", "{{ vars.port }}": "80", "a {{ template.site }}\n\n": "a blog\n\n", "\ufeffa\r\n{{ facts.hostname }}\r\n": "a\r\nweb1\r\n",
			"{{ vars.version }} {{ vars.mode }} <é&\xff>": "1.10 0644 <é&\xff>",
		} {
			if got, err := render(t, engine, scope(), text); err != nil || got.Kind != value.String || got.Text != want || got.Sensitive {
				t.Errorf("%s %q: got %q, %v", engine, text, got.Text, err)
			}
		}
	}
}

func TestTheDefaultEnginePointsTagsToJinja(t *testing.T) {
	const logFormat = `LogFormat "%{%Y-%m-%d}t %{%d %b}t %}" {% \{{`
	if got, err := render(t, "", scope(), logFormat); err != nil || got.Text != strings.Replace(logFormat, `\`, "", 1) {
		t.Errorf("got %q, %v", got.Text, err)
	}
	for text, want := range map[string]string{
		"a\n {% if x %}": "main:2:2: the default engine has no {% %} tags: set engine: jinja", "{%else%}": "engine: jinja", "{%- for a in\nb -%}": "engine: jinja",
		"\né {{ vars.prot }}": `main:2:6: undefined name vars.prot (did you mean "port"?)`, "{{ vars.list }}": "cannot put a list",
	} {
		if _, err := render(t, "", scope(), text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestJinjaRenders(t *testing.T) {
	for text, want := range map[string]string{
		"{% for item in vars.list | sort %}{{ loop.index }}{{ item | upper }}{% endfor %}":                                                 "1A2B",
		"{% for k, v in vars.map.items() %}{{ k }}{{ v }}{% endfor %}":                                                                     "A3a2z1",
		"{% for k, v in vars.map | items %}{{ k }}{% endfor %}{% for k in vars.map %}{{ k }}{% endfor %}":                                  "AazAaz",
		"{% for u in vars.users if u.admin %}{{ u.name }}{% else %}-{% endfor %}":                                                          "x",
		"{{ vars.users | selectattr('admin') | map(attribute='name') | join(',') }}":                                                       "x",
		"{% for i in range(9) %}{% if i == 1 %}{% continue %}{% elif i > 2 %}{% break %}{% endif %}{{ i }}{% endfor %}":                    "02",
		"{{ vars.nope | default('d') }}{{ vars.nope is defined }}{{ vars.none.a | default(1) }}":                                           "dFalse1",
		"{% if vars.nope is not defined %}a{% else %}{{ vars.nope }}{% endif %}":                                                           "a",
		"{{ vars.port * 2 + 1 }} {{ vars.half * 3 }} {{ '-' * 3 }} {{ 'a' ~ 1 }} {{ 7 // 2 }} {{ 2 ** 3 | int }}":                          "161 1.5 --- a1 3 8",
		"{{ 'a' in vars.list }} {{ 'q' not in vars.list }} {{ 'y' if vars.port > 1 else 'n' }}":                                            "True True y",
		"{{ vars.port + vars.list | length }} {{ vars.list[0] }}{{ vars['list'][-1] }}":                                                    "82 ba",
		"{% set ns = namespace(n=0) %}{% for a in vars.list %}{% set ns.n = ns.n + 1 %}{% endfor %}{{ ns.n }}":                             "2",
		"{% set ns = namespace(l=[]) %}{% for i in [1] %}{% set ns.l = ns.l + [i] %}{% endfor %}{{ ns.l }} {{ vars.list | tojson }}":       `[1] ["b", "a"]`,
		"{% macro m(a, b=2) %}{{ a }}{{ b }}{% endmacro %}{{ m(1) }}{% set s %}x{% endset %}{{ s }}":                                       "12x",
		"{% macro m() %}<{{ caller() }}>{% endmacro %}{% call m() %}{% autoescape true %}{{ '&' }}{% endautoescape %}{% endcall %}":        "<&amp;>",
		"{% set c = cycler('a', 'b') %}{% set j = joiner('-') %}{% for i in [1, 2] %}{{ j() }}{{ c.next() }}{% endfor %}{{ dict(k=1).k }}": "a-b1",
		"{% set a = 1 if false else 2 %}{{ a }} {{ true | lower }} {{ vars.version | float * 2 }}":                                         "2 true 2.2",
		"{% with a = 1 %}{{ a }}{% endwith %}{% filter upper %}b{% endfilter %}":                                                           "1B",
		"a\n  {%- if true -%}\n b {# c #}{% endif %}{% raw %}{{ ${#x} }}{% endraw %}":                                                      "ab {{ ${#x} }}",
		"{{ site }} {{ registers.r.exit_code }} {{ facts.hostname.upper() }}":                                                              "blog 0 WEB1",
		"{{ 'a\\nb'.split('\\n') | length }}\r\n":                                                                                          "2\r\n",
	} {
		if got, err := render(t, "jinja", scope(), text); err != nil || got.Text != want || got.Sensitive {
			t.Errorf("%s: got %q, %v; want %q", text, got.Text, err, want)
		}
	}
}

// The expected texts are those of Jinja2 3.1.
func TestJinjaComputesAsPythonDoes(t *testing.T) {
	for text, want := range map[string]string{
		"{{ [3, 1, 2] | reverse | list }} {{ 'aé' | reverse }}":                                                                                          "[2, 1, 3] éa",
		"{{ -7 // 2 }} {{ -7 % 3 }} {{ 7.5 % 2 }} {{ 2 ** 10 }} {{ 2 ** -1 }} {{ 4 % 2 }}":                                                               "-4 2 1.5 1024 0.5 0",
		"{{ '%s:%03d %.1f%%' | format(80, 7, 2) }}":                                                                                                      "80:007 2.0%",
		"{{ 'a=b=c'.split('=', 1) }} {{ 'a.b.c'.rsplit('.', 1) }} {{ 'a.b'.split('.', 0) }}":                                                             "['a', 'b=c'] ['a.b', 'c'] ['a.b']",
		"{% if {} %}a{% endif %}{{ 'b' if {} }}{{ not {} }}":                                                                                             "True",
		"{{ 'abca'.count('a') }}{{ ' a'.lstrip() }}{{ (vars.users | max(attribute='name')).name }}":                                                      "2ay",
		"{{ vars.version * 2 }} {{ vars.version | round }} {{ vars.version + vars.version }} {{ '%.1f' % vars.version }} {{ vars.version < vars.mode }}": "2.2 1.0 2.2 1.1 True",
		"{{ not 0 }} {{ 1 == none }} {{ [] | first | default('d') }}":                                                                                    "True False d",
		"{{ ' a  b'.split() }} {{ 'aa'.replace('a', 'b') }} {{ 'a'.ljust(2) }}|":                                                                         "['a', 'b'] bb a |",
		"{{ vars.users | selectattr('x', 'defined') | list }} {{ vars.users | map(attribute='x', default=1) | sum }}":                                    "[] 2",
	} {
		if got, err := render(t, "jinja", scope(), text); err != nil || got.Text != want {
			t.Errorf("%s: got %q, %v; want %q", text, got.Text, err, want)
		}
	}
}

func TestJinjaFailsAloud(t *testing.T) {
	for text, want := range map[string]string{
		"\n{{ nope }}": "main:2:4: undefined name nope", "{{ vars.prot }}": `did you mean "port"`,
		"{% if true %}\n{{ vars.map.q }}{% endif %}": "main:2:4: undefined name vars.map.q",
		"{{ [nope] }}": "undefined name nope", "{{ nope is odd }}": "undefined name nope", "{{ nope | length }}": "undefined name nope",
		"{% for a in [1] if nope %}{% endfor %}": "undefined name nope", "{% set a = [nope + 1] %}": "undefined name nope", "{{ vars.map[nope] }}": "undefined name nope",
		"{% for a in vars.port %}{% endfor %}": "for needs a list", "{{ vars.none.a }}": "null", "{{ registers.r.stdout }}": "cut at 1 MiB",
		"{{ 'a' - 1 }}": "cannot combine", "{{ vars.mode * 2 }}": "cannot combine", "{{ '9' > 10 }}": "cannot compare", "{{ 1 / 0 }}": "zero",
		"{{ 1 | uper }}": `unknown filter uper (did you mean "upper"?)`, "{{ [1] | random }}": "never converge", "{{ 1 is od }}": "unknown test",
		"{{ 'a'.nope() }}": "unknown method", "{{ 'a' | replace }}": "replace",
		"a\n{% if true %}": "invalid Jinja", "{% iff %}": "invalid Jinja", "a {{ 1": "invalid Jinja", "a ${#list} b": "invalid Jinja", "{{ 'a }}": "invalid Jinja", "{{ }}": "invalid Jinja",

		"{{ vars.users | map(attribute='nmae') | join }}": "lacks the attribute", "{{ vars.users | selectattr('amdin') }}": "lacks the attribute",
		"{{ [1] | map('uper') }}": "unknown filter uper", "{{ [1] | select('od') }}": "unknown test", "{{ 3 | length }}": "needs a list",
		"{{ [] | first }}": "is empty", "{{ [] | last | upper }}": "is empty", "{{ vars.map.get('q') }}": "null", "{{ [vars.mode] | sum }}": "needs numbers", "{{ '%d' | format('a') }}": "for a number",
		"{% do vars.list.append(1) %}": "in place", "{% do vars.map.update(a=1) %}": "in place",
	} {
		if _, err := render(t, "jinja", scope(), text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80s: got %.300v; want %s", text, err, want)
		}
	}
}

func TestSensitivitySpreadsAndErrorsHideIt(t *testing.T) {
	for _, c := range [][2]string{
		{"", "{{ vars.token }}"}, {"jinja", "{{ vars.token | length }}"}, {"jinja", "{% set v = vars %}{{ v.token }}"},
		{"jinja", "{{ vars['tok' ~ 'en'] }}"}, {"jinja", "{{ vars.get('token') }}"}, {"jinja", "{% include 'part' %}"},
		{"jinja", "{% with t = vars.token %}{{ t }}{% endwith %}"},
	} {
		if got, err := render(t, c[0], scope(), c[1], "part", "{{ vars.token }}"); err != nil || !got.Sensitive {
			t.Errorf("%s: got %+v, %v", c[1], got, err)
		}
	}
	for _, text := range []string{"{{ vars.token.nope() }}", "{{ [1][vars.token] }}", "{{ 1 | round(vars.token) }}", "hunter2 {% if %}"} {
		if _, err := render(t, "jinja", scope(), text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestUnknownValuesStillLetNamesBeChecked(t *testing.T) {
	s := scope()
	s.Facts = facts.Unknown()
	for _, engine := range []string{"", "jinja"} {
		if got, err := render(t, engine, s, "{{ facts.arch }}{{ vars.token }}"); err != nil || got.Kind != value.Unknown || !got.Sensitive {
			t.Errorf("%s: got %+v, %v", engine, got, err)
		}
		for _, text := range []string{"{{ facts.arch }}{{ vars.prot }}", "{{ facts.os.famly }}"} {
			if _, err := render(t, engine, s, text); !strings.Contains(fmt.Sprint(err), "did you mean") {
				t.Errorf("%s %s: got %v", engine, text, err)
			}
		}
	}
}

func TestJinjaComposesFilesOfTheRecipe(t *testing.T) {
	template, root := folder(t, "jinja",
		"t/main", "{% extends 'base' %}{% block b %}{{ super() }}{% import 'lib' as l %}{% from 'lib' import m as n, k %}{{ l.m(1) }}{{ n(k) }}{% endblock %}",
		"t/base", "[{% block b %}{% for i in [1] %}{% include 'top' %}{% endfor %}{% include 'gone' ignore missing %}{% endblock %}]",
		"t/lib", "unseen{% set k = 2 %}{% macro m(a) %}<{{ a }}>{% endmacro %}",
		"top", "{{ vars.port }}:{{ i }}")
	if got, err := Render(template, root, scope()); err != nil || got.Text != "[80:1<1><2>]" {
		t.Errorf("got %q, %v", got.Text, err)
	}
	if got, err := References(template, root); err != nil || !slices.Equal(got, []expr.Reference{{Root: "vars", Name: "port"}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestJinjaReadsNothingOutsideTheRecipesFolder(t *testing.T) {
	for text, want := range map[string]string{
		"{% include '../outside' %}": "outside the recipe's folder", "{% include '../outside' ignore missing %}": "outside the recipe's folder",
		"{% extends 'link' %}": "outside the recipe's folder", "{% import 'link' as a %}": "outside the recipe's folder",
		"{% include 'main' %}": "includes itself", "{% include 'gone' %}": "no such file", "{% include 'a' ~ 'b' %}": "one quoted string",
	} {
		template, root := folder(t, "jinja", "main", text, "../outside", "private")
		if err := os.Symlink("../outside", filepath.Join(root, "link")); err != nil {
			t.Fatal(err)
		}
		if _, err := Render(template, root, scope()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestOneRenderingCannotChangeTheNext(t *testing.T) {
	template, s := Template{Text: "{% set l = [vars.port] %}{% do l.append(1) %}{{ l | sum }}", Engine: "jinja"}, scope()
	for range 2 {
		if got, err := Render(template, "", s); err != nil || got.Text != "81" {
			t.Errorf("got %q, %v", got.Text, err)
		}
	}
}

// The manual lists these. Release 1 rendered each this way, and recipes count on it.
func TestJinjaKeepsWhatWasReleasedWhereJinjaDiffers(t *testing.T) {
	for text, want := range map[string]string{
		"{{ vars.map }} {{ vars.map | first }} {% for k, v in vars.map %}{{ k }}{{ v }}{% endfor %}":                "{'A': 3, 'a': 2, 'z': 1} A A3a2z1",
		"{{ vars.version }} {{ [vars.mode] }} {{ vars.version.split('.')[1] }} {{ vars.mode == '0644' }}":           "1.10 ['0644'] 10 True",
		"{{ vars.none.a is defined }} {{ vars.none.a is none }} {{ vars.map.get('q') | default(1) }}":               "False True 1",
		"{{ vars.a.b.c | default(1) }} {{ nope.x is defined }} {{ {'items': 2}.items }}":                            "1 False 2",
		"{{ vars.list | map('upper') }} {{ vars.list | select | length }} {{ vars.map.keys()[0] }}":                 "['B', 'A'] 2 A",
		"{% for a in 'ab' %}{% include 'part' %}{% endfor %}{% from 'part' import port %}{{ port() }}\r\n{{ 1 }}\n": "1280\r\n1\r\n",
	} {
		if got, err := render(t, "jinja", scope(), text, "part", "{{ loop.index | default('') }}{% macro port() %}{{ vars.port }}{% endmacro %}"); err != nil || got.Text != want {
			t.Errorf("%s: got %q, %v; want %q", text, got.Text, err, want)
		}
	}
}

func TestATemplatesOwnVarMayBeCalledInventory(t *testing.T) {
	template := Template{Text: "{{ inventory.hosts }}", Engine: "jinja", Vars: yaml("{inventory: {hosts: own}}")}
	got, err := Render(template, "", ansibleScope())
	if references, _ := References(template, ""); err != nil || got.Text != "own" || len(references) > 0 {
		t.Errorf("got %q, %v, and %v", got.Text, err, references)
	}
}
