package expr

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// factScopes returns the scope before connecting, and that of a host.
func factScopes() (early, late Scope) {
	early, late = scopes()
	late.Facts = yaml(`{cpus: 2, ipv4: 10.0.0.1, ipv6: null, hostname: web1.example, interfaces: {eth0: {mac: m}}, os: {id: debian, version: "12", version_major: "12"}}`)
	var unknown func(value.Value) value.Value
	unknown = func(known value.Value) value.Value {
		v := value.MapOf()
		for _, f := range known.Fields {
			if f.Name == "os" {
				v = with(v, f.Name, unknown(f.Value))
			} else {
				v = with(v, f.Name, value.Value{Kind: value.Unknown})
			}
		}
		return v
	}
	early.Facts = unknown(late.Facts)
	return early, late
}

func TestTheStrictDialectHasJinjasExpressions(t *testing.T) {
	early, late := factScopes()
	for source, want := range map[string]string{
		`facts.os.id in ["debian", "ubuntu"] and facts.os.version is version("12", ">=")`:                                                "true",
		`{'Ada': {'admin': true}, 'b': {'admin': false}} | dict2items | selectattr('value.admin') | map(attribute='key') | map('lower')`: "<ada>;",
		"vars.workers | default(facts.cpus * 2)": "4", "vars.port - 1": "79", "vars.port / 32": "2.5", "vars.my-var ~ 1": "<x1>", "vars.list | length-1": "1",
		"not true or 1 < 2 < 3": "true", "!true == false": "true", "not vars.port == 1": "true", "!vars.nope is defined": "true", "true and false || true": "true",
		"vars.list[0] + vars.list.0": "2", "vars.name[1:]": "<eb>", "vars['db'].host": "<h>", "[1, (2,), {3: none}]": "1;2;;3=;;", "facts.hostname.split('.')[0]": "<web1>",
		"'a' if vars.on else 'b'": "<a>", "1 if vars.nope is defined else 2": "2", "vars.nope is defined and vars.nope > 1": "false", "'nope' in vars and vars.nope": "false",
		"vars.a.b.c | default(1)": "1", "facts.ipv6 | default('::')": "<::>", "facts.ipv6 == none": "true", "facts.ipv4 is not none": "true", "1 not in []": "true",
		"{'items': 1}.items": "1", "vars.db.keys() | list": "<host>;<port>;", "(1, 2) == [1, 2]": "true", "range(2)": "0;1;", "vars.db | combine({'port': 6})": "host=<h>;port=6;",

		"vars.ratio ~ ' ' ~ true ~ ' ' ~ 007 ~ ' ' ~ -1.50": "<1.10 true 007 -1.50>", "vars.ratio * 2": "2.2", "[vars.ratio, 1 > 2] | join(',')": "<1.10,false>",
		"vars.ratio is version('1.9', '>')": "true", "2.5 | round": "2.0", "'é世'[1]": "<世>", "0x10 + 1_000": "1016", "99999999999999999999 > 1": "true",

		"facts.os.version_major >= 9": "true", `facts.os.version_major >= "9"`: "false", "facts.os.version_major in [11, 12]": "true", "12 == facts.os.version_major": "true",
		"facts.os.version_major": "<12>", "'eth1' in facts.interfaces and facts.interfaces.eth1.mac == ''": "false",

		"vars.token | length": "7*", "1 if vars.token == '' else 2": "2*", "{vars.token: 1} | length": "1*", "vars.port if true else vars.token": "80",
	} {
		if got, err := Eval(source, late); err != nil || show(got) != want {
			t.Errorf("%s: got %s, %v; want %s", source, show(got), err, want)
		}
		if got, err := Eval(source, early); err != nil || show(got) != want && show(got) != "?" {
			t.Errorf("%s before connecting: got %s, %v", source, show(got), err)
		}
	}
}

func TestTheStrictDialectConvertsNothing(t *testing.T) {
	_, late := factScopes()
	for source, want := range map[string]string{
		"1 if vars.name else 2": "if needs true or false", "not 0": "not needs true or false", "vars.name or 'x'": "or needs true or false", "1 if true": "expected else",
		"true + 1": "cannot combine", "'1' + 1": "cannot combine", "vars.port in ['80']": "cannot compare", "[1] < [2]": "numbers or text", "1 in vars.name": "cannot look for",
		"'a' ~ vars.list": "cannot put a list", "'a' ~ facts.ipv6": "cannot put null", "facts.ipv6 == ''": "is defined", "facts.os.version_major + 1": "cannot combine",
		"vars.port-1": "put spaces around", "vars.nope is string": "undefined name vars.nope", "vars.db.items": "undefined name", "[vars.nope]": "undefined name",
		"vars.list[5]": "too short", "result.stdout | default('')": "changed_when", "1 | uper": `did you mean "upper"`, "1 | odd": "it is a test", "now()": "never converge",
		"2 ** 1000": "1000 bits", "1e308 * 10": "not a finite number", "range(10**9)": "limit", "'a' | regex_search('(?=a)')": "cannot look ahead",
	} {
		if got, err := Eval(source, late); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %s, %v; want %s", source, show(got), err, want)
		}
	}
}

func TestFaultsAreFoundBeforeConnecting(t *testing.T) {
	early, _ := factScopes()
	for source, want := range map[string]string{
		`facts.cpus == "4"`: "cannot compare a number with text", "facts.os.version >= 12": "cannot compare text with a number", "facts.os.id in [1, 2]": "cannot compare",
		"false and true != facts.hostname": "cannot compare", "facts.cpus > vars.name": "cannot compare", "facts.cpus == facts.os.id": "cannot compare",
		"facts.cpus + vars.db.prot": `did you mean "port"`, "1 if facts.cpus > 1 else vars.prot": "undefined name vars.prot", "facts.cpus | uper": "unknown filter",
		"facts.os.id.x": "not a map",
	} {
		if got, err := Eval(source, early); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %s, %v; want %s", source, show(got), err, want)
		}
	}
}

func TestAReferenceIsOptionalOnlyIfEveryUseIs(t *testing.T) {
	got := References(yaml(`["{{ vars.a.x | default(vars.b) }}", "{{ vars.c if vars.c is defined else range(vars[item].d) }}", "{{ vars.e | d }} {{ vars.e }}"]`), false)
	want := []Reference{{Root: "vars", Name: "a", Optional: true}, {Root: "vars", Name: "b"}, {Root: "vars", Name: "c", Optional: true}, {Root: "vars"}, {Root: "item"}, {Root: "vars", Name: "e"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
