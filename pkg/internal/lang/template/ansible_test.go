package template

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

const (
	web1 = `{name: web1.example, address: 10.0.0.1, groups: [all, web], vars: {weight: 3}}`
	db1  = `{name: db1, address: 10.0.0.2, groups: [], vars: {}}`
)

func ansibleScope() expr.Scope {
	return expr.Scope{
		Vars: yaml(`{port: 80, site: recipe, mode: 0644, ratio: 0.50, big: 1e3, empty: null, map: {z: 1, a: 2, 80: x}, enabled: no, gzip: "on", ansible_user: deploy, text: "{{ port }}"}`),
		Facts: yaml(`{hostname: web1.example, arch: x86_64, fqdn: web1.example.org, kernel: 6.1.0, cpus: 4, memory_mb: 2048, release: "12.5", ipv4: 10.0.0.1, ipv6: null,
  os: {id: debian, family: debian, version: "12", version_major: "12", codename: bookworm}, virtualization: none, selinux: disabled, package_manager: apt,
  interfaces: {lo: {ipv4: [127.0.0.1], ipv6: ["::1"], mac: "00:00:00:00:00:00"}, br-lan: {ipv4: [10.0.0.1, 10.0.0.9], ipv6: [], mac: "52:54:00:00:00:01"}}}`),
		Inventory: yaml(`{host: ` + web1 + `, groups: {web: [` + web1 + `]}, hosts: {db1: ` + db1 + `, web1.example: ` + web1 + `}}`),
		Exports:   []string{"weight"},
	}
}

func TestAnsiblesNamesReadVarsFactsAndTheInventory(t *testing.T) {
	for text, want := range map[string]string{
		"{{ port }} {{ vars.port }} {{ site }} {{ ansible_user }} {{ ansible_managed }} {{ vars['inventory_' ~ 'hostname'] }}": "80 80 blog deploy Managed by Sinter web1.example",
		"{{ mode }} {{ ratio }} {{ big is string }} [{{ empty }}] {{ empty is defined }} {{ map | list }} {{ text }}":          "420 0.5 True [] True ['z', 'a', 80] {{ port }}",
		"{{ enabled }} {{ enabled | bool }} {{ 1 if gzip }} {{ 2 if enabled | string }}":                                       "False False 1 2",

		"{{ ansible_distribution }} {{ ansible_os_family }} {{ ansible_distribution_version }}.{{ ansible_distribution_minor_version }} {{ ansible_facts['distribution_release'] }}": "Debian Debian 12.5 bookworm",
		"{{ ansible_distribution_major_version == 12 }} {{ facts.os.version_major == 12 }} {{ ansible_facts.pkg_mgr }} {{ ansible_system }}":                                         "False True apt Linux",
		"{{ ansible_hostname }} {{ ansible_nodename }} {{ ansible_domain }} {{ ansible_processor_vcpus * 2 }} {{ ansible_memtotal_mb }}":                                             "web1 web1.example example.org 8 2048",
		"{{ ansible_default_ipv4.address }} {{ ansible_default_ipv4.interface }} {{ ansible_default_ipv6.address | default('-') }}":                                                  "10.0.0.1 br-lan -",
		"{{ ansible_all_ipv4_addresses }} {{ ansible_br_lan.ipv4.address }} {{ ansible_eth9 is defined }} {{ ansible_interfaces }}":                                                  "['10.0.0.1', '10.0.0.9'] 10.0.0.1 False ['lo', 'br-lan']",
		"{{ port | default(ansible_port) }} {{ port | d(omit) }} {{ port | d(hostvars.db1.ansible_fqdn) }} {{ ansible_memory_mb.real.total }}":                                       "80 80 80 2048",
		"{{ ansible_selinux.status }} {{ ansible_virtualization_type }} {{ hostvars[inventory_hostname].ansible_kernel }}":                                                           "disabled NA 6.1.0",

		"{{ inventory_hostname_short }} {{ group_names }} {{ ansible_host }} {{ groups }}":                              "web1 ['web'] 10.0.0.1 {'all': ['db1', 'web1.example'], 'ungrouped': ['db1'], 'web': ['web1.example']}",
		"{% for h in groups.all %}{{ hostvars[h].ansible_host }}:{{ hostvars[h]['weight'] | default(1) }} {% endfor %}": "10.0.0.2:1 10.0.0.1:3 ",
		"{{ groups['web'] | map('extract', hostvars, 'ansible_host') | join }} {{ hostvars.db1.group_names }}":          "10.0.0.1 ['ungrouped']",
	} {
		if got, err := render(t, "ansible", ansibleScope(), text); err != nil || got.Text != want {
			t.Errorf("%s: got %q, %v; want %q", text, got.Text, err, want)
		}
	}
}

func TestWhatAnsibleWouldDefineIsNeverLeftToADefault(t *testing.T) {
	for text, want := range map[string]string{
		"{{ ansible_processor_cores | default(1) }}": "no fact", "{{ ansible_facts.mounts is defined }}": "no fact", "{{ role_path | default('') }}": "set a var",
		"{{ ansible_default_ipv4.gateway | default('') }}": `no "gateway"`, "{{ ansible_facts | to_json }}": "as a whole", "{{ hostvars.db1 }}": "as a whole",
		"{{ hostvars.db1.role | default('') }}": "under exports", "{{ hostvars.db1.ansible_fqdn | default('') }}": "other hosts",
		"{% for environment in [1] %}{% include 'part' %}{% endfor %}": "does not pass on", "{% from 'part' import m %}{{ m() }}": "import it with context",
		"{{ lookup('file', 'a') }}": "reach outside", "{{ 'a' | ansible.utils.ipaddr }}": "pass it in a var", "{{ prot }}": `did you mean "port"`,
	} {
		part := "{% macro m() %}{{ port }}{% endmacro %}{{ environment if environment is not callable }}"
		if strings.Contains(text, "import") {
			part, _, _ = strings.Cut(part, "{{ environment")
		}
		if got, err := render(t, "ansible", ansibleScope(), text, "part", part); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %q, %v; want %s", text, got.Text, err, want)
		}
	}
}

func TestAnsiblesNamesAreReportedAsOurs(t *testing.T) {
	template, root := folder(t, "ansible", "main", `{% for h in groups.web %}{{ h }}{{ site }}{{ port }}{{ hostvars[h].ansible_fqdn }}{% endfor %}
{{ ansible_facts.memtotal_mb }}{{ ansible_default_ipv4.address }}{{ vars.sure }}`)
	all, err := References(template, root)
	var got []string
	for _, r := range all {
		if r.Root != "vars" || !r.Optional || slices.Contains([]string{"h", "site", "port"}, r.Name) {
			got = append(got, r.Root+"."+r.Name)
		}
	}
	if want := "inventory.groups inventory.hosts vars.port facts.fqdn inventory.host facts.memory_mb facts.ipv4 facts.interfaces vars.sure"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAFactIsGatheredIfATextMayNameIt(t *testing.T) {
	for text, want := range map[string]string{"{{ vars['ansible_' ~ device] }}": "", "{{ [host] | map('extract', hostvars, 'ansible_fqdn') }}": "fqdn"} {
		if all, err := References(Template{Text: text, Engine: "ansible"}, ""); err != nil || !slices.Contains(all, expr.Reference{Root: "facts", Name: want}) {
			t.Errorf("%s: got %v, %v", text, all, err)
		}
	}
}

func TestARolesFilesAreFoundWhereAnsibleFindsThem(t *testing.T) {
	template, root := folder(t, "ansible",
		"roles/web/templates/etc/main", "{% include 'parts/a' %}{% include 'near' %}",
		"roles/web/templates/parts/a", "{% include 'parts/b' %}{% include 'common' %}\n", "roles/web/templates/parts/b", "b\n",
		"roles/web/templates/etc/near", "n", "templates/common", "c", "roles/web/templates/parts/common", "never")
	if got, err := Render(template, root, scope()); err != nil || got.Text != "bcn" {
		t.Errorf("got %q, %v", got.Text, err)
	}
}

func TestWhatAnsibleWouldReadOtherwiseGetsAWarning(t *testing.T) {
	for c, want := range map[[2]string]string{
		{"jinja", "#jinja2: trim_blocks: True\n"}: "main:1:1: engine: jinja copies", {"ansible", "{{ text }}"}: "the var text holds {{ }}",
		{"ansible", "#jinja2: trim_blocks: True\n{{ port }}"}: "", {"jinja", "{{ vars.text }}"}: "", {"default", "#jinja2: a\n"}: "", {"jinja", "{{"}: "",
	} {
		template, root := folder(t, c[0], "main", c[1])
		got := Warnings(template, root, ansibleScope())
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0].Error(), want)) {
			t.Errorf("%v: got %v", c, got)
		}
	}
}

func TestALargeInventoryCostsEachHostOnlyWhatItReads(t *testing.T) {
	allocated := func(size int) uint64 {
		hosts, group := value.MapOf(), value.ListOf()
		for i := range size {
			host := yaml(fmt.Sprintf(`{name: h%d, address: a%[1]d, groups: [web], vars: {}}`, i))
			hosts.Fields, group.Items = append(hosts.Fields, value.Field{Name: fmt.Sprint("h", i), Value: host}), append(group.Items, host)
		}
		s := expr.Scope{Inventory: value.MapOf(value.Field{Name: "host", Value: group.Items[0]}, value.Field{Name: "hosts", Value: hosts},
			value.Field{Name: "groups", Value: value.MapOf(value.Field{Name: "web", Value: group})})}
		var before, after runtime.MemStats
		for round := range 101 {
			if round == 1 { // the first makes the index that all share
				runtime.ReadMemStats(&before)
			}
			for engine, text := range map[string]string{
				"ansible": "{{ hostvars[groups.web[7]].ansible_host }} {{ groups.all | length > 1 }}",
				"default": "{{ inventory.hosts[inventory.groups.web[7].name].address }} {{ 'True' if 'h9' in inventory.hosts else '' }}",
			} {
				if got, err := Render(Template{Text: text, Engine: engine}, "", s); err != nil || got.Text != "a7 True" {
					t.Fatalf("%s: got %q, %v", engine, got.Text, err)
				}
			}
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := allocated(50), allocated(2000); large > small*3/2 {
		t.Errorf("50 hosts take %d bytes, and 2,000 take %d", small, large)
	}
}

func TestHostsShareOneParsedTemplate(t *testing.T) {
	template, root := folder(t, "ansible", "main", "{% import 'lib' as lib %}{% do lib.seen.append(item) %}{{ lib.seen }}{{ item | regex_replace('$', '!') }}", "lib", "{% set seen = [] %}")
	if _, err := References(template, root); err != nil {
		t.Fatal(err)
	}
	// With its files gone, any second parse would fail.
	if err := os.RemoveAll(root); err != nil {
		t.Fatal(err)
	}
	var hosts sync.WaitGroup
	for i := range 50 {
		hosts.Go(func() {
			if got, err := Render(template, root, expr.Scope{Item: value.Integer(i)}); err != nil || got.Text != fmt.Sprintf("[%d]%[1]d!", i) {
				t.Errorf("host %d: got %q, %v", i, got.Text, err)
			}
		})
	}
	hosts.Wait()
}

func TestAChangeToAVarLastsForOneRendering(t *testing.T) {
	const text = "{% if facts.cpus > 1 %}{% do map.update(added=map.z) %}{% endif %}{{ map.added }} {{ map | length }} {{ vars.map | length }}"
	s := ansibleScope()
	for range 2 {
		if got, err := render(t, "ansible", s, text); err != nil || got.Text != "1 4 3" {
			t.Errorf("got %q, %v", got.Text, err)
		}
	}
	s.Vars = changed(s.Vars, []int{slices.Index(s.Vars.Names(), "map"), 0}, func(v value.Value) value.Value {
		v.Sensitive = true
		return v
	})
	if got, err := render(t, "ansible", s, text); err != nil || !got.Sensitive {
		t.Errorf("the copy of a sensitive value is public: %v", err)
	}
	s.Facts = value.Value{Kind: value.Unknown}
	if got, err := render(t, "ansible", s, text); err != nil || got.Kind != value.Unknown {
		t.Errorf("before the change is known it gives %q, %v", got.Text, err)
	}
}
