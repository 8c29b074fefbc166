package e2e

import (
	"cmp"
	"reflect"
	"slices"
	"testing"
)

func init() {
	conformers = append(conformers,
		conformer{
			kind: "cron", with: `name: job, schedule: "@daily", command: /bin/true, user: lab`,
			holds:  `grep -qx '@daily lab /bin/true' /etc/cron.d/job && [ "$(stat -c '%U %a' /etc/cron.d/job)" = 'root 644' ]`,
			drifts: [][2]string{{"content", "echo x >>/etc/cron.d/job"}, {"mode", "chmod 666 /etc/cron.d/job"}, {"owner", "chown lab /etc/cron.d/job"}, {"state", "rm /etc/cron.d/job"}},
			absent: "name: job", gone: "[ ! -e /etc/cron.d/job ]",
		},
		conformer{
			kind: "mount", with: `path: /srv/my data, device: tmpfs, fstype: tmpfs, options: "size=2m,noexec"`,
			holds: `findmnt -O noexec,rw,size=2048k '/srv/my data' && findmnt --fstab -t tmpfs '/srv/my data' && findmnt --verify`,
			drifts: [][2]string{
				{"options", "mount -o remount,exec '/srv/my data'"}, {"options", "mount -o remount,ro,size=4m '/srv/my data'"}, {"mounted", "umount '/srv/my data'"},
				{"device", "umount '/srv/my data'; mount -t ramfs none '/srv/my data'"}, {"fstab", "sed -i /data/d /etc/fstab"},
			},
			absent: "path: /srv/my data", gone: `! findmnt '/srv/my data' && ! grep data /etc/fstab`,
		},
		conformer{
			kind: "hostname", with: "name: web01.example",
			holds:  `[ "$(uname -n) $(hostnamectl --static)" = 'web01.example web01.example' ]`,
			drifts: [][2]string{{"live", "echo other >/proc/sys/kernel/hostname"}, {"static", "printf '# mine\\r\\nother\\r\\n' >/etc/hostname"}},
			absent: "name: web01.example", gone: "[ ! -e /etc/hostname ]",
		},
		conformer{
			kind: "timezone", with: "name: Asia/Kathmandu",
			holds:  `[ "$(/usr/bin/perl -e 'print scalar localtime 1e9')" = 'Sun Sep  9 07:31:40 2001' ] && systemctl stop systemd-timedated && timedatectl show | grep -x Timezone=Asia/Kathmandu`,
			drifts: [][2]string{{"name", "timedatectl set-timezone Europe/Berlin"}, {"name", "rm /etc/localtime; cat /usr/share/zoneinfo/UTC >/etc/localtime"}},
			absent: "name: Asia/Kathmandu", gone: "[ ! -L /etc/localtime ]",
		},
		conformer{
			kind: "alternative", with: "name: editor, path: /usr/bin/vim.tiny",
			holds:  "update-alternatives --query editor | grep -x 'Value: /usr/bin/vim.tiny'",
			drifts: [][2]string{{"path", "update-alternatives --set editor /bin/nano"}},
			absent: "name: editor", gone: "update-alternatives --query editor | grep -x 'Status: auto'",
		},
	)
}

func TestEveryKindConformsInARevert(t *testing.T) {
	t.Parallel()
	irreversible := []string{"command", "package", "user", "group"}
	for _, c := range conformers {
		t.Run(c.kind, func(t *testing.T) {
			t.Parallel()
			w, h := c.start(t)
			before := conformanceRun(w, "plan", 0).Resources[0]
			w.Sinter("apply", "r.yaml", "--host", "lab1", "--sudo", "--journal", "journal").Want(0)
			if slices.Contains(irreversible, c.kind) {
				w.Sinter("revert", "--journal", "journal").Want(5).Says("cannot be undone")
				h.Run(cmp.Or(c.stays, c.holds))
				return
			}
			w.Sinter("revert", "--journal", "journal").Want(0).Says("CHANGED")
			if _, err := h.Host.Run(c.holds); err == nil {
				t.Errorf("%q still holds", c.holds)
			}
			if after := conformanceRun(w, "plan", 0).Resources[0]; !reflect.DeepEqual(before, after) {
				t.Errorf("the plan was %+v, and after the revert is %+v", before, after)
			}
		})
	}
}
