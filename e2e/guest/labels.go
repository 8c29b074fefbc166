package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

//go:embed labels.yaml
var labelsRecipe string

// created are the paths that the recipes make, each of which must get the policy's label.
var created = []string{
	"/home/app/.ssh", "/home/app/.ssh/authorized_keys", "/var/www", "/var/www/html", "/var/www/html/index.html",
	"/etc/hosts.deny.link", "/etc/ethers", "/home/app/.gnupg", "/home/app/.gnupg/gpg.conf",
	"/home/lab/.gnupg", "/home/lab/.gnupg/gpg.conf",
}

const ownRecipe = "version: 1\nresources: [{id: own, type: file, with: {path: /home/lab/.gnupg/gpg.conf, parents: true}}]\n"

func checkLabels(m *machine) error {
	key, err := os.ReadFile(m.key + ".pub")
	if err != nil {
		return err
	}
	for name, content := range map[string]string{"labels.yaml": labelsRecipe, "own.yaml": ownRecipe, "labelled/gpg.conf": "\n"} {
		if err := m.write(name, content); err != nil {
			return err
		}
	}
	// With context=, a file system takes no labels.
	if _, err := m.run(`useradd -m -p '*' app; echo old >/opt/replaced; ln -s old /opt/retargeted
		chcon -h -t bin_t /opt/replaced /opt/retargeted; mount -t tmpfs -o context=system_u:object_r:tmp_t:s0 tmpfs /mnt`); err != nil {
		return err
	}
	if err := m.succeed("apply", "labels.yaml", "--sudo", "--var", "key="+strings.TrimSpace(string(key)), "--journal", "journal"); err != nil {
		return err
	}
	if err := m.succeed("apply", "own.yaml"); err != nil {
		return err
	}
	out, err := m.run(`for path in ` + strings.Join(created, " ") + `; do
		echo "$path" "$(stat -c %C "$path")" "$(matchpathcon -n "$path")" "$(stat -c %C "${path%/*}")"; done`)
	if err != nil {
		return err
	}
	unlikeParent := 0
	for line := range strings.Lines(out) {
		var path, label, policy, parent string
		if fmt.Sscan(line, &path, &label, &policy, &parent); label != policy {
			return fmt.Errorf("%s has the label %s, where the policy has %s", path, label, policy)
		}
		if labelType(label) != labelType(parent) {
			unlikeParent++
		}
	}
	const keptOwn = `[ "$(stat -c %C /opt/replaced /opt/retargeted | cut -d: -f3 | uniq)" = bin_t ]` + "\n"
	if _, err := m.run(keptOwn + `[ "$(cat /run/staged-label)" = "$(matchpathcon -n /etc/ethers)" ]; grep new /opt/replaced`); err != nil {
		return err
	}
	if out, err := m.ssh("app", "true").CombinedOutput(); err != nil {
		return fmt.Errorf("sshd does not take the new authorized_keys: %w\n%s", err, out)
	}
	// The journal names the target.
	if out, err := exec.Command(m.binary, "revert", "--journal", m.path("journal")).CombinedOutput(); err != nil {
		return fmt.Errorf("sinter revert: %w\n%s", err, out)
	}
	if _, err := m.run(keptOwn + "grep old /opt/replaced"); err != nil {
		return err
	}
	fmt.Printf("Labels: all %d new entries have the policy's, %d of them unlike their directory's. Replaced and reverted ones kept their own.\n", len(created), unlikeParent)
	return nil
}

// labelType is the third field of USER:ROLE:TYPE:LEVEL.
func labelType(label string) string { return strings.Split(label+"::", ":")[2] }
