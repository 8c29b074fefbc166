package expr

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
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

func with(m value.Value, name string, v value.Value) value.Value {
	return value.MapOf(append(slices.Clone(m.Fields), value.Field{Name: name, Value: v})...)
}

// early is the scope before connecting, and late that of an apply.
func scopes() (early, late Scope) {
	vars := yaml(`{port: 80, ratio: 1.10, name: web, my-var: x, "on": true, legacy: yes, list: [1, "{{ a }}"], db: {host: h, port: 5},
  empty: "", brace: "{", slash: '\', braces: '\{{ x }}', none: {a: null}}`)
	vars = with(vars, "token", value.Value{Kind: value.String, Text: "hunter2", Sensitive: true})
	early = Scope{Vars: vars, Item: yaml("{a: 1}"), Facts: facts.Unknown(), Registers: with(value.MapOf(), "ran", value.Value{Kind: value.Unknown})}
	late = early
	late.Facts = facts.Facts{Hostname: "{{ h }}", Family: "debian"}.Value()
	late.Registers = yaml(`{ran: {executed: true, exit_code: 0, stdout: a, stdout_complete: true, stderr: b, stderr_complete: false},
  held: {executed: false, exit_code: null, stdout: null}}`)
	return early, late
}

// show writes a value on one line. A star marks what is sensitive.
func show(v value.Value) string {
	text := v.Text
	switch v.Kind {
	case value.Unknown:
		text = "?"
	case value.String:
		text = "<" + v.Text + ">"
	}
	for _, item := range v.Items {
		text += show(item) + ";"
	}
	for _, f := range v.Fields {
		text += f.Name + "=" + show(f.Value) + ";"
	}
	if v.Sensitive {
		text += "*"
	}
	return text
}

func TestExpressionsCompute(t *testing.T) {
	early, _ := scopes()
	for source, want := range map[string]string{
		`'a\'b\n\x00\u00e9' `: "<a'b\n\x00é>", `"}}"`: "<}}>", "-1.5": "-1.5", "vars.my-var": "<x>", "vars.db.port": "5", "item.a": "1",
		"vars.ratio": "1.10", "vars.ratio == 1.1": "true", "9 < 10": "true", `"9" < "10"`: "false", "2 >= 2": "true", "2 > 2": "false", "1 <= 0": "false",
		"9007199254740993 != 9007199254740992": "true", "vars.db == vars.db": "true", "vars.on == True": "true",
		"true || false && false": "true", "(true || false) && false": "false", "!false && !!true": "true",
		"false && item.missing": "false", "true || 1": "true",

		`facts.arch == "x"`: "?", "registers.ran.stdout": "?", "!registers.ran.changed": "?",
		"false && registers.ran.changed": "false", "registers.ran.changed && false": "false", "true && registers.ran.changed": "?",
		"registers.ran.changed || true": "true", "false || registers.ran.changed": "?",

		`vars.token == "x"`: "false*", `!(vars.token == "x") && true`: "true*", "vars.token == facts.arch": "?*", `true || vars.token == ""`: "true",
	} {
		if got, err := Eval(source, early); err != nil || show(got) != want {
			t.Errorf("%s: got %s, %v; want %s", source, show(got), err, want)
		}
	}
}

func TestFaultsSayWhatToDo(t *testing.T) {
	_, late := scopes()
	for source, want := range map[string]string{
		"vars.prot": `did you mean "port"`, "port": "did you mean vars.port", "var.port": `did you mean "vars"`, "vars.port.x": "not a map",
		"false && vars.prot": "undefined name vars.prot", "true || facts.os.famly": `"family"`, "result.stdout": "changed_when", "registers.other.stdout": "depends_on",
		`vars.port == "80"`: "cannot compare a number with text", "vars.token == 1": "cannot compare", "true < false": "numbers or text",
		"vars.name && true": "true or false", "!1": "true or false", "vars.port": "a condition must be", "vars.legacy": "write the value as true or false",
		"registers.ran.stderr": "cut at 1 MiB", "registers.held.exit_code == 0": "did not run",
		"true & true": "write and", "vars.port = 1": "==", "{{ true }}": "bare expression", "1 2": "expected",
		"": "expected a name", "(true": "expected", `"a`: "never closed", `"\q"`: "unknown escape", "vars.": "after the dot",
		strings.Repeat("(", 1<<20): "nested deeper", strings.Repeat("!", 101) + "true": "nested deeper",
	} {
		_, err := Condition(value.Value{Kind: value.String, Text: source, At: diag.Position{File: "r.yaml", Line: 3}}, late)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "r.yaml:3: ") || !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%.40s: got %v, want %s", source, err, want)
		}
	}
}

func TestConditionsTakeBooleansAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]bool{"true": true, "no": false, "On": true, `"false"`: false, strings.Repeat("false || ", 5000) + "true": true} {
		if got, err := Condition(yaml(text), Scope{}); err != nil || got.Kind != value.Bool || got.IsTrue() != want {
			t.Errorf("%.20s: got %s, %v", text, show(got), err)
		}
	}
}

func TestInterpolationKeepsTheTypeOfAWholeValue(t *testing.T) {
	_, late := scopes()
	for text, want := range map[string]string{
		`"{{ vars.port }}"`: "80", `" {{vars.port}}"`: "< 80>", `"{{ vars.list }}"`: "1;<{{ a }}>;", `'\{{ a }} \n }}'`: `<{{ a }} \n }}>`,
		`{"{{ k }}": ["{{ vars.ratio }}/{{ vars.on }}"]}`: "{{ k }}=<1.10/true>;;", `["a{{ vars.token }}", b]`: "<ahunter2>*;<b>;",
		`"{{ facts.hostname }}!"`: "<{{ h }}!>", `"{{ vars.none.a }}"`: "",
	} {
		v := yaml(text)
		before := show(v)
		if got, err := Interpolate(v, late); err != nil || show(got) != want || show(v) != before {
			t.Errorf("%s: got %s, %v; want %s", text, show(got), err, want)
		}
	}
}

func TestInterpolationReportsEveryFault(t *testing.T) {
	_, late := scopes()
	_, err := Interpolate(yaml("- a{{ vars.list }}\n- a{{ vars.port\n- '{{ registers.held.stdout }}'\n- a{{ .State }}"), late)
	problems := diag.Problems(err)
	for i, want := range []string{"cannot put a list into text", "expected an operator or }}", "did not run", `\{{`} {
		if len(problems) != 4 || problems[i].At.Line != i+1 || !strings.Contains(problems[i].Message, want) {
			t.Fatalf("got %v; want %s on line %d", err, want, i+1)
		}
	}
}

func TestAFaultInASensitiveValueShowsNoneOfIt(t *testing.T) {
	v := yaml(`["pass{{hunter2}}"]`)
	v.Sensitive = true
	if _, err := Interpolate(v, Scope{}); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestOutputIsBounded(t *testing.T) {
	scope := Scope{Item: value.Text(strings.Repeat("x", MaxOutput/2+1))}
	if _, err := Interpolate(value.Text("{{ item }}{{ item }}"), scope); !strings.Contains(fmt.Sprint(err), "64 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestFillLeavesWhatIsUnknownOrSensitive(t *testing.T) {
	early, _ := scopes()
	got, err := Fill(yaml(`["{{ vars.name }}-{{ facts.arch }}-{{ vars.token }}", "{{ vars.port }}", "{{ vars.list }}", "{{ vars }}"]`), early)
	if want := `<web-{{ facts.arch }}-{{ vars.token }}>;80;1;<\{{ a }}>;;<{{ vars }}>;`; err != nil || show(got) != want {
		t.Errorf("got %s, %v", show(got), err)
	}
}

func TestReferencesAreListedOnce(t *testing.T) {
	got := References(yaml(`["{{ vars.a.b }} \\{{ vars.no }}", {k: "{{ item == vars.a || !registers.r.changed }}"}]`), false)
	if want := []Reference{{Root: "vars", Name: "a"}, {Root: "item"}, {Root: "registers", Name: "r"}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := References(value.Text(`facts.os.id == "vars.x"`), true); !slices.Equal(got, []Reference{{Root: "facts", Name: "os"}}) {
		t.Errorf("got %v", got)
	}
}

func FuzzNothingIsEvaluatedTwice(f *testing.F) {
	pieces := []string{"", "{", `\`, `\{{`, "\xff", "{{ vars.brace }}", "{{ vars.slash }}", "{{ vars.braces }}", "{{ vars.empty }}", "{{ registers.ran.exit_code }}", "{{ vars.token }}"}
	for _, a := range pieces {
		for _, b := range pieces {
			f.Add(a + b + "{{ facts.hostname }}" + b + a)
			f.Add(a + b)
		}
	}
	early, late := scopes()
	f.Fuzz(func(t *testing.T, text string) {
		v := value.Text(text)
		if back, err := Interpolate(Literal(v), Scope{}); err != nil || show(back) != show(v) {
			t.Errorf("the literal came back as %q, %v", show(back), err)
		}
		want, wantErr := Interpolate(v, late)
		filled, fillErr := Fill(v, early)
		if wantErr != nil || fillErr != nil {
			return
		}
		if got, err := Interpolate(filled, late); err != nil || show(got) != show(want) {
			t.Errorf("filled as %q it gives %q, %v; want %q", show(filled), show(got), err, show(want))
		}
		if strings.Contains(show(filled), "hunter2") && !strings.ContainsAny(text, `h\`) {
			t.Errorf("a sensitive value was filled in: %q", show(filled))
		}
	})
}

func FuzzAnEarlyVerdictStands(f *testing.F) {
	for _, seed := range []string{`facts.os.family == "debian" || vars.port > 1`, "!(registers.ran.executed && false)", `'\x41' <= "é"`, "((1"} {
		f.Add(seed)
	}
	early, late := scopes()
	f.Fuzz(func(t *testing.T, source string) {
		first, firstErr := Condition(value.Text(source), early)
		second, secondErr := Condition(value.Text(source), late)
		if firstErr == nil && secondErr == nil && first.Kind == value.Bool && first.IsTrue() != second.IsTrue() {
			t.Errorf("%s became %s", show(first), show(second))
		}
	})
}

func TestNamesOfAFixedShapeAreCheckedBeforeTheyAreKnown(t *testing.T) {
	one := func(name string, v value.Value) value.Value { return value.MapOf(value.Field{Name: name, Value: v}) }
	result := one("stdout", value.Value{Kind: value.Unknown})
	s := Scope{Facts: one("arch", value.Value{Kind: value.Unknown}), Result: result, Registers: one("r", result)}
	for _, source := range []string{"facts.arch.x", "result.stdout.x", "false && result.stdot", "true || registers.r.stdot"} {
		if _, err := Eval(source, s); err == nil || !strings.Contains(err.Error(), "undefined name") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}
