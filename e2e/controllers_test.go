package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// The controllers are lab hosts, and each other's targets: every one goes by three names, on a port each.
func TestGNUParallelOnThreeControllersGivesOneControllersReport(t *testing.T) {
	t.Parallel()
	harness.Need(t, "parallel")
	w := harness.New(t)
	controllers := rolloutHosts(w, "ctl1", "ctl2", "ctl3")
	var hosts, knownHosts string
	var names []string
	for i, h := range controllers {
		h.Run("printf 'Port 22\\nPort 2022\\nPort 2023\\n' >>/etc/ssh/sshd_config; systemctl restart ssh")
		for j, port := range []int{22, 2022, 2023} {
			names = append(names, fmt.Sprint("web", 3*i+j+1))
			hosts += fmt.Sprintf("  %s: {address: %s, port: %d}\n", names[len(names)-1], h.Address, port)
		}
		knownHosts += fmt.Sprintf("%s,[%[1]s]:* %s", h.Address, h.Run("cat /etc/ssh/ssh_host_ed25519_key.pub"))
	}
	w.Write("site/hosts.yaml", "hosts:\n"+hosts+"groups: {web: {hosts: ["+strings.Join(names, ", ")+"]}}\n")
	w.Write("site/site.yaml", "version: 1\nrecipes: [once.yaml, motd.yaml]\n")
	w.Write("site/once.yaml", "version: 1\ntargets: {groups: [web], once: true}\nresources: [{id: d, type: directory, with: {path: /srv}}]\n")
	w.Write("site/motd.yaml", "version: 1\ntargets: {groups: [web]}\nresources: [{id: motd, type: file, with: {path: /etc/motd, source: motd}}]\n")
	w.Write("site/motd", "welcome\n")
	w.Write("site/.ssh/known_hosts", knownHosts)
	w.Write("site/.ssh/id_ed25519", w.Read(controllers[0].Key))
	for _, h := range controllers {
		w.Sh(fmt.Sprintf("cp %s/sinter* %s/usr/local/bin/ && cp -r site/. %[2]s/home/lab/", harness.Bin(t), h.Root())).Want(0)
		h.Run("chown -R lab /home/lab; echo welcome >/etc/motd")
	}
	controllers[1].Run("echo edited >/etc/motd")

	w.Write("parallel.sh", w.Read(filepath.Join(harness.Checkout(), "examples/controllers/parallel.sh")))
	for _, form := range []string{"--changes", "--format text", "--format json"} {
		single := w.Sh("ssh ctl1 sinter audit site.yaml --inventory hosts.yaml --sudo --parallel 9 " + form).Want(7)
		joined := w.Sh("sh parallel.sh " + form).Want(7).Says("web5")
		if joined.Stdout != single.Stdout {
			t.Errorf("%s: the joined report is\n%s\nand one controller's\n%s", form, joined.Stdout, single.Stdout)
		} else if form == "--changes" {
			t.Logf("both reports are\n%s", joined.Stdout)
		}
	}

	// The guide's own two lines.
	_, lines, _ := strings.Cut(w.Read(filepath.Join(harness.Checkout(), "docs/guides/fleet.md")), "### With GNU parallel\n\n```sh\n")
	lines, _, _ = strings.Cut(lines, "```")
	w.Sh(lines).Want(7).Says("hosts: 9 total, 3 drifted, 6 ok")

	// One controller has an old copy of a file, and then it cannot be reached.
	controllers[1].Run("echo welcome >/etc/motd")
	controllers[2].Run("echo old >/home/lab/motd")
	w.Sh("sh parallel.sh").Want(6).Says("is of another run")
	controllers[2].Run("systemctl stop ssh")
	w.Sh("sh parallel.sh").Want(6).Says("is missing")
}
