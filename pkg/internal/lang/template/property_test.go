package template

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// canary is in every text and key of one version of the secret, and 7171717 in every number.
const canary = "qzqzq"

// variant returns other data of the same shape.
func variant(v value.Value) value.Value {
	switch v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields); v.Kind {
	case value.String:
		v.Text = canary + " " + v.Text
	case value.Number:
		v.Text = "7171717"
	case value.Bool:
		v = value.Boolean(!v.IsTrue())
	case value.List:
		v.Items = v.Items[min(1, len(v.Items)):]
	case value.Map:
		v.Fields = append(v.Fields, value.Field{Name: canary, Value: value.Integer(1)})
	}
	for i := range v.Items {
		v.Items[i] = variant(v.Items[i])
	}
	for i := range v.Fields {
		v.Fields[i].Value = variant(v.Fields[i].Value)
	}
	return v
}

// changed returns v with change applied to the part that the path leads to, as far as it does.
func changed(v value.Value, path []int, change func(value.Value) value.Value) value.Value {
	switch v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields); {
	case len(path) > 0 && len(v.Items) > 0:
		part := &v.Items[path[0]%len(v.Items)]
		*part = changed(*part, path[1:], change)
	case len(path) > 0 && len(v.Fields) > 0:
		part := &v.Fields[path[0]%len(v.Fields)].Value
		*part = changed(*part, path[1:], change)
	default:
		return change(v)
	}
	return v
}

// experiment renders one generated template with one part of its data changed.
type experiment func(change func(value.Value) value.Value) (value.Value, error)

func eachExperiment(t *testing.T, try func(engine, text string, run experiment)) {
	data, root := must(document.Parse("data.json", must(os.ReadFile("testdata/data.json")))), must(filepath.Abs(files))
	name := regexp.MustCompile(`[ (\[](` + strings.Join(data.Names(), "|") + `)\b`)
	for seed := range 3 * *generated {
		engine := []string{"default", "jinja", "ansible"}[seed%3]
		g := newGenerator(seed, engine)
		text := g.template()
		if g.ansible = true; engine == "default" {
			text = g.expand("{{ <text> }}", 3)
		}
		used := name.FindAllStringSubmatch(text, -1)
		if len(used) == 0 {
			continue
		}
		if engine != "ansible" {
			text = name.ReplaceAllStringFunc(strings.ReplaceAll(text, "nope", "vars.nope"), func(found string) string { return found[:1] + "vars." + found[1:] })
		}
		path := []int{slices.Index(data.Names(), used[g.IntN(len(used))][1]), g.IntN(9), g.IntN(9)}[:1+g.IntN(3)]
		try(engine, text, func(change func(value.Value) value.Value) (value.Value, error) {
			return Render(Template{Text: text, Engine: engine}, root, expr.Scope{Vars: changed(data, path, change)})
		})
	}
}

func TestWhateverDependsOnASensitiveValueIsSensitive(t *testing.T) {
	t.Parallel()
	conceal := func(v value.Value) value.Value {
		v.Sensitive = true
		return v
	}
	dependent := map[string]int{}
	eachExperiment(t, func(engine, text string, run experiment) {
		a, errA := run(conceal)
		b, errB := run(func(v value.Value) value.Value { return conceal(variant(v)) })
		if a.Text != b.Text || fmt.Sprint(errA) != fmt.Sprint(errB) {
			if dependent[engine]++; !a.Sensitive || !b.Sensitive {
				t.Errorf("%s %q gives %q, %v or %q, %v in public", engine, text, a.Text, errA, b.Text, errB)
			}
		}
		if message := strings.ToLower(fmt.Sprint(errB)); strings.Contains(message, canary) || strings.Contains(message, "71717") {
			t.Errorf("%s %q: %v", engine, text, errB)
		}
	})
	if min(dependent["default"], dependent["jinja"], dependent["ansible"]) < 50 {
		t.Errorf("too few results depend on the secret to show anything: %v", dependent)
	}
}

func TestWhateverDependsOnAnUnknownValueIsUnknown(t *testing.T) {
	t.Parallel()
	counts := map[value.Kind]int{}
	eachExperiment(t, func(engine, text string, run experiment) {
		early, err := run(func(value.Value) value.Value { return value.Value{Kind: value.Unknown} })
		if counts[early.Kind]++; early.Kind == value.Unknown {
			return
		}
		for _, change := range []func(value.Value) value.Value{func(v value.Value) value.Value { return v }, variant} {
			// The strict dialect also looks at operands that the real value would make it skip, and may find a fault there.
			late, lateErr := run(change)
			if (err == nil && lateErr == nil && late.Text != early.Text) || (engine != "default" && (err == nil) != (lateErr == nil)) {
				t.Errorf("%s %q: the plan says %q, %v, but it becomes %q, %v", engine, text, early.Text, err, late.Text, lateErr)
			}
		}
	})
	if counts[value.Unknown] < 100 || counts[value.String] < 100 {
		t.Errorf("too few of either kind to show anything: %v", counts)
	}
}

func TestAnErrorRepeatsNothingOfASensitiveValue(t *testing.T) {
	vars := yaml(`{token: ` + canary + `, keys: {` + canary + `: 1}, list: [{a: 1}], map: {a: 1}}`)
	vars.Fields[0].Value.Sensitive, vars.Fields[1].Value.Sensitive = true, true
	for _, source := range []string{
		"vars.map[vars.token]", "vars.keys.qzqzz", "vars.list | map(attribute=vars.token) | join", "vars.list | map(vars.token) | join", "vars.list | select(vars.token) | join",
		"vars.token | from_json", "('[' ~ vars.token) | from_yaml", "'a' | regex_search('(' ~ vars.token)", "'a' | regex_replace('a', '\\\\g<' ~ vars.token ~ '>')",
		"('{' ~ vars.token ~ '}').format()", "('{:' ~ vars.token ~ '}').format(1)", "('%(' ~ vars.token ~ ')s') % {}", "1 | round(**vars.keys)", "vars.nope | mandatory(vars.token)",
		"vars.token is version('1.0', strict=true)", "vars.list | items2dict(vars.token)", "vars.list | subelements(vars.token)", "'a' | hash(vars.token)", "vars.token | b64decode",
		"vars.token | attr('__' ~ vars.token ~ '__')", "('//h:' ~ vars.token) | urlsplit", "vars.token | human_to_bytes", "ansible_facts[vars.token]",
		"('%' ~ vars.token) | urldecode", "'a' | to_uuid(vars.token)", "vars.list | rekey_on_member(vars.token)", "[{'a': vars.token}, {'a': vars.token}] | rekey_on_member('a')",
		"vars.token | human_readable", "9 | random(seed=[vars.token])", "(vars.token * 99) | int(base=36)",
	} {
		for _, engine := range []string{"default", "jinja", "ansible"} {
			got, err := Render(Template{Text: "{{ " + source + " }}", Engine: engine}, "", expr.Scope{Vars: vars})
			if err == nil || strings.Contains(err.Error(), canary) {
				t.Errorf("%s %s: got %q, %v", engine, source, got.Text, err)
			}
		}
	}
}

func FuzzNoTemplateCrashesOrShowsASensitiveValue(f *testing.F) {
	for i, trial := range tables() {
		if i%4 == 0 {
			f.Add(trial.Text)
		}
	}
	vars := must(document.Parse("data.json", must(os.ReadFile("testdata/data.json"))))
	vars = changed(vars, []int{slices.Index(vars.Names(), "name")}, func(value.Value) value.Value {
		return value.Value{Kind: value.String, Text: "qzx-7f3", Sensitive: true}
	})
	f.Fuzz(func(t *testing.T, text string) {
		for _, engine := range []string{"default", "jinja", "ansible"} {
			// The cache would keep every input.
			c, err := cacheKey{text: text, engine: engine}.compile()
			if err != nil || strings.Contains(text, "qzx") {
				continue
			}
			got, err := c.render(expr.Scope{Vars: vars, Template: vars})
			if strings.Contains(fmt.Sprint(err), "qzx-7f3") || !got.Sensitive && strings.Contains(got.Text, "qzx-7f3") {
				t.Errorf("%s: got %q, %v", engine, got.Text, err)
			}
		}
	})
}
