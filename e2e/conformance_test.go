package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// conformer is one resource, with shell code that looks at the host or disturbs it.
type conformer struct {
	kind, with string
	before     string
	// holds succeeds only if the host is as the resource says.
	holds string
	// drifts pairs a dimension with what makes it drift.
	drifts [][2]string
	// absent is the same resource declared absent, and gone succeeds once it is.
	absent, gone string
	// stays succeeds after a revert that can undo only a part. Without it, a revert undoes all or nothing.
	stays string
}

func fileDrifts(path string) [][2]string {
	return [][2]string{
		{"content", "echo x >" + path}, {"mode", "chmod 600 " + path},
		{"owner", "chown root " + path}, {"group", "chgrp root " + path}, {"state", "rm " + path},
	}
}

const conformingAccess = `owner: lab, group: adm, mode: "0640"`

const conformingKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh ana"

var conformers = []conformer{
	{
		kind: "file", with: `path: /srv/file, content: "one\n", ` + conformingAccess,
		holds:  `[ "$(stat -c '%U %G %a' /srv/file) $(cat /srv/file)" = 'lab adm 640 one' ]`,
		drifts: fileDrifts("/srv/file"), absent: "path: /srv/file", gone: "[ ! -e /srv/file ]",
	},
	{
		kind: "template", with: `path: /srv/made/page, parents: true, source: page.tmpl, vars: {word: two}, ` + conformingAccess,
		holds:  `[ "$(stat -c '%U %G %a' /srv/made/page) $(cat /srv/made/page)" = 'lab adm 640 two debian' ]`,
		drifts: fileDrifts("/srv/made/page"), absent: "path: /srv/made/page", gone: "[ ! -e /srv/made/page ]",
	},
	{
		kind: "file_merge", with: `path: /srv/merged, create: true, merge: key_value, key: k, value: v, ` + conformingAccess,
		before: "echo other=1 >/srv/merged",
		holds:  `[ "$(stat -c '%U %G %a' /srv/merged)" = 'lab adm 640' ] && grep -qx k=v /srv/merged`,
		drifts: fileDrifts("/srv/merged"), absent: "path: /srv/merged, merge: key_value, key: k", gone: "[ -f /srv/merged ] && ! grep k= /srv/merged",
	},
	{
		kind: "directory", with: `path: /srv/dir, purge: true, owner: lab, group: adm, mode: "2750"`,
		holds:  `[ "$(stat -c '%F %U %G %a' /srv/dir)$(ls /srv/dir)" = 'directory lab adm 2750' ]`,
		drifts: append(fileDrifts("/srv/dir")[1:4], [2]string{"purge", "touch /srv/dir/stray"}, [2]string{"state", "rmdir /srv/dir"}),
		absent: "path: /srv/dir", gone: "[ ! -e /srv/dir ]",
	},
	{
		kind: "tree", with: `path: /srv/tree, source: ., exclude: ["[^p]*"], purge: true, owner: lab, group: adm, file_mode: "0640", dir_mode: "2750"`,
		holds: `[ "$(stat -c '%U %G %a' /srv/tree /srv/tree/* | xargs)" = 'lab adm 2750 lab adm 640' ] && grep -q word /srv/tree/page.tmpl`,
		drifts: [][2]string{
			{"change", "echo x >/srv/tree/page.tmpl"}, {"change", "chown -R root /srv/tree"}, {"change", "chmod -R 700 /srv/tree"},
			{"add", "rm /srv/tree/page.tmpl"}, {"remove", "mkdir -p /srv/tree/pile/up"}, {"state", "rm -r /srv/tree"},
		},
		absent: "path: /srv/tree", gone: "[ ! -e /srv/tree ]",
	},
	{
		kind: "link", with: "path: /srv/link, target: ../nowhere",
		holds:  `[ "$(readlink /srv/link)" = ../nowhere ]`,
		drifts: [][2]string{{"target", "ln -sfn /etc /srv/link"}, {"state", "rm /srv/link"}},
		absent: "path: /srv/link", gone: "[ ! -L /srv/link ]",
	},
	{kind: "command", with: "program: /bin/touch, args: [/srv/ran], creates: /srv/ran", holds: "[ -f /srv/ran ]"},
	{
		kind: "package", with: "name: hello, state: present", holds: "hello",
		drifts: [][2]string{{"state", "dpkg -r hello"}}, absent: "name: hello", gone: "! command -v hello",
	},
	{
		kind: "package", with: "names: [hello, tree], state: present, hold: true", holds: `[ "$(apt-mark showhold | xargs)" = 'hello tree' ] && hello`,
		drifts: [][2]string{{"hold", "apt-mark unhold tree"}, {"state", "dpkg -r --force-hold hello"}},
		absent: "names: [hello, tree], hold: false, purge: true", gone: `! command -v hello && [ -z "$(apt-mark showhold)" ]`,
		stays: `hello && [ -z "$(apt-mark showhold)" ]`,
	},
	{
		kind: "repository", with: `name: own, url: "file:/srv/own", suites: [./], trusted: true`,
		holds:  "apt-get --print-uris update | grep -q file:/srv/own/",
		drifts: [][2]string{{"content", "echo Enabled: no >>/etc/apt/sources.list.d/own.sources"}, {"mode", "chmod 666 /etc/apt/sources.list.d/own.sources"}, {"state", "rm /etc/apt/sources.list.d/own.sources"}},
		absent: "name: own", gone: "! apt-get --print-uris update | grep file:/srv/own/",
	},
	{
		kind: "authorized_keys", with: "user: ana, exclusive: true, keys: [" + conformingKey + "]",
		before: "useradd -m -d /srv/ana ana", holds: `[ "$(stat -c '%U %a' /srv/ana/.ssh /srv/ana/.ssh/* | xargs) $(cat /srv/ana/.ssh/*)" = 'ana 700 ana 600 ` + conformingKey + "' ]",
		drifts: [][2]string{
			{"keys", "cat /home/lab/.ssh/authorized_keys >>/srv/ana/.ssh/authorized_keys"}, {"mode", "chmod 777 /srv/ana/.ssh"},
			{"owner", "chown -R root /srv/ana/.ssh"}, {"keys", "rm -r /srv/ana/.ssh"},
		},
		absent: "user: ana, keys: [" + conformingKey + "]", gone: "[ ! -s /srv/ana/.ssh/authorized_keys ]",
	},
	{
		kind: "service", with: "name: cron, state: running, enabled: true",
		before: "systemctl disable --now cron", holds: "systemctl is-active cron && systemctl is-enabled cron",
		drifts: [][2]string{{"state", "systemctl stop cron"}, {"enabled", "systemctl disable cron"}, {"manager_reload", "touch /lib/systemd/system/cron.service"}},
	},
	{
		kind: "sysctl", with: "name: net.ipv4.ip_local_port_range, value: 20000 30000",
		holds:  `[ "$(tr '\t' ' ' </proc/sys/net/ipv4/ip_local_port_range)" = '20000 30000' ] && grep -r 'range = 20000 30000$' /etc/sysctl.d`,
		drifts: [][2]string{{"value", "echo 2000 3000 >/proc/sys/net/ipv4/ip_local_port_range"}, {"boot", "rm /etc/sysctl.d/*sinter*"}},
		absent: "name: net.ipv4.ip_local_port_range", gone: "! grep -r port_range /etc/sysctl.d",
	},
	{
		kind: "group", with: "name: crew, gid: 4100", holds: "grep -q ^crew:x:4100: /etc/group",
		drifts: [][2]string{{"state", "groupdel crew"}}, absent: "name: crew", gone: "! getent group crew",
	},
	{
		kind: "user", with: "name: app, uid: 4200, group: adm, groups: [audio], groups_exact: true, comment: App, locked: true, shell: /bin/sh, home: /srv/app",
		holds: `[ "$(getent passwd app) $(id -Gn app)" = 'app:x:4200:4:App:/srv/app:/bin/sh adm audio' ] && grep -q '^app:!' /etc/shadow`,
		drifts: [][2]string{
			{"shell", "usermod -s /bin/false app"}, {"home", "usermod -d /tmp app"}, {"group", "usermod -g users app"},
			{"groups", "gpasswd -d app audio"}, {"groups", "gpasswd -a app mail"}, {"comment", "usermod -c Other app"},
			{"locked", "usermod -p hash app"}, {"state", "userdel app"},
		},
		absent: "name: app", gone: "! getent passwd app",
	},
}

func TestEveryKindIsInTheConformanceSuite(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	w.Write("r.yaml", recipeOf("{id: r, type: zzzzzzzzzz, with: {}}"))
	listed := regexp.MustCompile(`use one of: ([a-z_, ]+)`).FindStringSubmatch(w.Sinter("validate", "r.yaml").Want(2).Stderr)
	if listed == nil {
		t.Fatal("validate does not list the types")
	}
	for kind := range strings.SplitSeq(listed[1], ", ") {
		if !slices.ContainsFunc(conformers, func(c conformer) bool { return c.kind == kind }) {
			t.Errorf("add %s to conformers", kind)
		}
	}
}

// start boots a host for the resource, and declares it in r.yaml.
func (c conformer) start(t *testing.T) (*harness.Workspace, *harness.Host) {
	w := harness.New(t)
	h := w.Host()
	h.Run(c.before)
	w.Write("page.tmpl", "{{ template.word }} {{ facts.os.family }}\n")
	c.declare(w, c.with)
	return w, h
}

func (c conformer) declare(w *harness.Workspace, with string) {
	w.Write("r.yaml", recipeOf(fmt.Sprintf("{id: r, type: %s, with: {%s}}", c.kind, with)))
}

func TestEveryKindConforms(t *testing.T) {
	t.Parallel()
	for _, c := range conformers {
		t.Run(c.kind, func(t *testing.T) {
			t.Parallel()
			w, h := c.start(t)
			conformanceConverges(t, w, h, c.holds)
			for _, drift := range c.drifts {
				h.Run(drift[1])
				var details []struct{ Dimension string }
				if err := json.Unmarshal(conformanceRun(w, "audit", 7).Resources[0].Details, &details); err != nil {
					t.Fatal(err)
				}
				if !slices.Contains(details, struct{ Dimension string }{drift[0]}) {
					t.Errorf("after %q audit names %v, not %s", drift[1], details, drift[0])
				}
				conformanceRun(w, "apply", 0)
				h.Run(c.holds)
			}
			conformanceRun(w, "audit", 0)
			if c.absent != "" {
				c.declare(w, c.absent+", state: absent")
				conformanceConverges(t, w, h, c.gone)
			}
		})
	}
}

func conformanceRun(w *harness.Workspace, mode string, code int) reportDocument {
	return reportOf(w.Sinter(mode, "r.yaml", "--host", "lab1", "--sudo", "--format", "json").Want(code))
}

// conformanceConverges takes a host that differs through plan, audit, apply, and all three again.
func conformanceConverges(t *testing.T, w *harness.Workspace, h *harness.Host, holds string) {
	t.Helper()
	written := func() string {
		return h.Run(`find /etc /srv /home /root /usr/local /var/lib/dpkg /var/lib/apt /var/lib/sinter -printf '%p %C@\n' 2>&1 | grep -v ^/srv/debs; systemctl show cron -p InvocationID`)
	}
	before := written()
	planned := conformanceRun(w, "plan", 0).Resources[0]
	if planned.Type == "command" {
		conformanceRun(w, "audit", 0)
	} else {
		conformanceRun(w, "audit", 7)
	}
	if written() != before {
		t.Error("plan or audit wrote to the host")
	}
	if _, err := h.Host.Run(holds); err == nil {
		t.Fatalf("%q holds before the apply, so it shows nothing", holds)
	}
	applied := conformanceRun(w, "apply", 0).Resources[0]
	if applied.Change != "changed" || planned.Change != "changed" && !(planned.Unknown && planned.Type == "command") {
		t.Errorf("plan said %+v, and apply %+v", planned, applied)
	}
	h.Run(holds)
	before = written()
	for _, mode := range []string{"plan", "apply", "audit"} {
		if again := conformanceRun(w, mode, 0); again.changed() != nil || again.Resources[0].Unknown {
			t.Errorf("a second %s gives %+v", mode, again.Resources[0])
		}
	}
	if written() != before {
		t.Error("a converged run wrote to the host")
	}
}
