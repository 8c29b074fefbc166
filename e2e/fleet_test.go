package e2e

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sinter/sinter/e2e/harness"
)

const fleetInventory = `hosts: {lab1: , lab2: , lab3: , lab4: , lab5: }
groups:
  linux: {hosts: [lab1, lab2, lab3, lab4, lab5]}
  web: {hosts: [lab2, lab4]}
`

// fleetFiles writes a bundle whose second recipe fills a directory that its first creates.
func fleetFiles(w *harness.Workspace) {
	w.Write("hosts.yaml", fleetInventory)
	w.Write("stack.yaml", "version: 1\nrecipes: [common.yaml, web.yaml]\n")
	w.Write("common.yaml", "version: 1\ntargets: {groups: [linux]}\nbackup: {paths: [/etc/hostname]}\nresources: [{id: d, type: directory, with: {path: /srv/app}}]\n")
	w.Write("web.yaml", "version: 1\ntargets: {groups: [web]}\nresources: [{id: f, type: file, with: {path: /srv/app/index, content: hello}}]\n")
}

func fleetWantStatuses(t *testing.T, r harness.Result, want string) {
	t.Helper()
	var report struct {
		Executions []struct {
			Recipe, Status string
			Target         struct{ Name string }
		}
	}
	r.Decode(&report)
	var got []string
	for _, e := range report.Executions {
		got = append(got, e.Recipe+"@"+e.Target.Name+":"+e.Status)
	}
	if strings.Join(got, " ") != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}

func TestABundleRunsOnFiveHosts(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	hosts := []*harness.Host{w.Host(), w.Host(), w.Host(), w.Host(), w.Host()}
	fleetFiles(w)
	run := func(verb string, more ...string) harness.Result {
		return w.Sinter(append([]string{verb, "stack.yaml", "--inventory", "hosts.yaml", "--sudo", "--format", "json"}, more...)...)
	}
	if serial, parallel := run("plan").Want(0), run("plan", "--parallel", "5").Want(0); serial.Stdout != parallel.Stdout {
		t.Errorf("one at a time:\n%v\nin parallel:\n%v", serial, parallel)
	}

	hosts[1].Run("systemctl stop ssh")
	fleetWantStatuses(t, run("plan").Want(3),
		"common@lab1:success common@lab2:error common@lab3:success common@lab4:success common@lab5:success web@lab2:error web@lab4:success")
	logins := func() (counts string) {
		for _, h := range hosts[2:] {
			counts += fmt.Sprint(h.Near.Traffic().Connections, " ", h.Run("journalctl --sync; journalctl -u ssh | grep -c Accepted"))
		}
		return counts
	}
	before := logins()
	fleetWantStatuses(t, run("apply").Want(3),
		"common@lab1:success common@lab2:error common@lab3:not_run common@lab4:not_run common@lab5:not_run web@lab2:not_run web@lab4:not_run")
	if after := logins(); after != before {
		t.Errorf("hosts that were not run were contacted:\n%s\nthen\n%s", before, after)
	}
	fleetWantStatuses(t, run("apply", "--max-failures", "1", "--limit", "web,lab3").Want(3),
		"common@lab2:error common@lab3:success common@lab4:success web@lab2:not_run web@lab4:success")

	hosts[1].Run("systemctl start ssh")
	var applied struct {
		Executions []struct {
			Backup struct {
				RunID string `json:"run_id"`
			}
		}
	}
	run("apply", "--parallel", "5").Want(0).Decode(&applied)
	id := applied.Executions[0].Backup.RunID
	if !regexp.MustCompile(`^\d{8}T\d{6}Z-[0-9a-f]{8}-01-common$`).MatchString(id) {
		t.Fatalf("the run id is %q", id)
	}
	for i, want := range []string{"", "index\n", "", "index\n", ""} {
		if got := hosts[i].Run("test -f /var/lib/sinter/backups/" + id + "/etc/hostname; ls /srv/app"); got != want {
			t.Errorf("lab%d has %q, want %q", i+1, got, want)
		}
	}
	run("audit").Want(0)
}

func TestAHostBehindAJumpHostNeedsTheFlag(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	h.Run("echo 'Port 22\nPort 2201' >/etc/ssh/sshd_config.d/ports.conf; systemctl restart ssh")
	w.Write("r.yaml", "version: 1\nresources: [{id: f, type: file, with: {path: /tmp/reached}}]")
	known := w.Write("known", "inner "+h.Run("cat /etc/ssh/ssh_host_ed25519_key.pub"))
	config := w.Home + "/.ssh/config"
	w.Write(config, w.Read(config)+fmt.Sprintf(`
Host inner
  HostName 127.0.0.1
  Port 2201
  User lab
  HostKeyAlias inner
  IdentityFile %s
  UserKnownHostsFile %s
  ProxyJump lab1
`, h.Key, known))

	w.Sinter("apply", "r.yaml", "--host", "inner").Want(3).Says("--allow-proxy")
	if n := h.Near.Traffic().Connections; n != 0 {
		t.Errorf("the jump host had %d connections", n)
	}
	// This file lacks the jump host's key.
	w.Sinter("apply", "r.yaml", "--host", "inner", "--allow-proxy", "--known-hosts", known).Want(3)
	h.Run("test ! -e /tmp/reached")
	w.Sinter("apply", "r.yaml", "--host", "inner", "--allow-proxy").Want(0)
	h.Run("test -e /tmp/reached")
}

func TestInventoriesAndBundlesAsEditorsSaveThem(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	resolve := func() string {
		out := w.Sh("sinter-resolve stack.yaml --inventory hosts.yaml --no-ssh-config --user me").Want(0).Stdout
		return regexp.MustCompile(`"run_id":"\w+-\w+`).ReplaceAllString(out, "")
	}
	fleetFiles(w)
	clean := resolve()
	for name, save := range map[string]func(string) string{
		"CRLF and a BOM":          func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"--- and no last newline": func(s string) string { return "---\n" + strings.TrimSpace(s) },
		"UTF-16": func(s string) string {
			data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+s)))
			return string(data)
		},
	} {
		fleetFiles(w)
		w.Write("hosts.yaml", save(w.Read("hosts.yaml")))
		w.Write("stack.yaml", save(w.Read("stack.yaml")))
		if got := resolve(); got != clean {
			t.Errorf("with %s:\n%s\nwant\n%s", name, got, clean)
		}
	}
}

func TestOnlySelectedHostsAreLookedUp(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	fleetFiles(w)
	var config strings.Builder
	for i := 1; i <= 5; i++ {
		fmt.Fprintf(&config, "Match originalhost lab%d exec \"echo %%n >>%s\"\n", i, w.Path("asked"))
	}
	w.Write(w.Home+"/.ssh/config", config.String())
	w.Sinter("validate", "web.yaml", "--host", "lab1").Want(0)
	w.Sh("sinter-resolve web.yaml --inventory hosts.yaml --no-ssh-config").Want(0)
	w.Sh("sinter-resolve web.yaml --inventory hosts.yaml").Want(0).Says(`"stage":"resolve","state":"done","done":2,"total":2`)
	if got := w.Sh("sort asked").Stdout; got != "lab2\nlab4\n" {
		t.Errorf("ssh was asked about %q", got)
	}
}

func TestRecipesOfOneNameStayApartInABundle(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	for _, dir := range []string{"web", "db"} {
		w.Write("site/"+dir+"/main.yaml", fmt.Sprintf("version: 1\nresources: [{id: f, type: file, with: {path: %q}}]", w.Path(dir)))
	}
	w.Write("site/all.toml", "version = 1\nrecipes = ['web/main.yaml', 'db/main.yaml']")
	w.Sinter("validate", "site/all.toml", "--format", "json").Want(0).Says(`"all"`)
	fleetWantStatuses(t, w.Sinter("apply", "site/all.toml", "--format", "json").Want(0), "web/main.yaml@localhost:success db/main.yaml@localhost:success")
	w.Sh("test -f web && test -f db").Want(0)
}
