package parse

import (
	"errors"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

func TestASyntaxErrorPointsAtItsCause(t *testing.T) {
	// The ^ is not part of the source.
	for marked, want := range map[string]string{
		"a ^{{ 1": "not closed", "$^{#list}": "between {% raw %}", "^{% raw %}a": "no endraw", "{{ ^'a }}": "never closed", "{{ 1 ^2 }}": "expected an operator",
		"{{ (1 ^}}": "expected an operator or )", "{{ [1 ^2] }}": "a comma", "{{ a ^&& b }}": "write and", "{{ a.^}}": "after the dot", "{{ f(a=1, ^2) }}": "name=value", `{{ '^\x4' }}`: "escape",
		"a\n^{% for a in b %}": "no endfor", "{% if a %}^{% endfor %}": "expected endif", "^{% endif %}": "no open tag", "{% if a %}^{% elsif b %}": `did you mean "elif"`,
		"{% for a in b %}{% macro m() %}^{% break %}": "right within a for", "{% set ^1 = 2 %}": "cannot assign", "{% block a %}{% endblock %}^{% block a %}": "defined twice",
	} {
		source, offset := strings.Replace(marked, "^", "", 1), strings.Index(marked, "^")
		_, err := Template(source, 0, Defaults(object.Jinja))
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Offset != offset || !strings.Contains(fault.Message, want) {
			t.Errorf("%s: got %#v; want %s", marked, err, want)
		}
	}
}

func FuzzEveryPlaceLiesWithinTheSource(f *testing.F) {
	for _, seed := range []string{
		"a{{- x.y[1:2] | f(*a, k='\\n') is not t 1 -}}\r\n{# c #}", "{% for a, (b, c) in d if e recursive %}{% else %}{% endfor %}{% raw %}{{{% endraw %}",
		"{% macro m(a=1) %}{% call(x) m() %}{% endcall %}{% endmacro %}{% from 'f' import a as b with context %}", "{% set a.b | e %}{% endset %}{% block b %}{% endblock %}",
		"#jinja2: lstrip_blocks: True, variable_start_string: '[['\n [[ 0x1 ** -1.5e3 }}", `!vars.my-var && {1: (2,)} || \{{ {{ 007 if a else b }}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		check := func(text string, err error, nodes ...Node) {
			if fault, ok := errors.AsType[*Error](err); err != nil {
				if !ok || fault.Offset < 0 || fault.Offset > len(text) {
					t.Errorf("got %#v", err)
				}
				return
			}
			Walk(&Body{Nodes: nodes}, func(n Node) bool {
				if at := n.Where(); at.Start < 0 || at.Start > at.End || at.End > len(text) {
					t.Errorf("%T is at %v", n, at)
				}
				return true
			})
		}
		n, err := Expression(source)
		check(source, err, n)
		parts, err := Interpolation(source)
		check(source, err, parts...)
		for _, settings := range []*Settings{Defaults(object.Jinja), Defaults(object.Ansible)} {
			start, err := settings.ReadHeader(source)
			if check(source, err); err == nil {
				file, err := Template(source, start, settings)
				check(file.Source, err, file.Body)
			}
		}
	})
}
