package template

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/facts"
)

// beforeConnecting is what validate sees: no fact, no inventory, and an input with no value.
func beforeConnecting() expr.Scope {
	unknown, vars := value.Value{Kind: value.Unknown}, yaml(`{db: {port: 1, hosts: [a], tls: {enabled: false, certs: a}}, workers: 2}`)
	hidden := yaml(`{token: a}`)
	hidden.Sensitive = true
	vars.Fields = append(vars.Fields, value.Field{Name: "domain", Value: unknown}, value.Field{Name: "hidden", Value: hidden})
	return expr.Scope{
		Vars: vars, VarKinds: map[string]value.Kind{"domain": value.String}, Item: yaml("{name: a}"), Facts: facts.Unknown(),
		Inventory: value.MapOf(value.Field{Name: "host", Value: unknown}, value.Field{Name: "hosts", Value: unknown}),
	}
}

func TestAWrongKeyIsFoundPastAnUnknownValue(t *testing.T) {
	const port = `undefined name vars.db.prot (did you mean "port"?)`
	for source, want := range map[string]string{
		"facts.hostname in vars.db.hots": "vars.db.hots", "[facts.cpus, vars.db.prot] | max": port, "{'a': facts.cpus, 'b': vars.db.other}": "vars.db.other",
		"vars.db.prot if facts.cpus > 1 else 0": port, "facts.ipv4 | default(vars.db.prot)": port, "facts.fqdn | replace('a', item.nmae)": "item.nmae",
		"(facts.cpus > 1) | ternary(0, vars.db.prot)": port, "facts.interfaces[vars.db.device]": "vars.db.device", "facts.fqdn.split('.', vars.db.prot)": port,
		"facts.fqdn ~ (vars.db.tls.certz if vars.db.tls is defined else '')": "vars.db.tls.certz", "vars.domain.name": "vars.domain is not a map",
		"inventory.host.nmae": `did you mean "name"`, "1 if facts.cpus > 1 else inventory.hosts.db1.adress": `did you mean "address"`,

		"facts.fqdn ~ (vars.db.tls.cert if vars.db.tls.enabled else '')": "", "vars.db.prot if facts.cpus > 1 and vars.db.prot is defined else facts.cpus": "",
		"facts.ipv4 | default(vars.db.prot) | default(1)": "", "[facts.cpus, vars.db.prot] | select('defined') | max": "", "vars.db.redhat if facts.os.id == 'rhel' else 0": "",
		"facts.fqdn ~ vars.db.port | default(vars.db.prot)": "", "facts.fqdn ~ vars.db.tls.enabled | ternary(vars.db.tls.cert, '')": "", "vars.domain.upper()": "",
		"inventory.host.vars.any": "", "vars.hidden.tokn if facts.cpus > 1 else 0": "",
	} {
		got, err := expr.Eval(source, beforeConnecting())
		if want == "" && (err != nil || got.Kind != value.Unknown) || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, %v; want %s", source, got.Kind, err, want)
		}
	}
}

func TestASlipThatAHostMayReachInATemplateGetsAWarning(t *testing.T) {
	for text, want := range map[string]string{
		"{% if facts.cpus > 1 %}\n {{ vars.db.prot }}{% endif %}": "main:2:5: undefined name vars.db.prot", "{% for i in facts.interfaces %}{{ vars.wokers }}{% endfor %}": `"workers"`,
		"{{ facts.fqdn }}{% include 'part' %}": "part:1:4: undefined name vars.db.hots",

		"{% if facts.cpus > 1 and vars.db.prot is defined %}{{ vars.db.prot }}{% endif %}": "", "{% if facts.cpus > 1 %}{{ vars.db.redhat }}{% endif %}": "",
		"{{ facts.fqdn }}{% if not vars.db.tls.enabled %}{% else %}{{ vars.db.tls.cert }}{% endif %}": "", "{% if facts.cpus > 1 %}{{ vars.hidden.tokn }}{% endif %}": "",
		"{{ facts.fqdn }}{% macro m(a) %}{{ a | default(1) }}{% endmacro %}{{ m(vars.db.prot) }}": "",
	} {
		for engine, prefix := range map[string]string{"jinja": "vars.", "ansible": ""} {
			spell := strings.NewReplacer("vars.", prefix).Replace
			template, root := folder(t, engine, "main", spell(text), "part", spell("{{ vars.db.hots }}"))
			got := Warnings(template, root, beforeConnecting())
			if _, err := Render(template, root, beforeConnecting()); err != nil {
				t.Errorf("%s %s: %v", engine, text, err)
			} else if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0].Error(), spell(want))) {
				t.Errorf("%s %s: got %v; want %s", engine, text, got, want)
			}
		}
	}
}

func TestAWarningTellsNothingOfASensitiveValue(t *testing.T) {
	var all [2]string
	for i, guess := range []string{"a", "b"} {
		text := "{{ facts.fqdn }}{% if vars.hidden.token == '" + guess + "' %}{{ vars.db.prot }}{% endif %}"
		all[i] = fmt.Sprint(Warnings(Template{Text: text, Engine: "jinja"}, "", beforeConnecting()))
	}
	if all[0] != all[1] {
		t.Errorf("a right guess gives %s, and a wrong one %s", all[0], all[1])
	}
}
