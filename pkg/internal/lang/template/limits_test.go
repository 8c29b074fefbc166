package template

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
)

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	const big = "{% set x = 'x' * 9999999 %}"
	for text, want := range map[string]string{
		"{{ range(10**9) }}": "1000000 items", "{{ [1] * 10**9 }}": "1000000 items", "{{ [1] | batch(10**10, 0) }}": "1000000 items", "{{ [1] | slice(10**10) }}": "1000000 items",
		"{{ range(9999) | product(range(9999)) }}": "1000000 items", big + "{{ x | list }}": "1000000 items", big + "{{ x.split('x') }}": "1000000 items",

		`{{ "a" * 10**10 }}`: "64 MiB", "{{ 'x' | center(10**10) }}": "64 MiB", "{{ 'x'.ljust(10**10) }}": "64 MiB", "{{ '%9999999999s' % 1 }}": "64 MiB",
		"{{ '{:99999999999999999999}'.format(1) }}": "64 MiB", "{{ 'a\nb' | indent(10**10) }}": "64 MiB", "{{ [[1]] | tojson(10**10) }}": "64 MiB",
		"{{ range(9999) | join('x' * 99999) }}": "64 MiB", "{{ ('x' * 99999) | replace('x', 'x' * 99999) }}": "64 MiB", "{{ 'a' | comment(prefix_count=10**10) }}": "64 MiB",
		big + "{% for a in range(999) %}{{ x }}{% endfor %}": "64 MiB", big + "{{ ('x' * 999) | regex_replace('x', x) }}": "64 MiB",

		"{{ range(99) | map('center', 9999999) | length }}":                                                      "128 MiB",
		"{% set ns = namespace(l=[]) %}{% for a in range(99) %}{% set ns.l = [ns.l, ns.l] %}{% endfor %}":        "128 MiB",
		big + "{% set m = {} %}{% for a in range(99) %}{% do m.update({a: x}) %}{% endfor %}":                    "128 MiB",
		"{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}":                         "steps",
		big + "{% for a in range(9999) %}{{ x.count('y') }}{% endfor %}":                                         "steps",
		"{% macro m(s) %}{{ m(s ~ s) }}{% endmacro %}{{ m('a') }}":                                               "64 MiB",
		"{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}":                                                        "500 levels",
		"{% block a %}{{ self.a() }}{% endblock %}":                                                              "500 levels",
		"{% for a in [1] recursive %}{{ loop([1]) }}{% endfor %}":                                                "500 levels",
		"{% set l = [] %}{% do l.append(l) %}{{ l == [l] }}":                                                     "500 levels",
		"{{ ('[' * 9999) | from_json }}":                                                                         "500 levels",
		"{% macro m() %}{{ m()" + strings.Repeat(" + 1", 9000) + " }}{% endmacro %}{{ m() }}":                    "20000 levels",
		"{% set ns = namespace(t=()) %}{% for a in range(9999) %}{% set ns.t = (ns.t,) %}{% endfor %}{{ ns.t }}": "500 levels",

		"{{ 9 ** 9 ** 9 ** 9 }}": "1000 bits", "{{ " + strings.Repeat("(", 200): "100 levels", strings.Repeat("{% if true %}", 200): "100 levels",
		"{{ " + strings.Repeat("-", 200): "100 levels", "{{ " + strings.Repeat("not ", 200): "100 levels", "{{ 1" + strings.Repeat("|d", 20000) + " }}": "10000 operators",
		"{{ " + strings.Repeat("1 if 1 else ", 20000) + "1 }}": "10000 operators", strings.Repeat("x", 1<<20+1): "1 MiB",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Render(Template{Text: text, Engine: "ansible"}, "", expr.Scope{})
		runtime.ReadMemStats(&after)
		// All that was ever allocated is an upper bound on what was held at once.
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; !strings.Contains(fmt.Sprint(err), want) || used > 240 {
			t.Errorf("%.100s: got %.300v after %d MiB; want %s", text, err, used, want)
		}
	}
}

func TestCollectingALongListInALoopIsWithinTheLimits(t *testing.T) {
	const text = "{% set ns = namespace(all=[]) %}{% for n in range(100000) %}{% set ns.all = ns.all + [n] %}{% endfor %}{{ ns.all | sum }}"
	if got, err := Render(Template{Text: text, Engine: "jinja"}, "", expr.Scope{}); err != nil || got.Text != "4999950000" {
		t.Errorf("got %q, %v", got.Text, err)
	}
}
