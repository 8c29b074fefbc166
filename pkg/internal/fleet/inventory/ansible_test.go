package inventory

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
)

func withHostVars(t *testing.T, vars string) *Inventory {
	t.Helper()
	return mustDecode(t, `{"_meta": {"hostvars": {"h": {`+vars+`}}}}`)
}

func TestAHostThatOnlyAnsibleCanReachSaysWhy(t *testing.T) {
	for vars, want := range map[string]string{
		`"ansible_connection": "winrm"`:                                    `ansible_connection is "winrm"`,
		`"ansible_connection": "community.docker.docker"`:                  "only over SSH",
		`"ansible_host": "{{ canary }}"`:                                   "ansible_host is a Jinja template",
		`"ansible_host": ""`:                                               "ansible_host is empty",
		`"ansible_user": {"__ansible_vault": "canary"}`:                    "ansible_user is encrypted",
		`"ansible_port": "canary"`:                                         "ansible_port is not a number",
		`"ansible_ssh_common_args": "-o ProxyCommand='sshpass -p canary'"`: "has ProxyCommand",
		`"ansible_ssh_extra_args": "-C -J canary"`:                         "has -J",
		`"ansible_ssh_args": "-oproxyjump=canary"`:                         "has proxyjump",

		`"ansible_connection": "ansible.builtin.ssh", "ansible_host": {"__ansible_unsafe": "a"}, "ansible_port": null`: "",
		`"ansible_ssh_common_args": "-o UserKnownHostsFile=/dev/null -o ProxyJump=none -o ControlPersist=60s"`:         "",
	} {
		_, err := withHostVars(t, vars).Request("h", sshconfig.Request{})
		if got := fmt.Sprint(err); (err == nil) != (want == "") || !strings.Contains(got, want) || strings.Contains(got, "canary") {
			t.Errorf("%s: got %v, want %q", vars, err, want)
		}
	}
}

func TestAnOptionStandsInForATemplatedSetting(t *testing.T) {
	got, err := withHostVars(t, `"ansible_user": "{{ me }}", "ansible_host": "new", "ansible_ssh_host": "old"`).Request("h", sshconfig.Request{User: "me"})
	if err != nil || got.User != "me" || got.Host != "old" {
		t.Error(got, err)
	}
}

func TestAValueThatOnlyAnsibleCanReadIsRefused(t *testing.T) {
	inv := withHostVars(t, `"vault": [{"__ansible_vault": "canary"}], "jinja": {"a": "/{{ canary }}"}, "none": null, "ansible_become_pass": "canary",
		"raw": {"__ansible_unsafe": "{{ x }}"}, "raws": [{"__ansible_unsafe": "{{ x }}"}]`)
	for name, want := range map[string]string{"vault": "Ansible Vault", "jinja": "Jinja template", "none": "has no value", "ansible_become_pass": "is a password"} {
		if _, err := inv.Var("h", name, false); !strings.Contains(fmt.Sprint(err), want) || strings.Contains(err.Error(), "canary") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if got, err := inv.Var("h", "raw", true); err != nil || got.Value.Text != "{{ x }}" || got.Pointer != "/_meta/hostvars/h/raw/__ansible_unsafe" {
		t.Error(got, err)
	}
	if got, err := inv.Var("h", "raws", false); err != nil || got.Value.Items[0].Text != "{{ x }}" {
		t.Error(got, err)
	}
	if _, err := inv.Var("h", "raws", true); err == nil {
		t.Error("a ref would lead to the tags, not to the text")
	}
}

func TestNamesFromAnsibleCanBeChosen(t *testing.T) {
	inv := mustDecode(t, `{"_meta": {"hostvars": {}}, "my [group]": ["rack/1", "a[1]", "a1"]}`)
	for pattern, want := range map[string]int{"*": 3, "rack*": 1, "a[1]": 1, "my [group]": 3, "all,!rack/1": 2} {
		if got, err := inv.Limit(pattern); err != nil || len(got) != want {
			t.Errorf("%s: got %v, %v", pattern, got, err)
		}
	}
}

func TestARawAnsibleInventoryGetsTheCommandToCopy(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		name, text string
		advised    bool
	}{
		{"hosts", "[web]\r\nweb[01:03]\r\n", true},
		{"hosts", "web01\nweb02\n", true},
		{"hosts", "web01 ansible_host=a motd='a: b'\nweb02 x='c: d'\n", true},
		{"hosts.yml", "all:\n  children:\n    web:\n      hosts: {a: }\n", true},
		{"hosts.yml", "web:\n  hosts:\n    a: {p: !vault abc}\n", true},
		{"aws_ec2.yml", "plugin: aws_ec2\n", true},
		{"dynamic.py", "#!/usr/bin/python3\nif x:\n  print(1)\n", true},
		{"hosts.yml", "hots: {a: }\ngroups: {hosts: {hosts: [a]}}\n", false},
		{"hosts.yml", "hosts: {a: {ansible_host: x}}\n", false},
		{"hosts.yml", "hosts: {a: [}\n", false},
		{"hosts.yml", "hosts: {a: [}\ngroups:\n  g:\n    hosts:\n      [a]\n", false},
		{"hosts.toml", "[hosts.a]\nport = \n", false},
	} {
		if err := os.WriteFile(c.name, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Load(new(document.Files), Source{File: c.name}, nil)
		if err == nil || strings.Contains(err.Error(), "--inventory-from 'ansible-inventory -i "+c.name+" --list'") != c.advised {
			t.Errorf("%q: got %v", c.text, err)
		}
	}
}
