package e2e

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
	"github.com/sinter/sinter/e2e/lab"
)

// version1Host boots a host like the one that wrote a folder of fixtures, and returns a way to run Sinter there.
func version1Host(t *testing.T, folder, prepare string) (*harness.Host, func(script string) harness.Result) {
	w := harness.New(t)
	h := w.HostWith(lab.Config{System: lab.Debian12})
	w.Sh("cp -r " + harness.Checkout() + "/e2e/testdata/" + folder + " " + h.Root() + "/srv/ && cp " + harness.Bin(t) + "/sinter* " + h.Root() + "/usr/local/bin").Want(0)
	h.Run("cd /srv/" + folder + "; [ ! -e identity ] || chmod 600 identity; " + prepare)
	return h, func(script string) harness.Result {
		return w.Run(h.Command("cd /srv/" + folder + "; export HOME=/root SINTER_IDENTITY=/srv/v1/identity; " + script))
	}
}

func version1Holds(t *testing.T, h *harness.Host, script, want string) {
	t.Helper()
	if got := h.Run(script); got != want {
		t.Errorf("%s printed\n%s\nwant\n%s", script, got, want)
	}
}

const (
	version1Failed  = "tar -C / -xpzf after.tar.gz; systemctl --quiet disable rsyslog"
	version1Files   = "cd /srv/app; cat app.conf key env pin about; readlink current; ls -A . parts; systemctl is-enabled rsyslog || true"
	version1Applied = "listen = 8080\nv1-secret-first\nv1-secret-second\nTOKEN=v1-token-value\nv1-pin-value\nhost lab1 port 8080\ntwo\n" +
		".:\nabout\napp.conf\ncurrent\nenv\nkey\nparts\npin\n\nparts:\ndisabled\n"
)

func TestVersion1StreamAndPlanApply(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]string{
		"stream": "sinter-apply <stream.ndjson | sinter-render",
		"plan":   "sinter apply --plan plan.ndjson",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, run := version1Host(t, "v1", "sh -e before.sh; touch /srv/go")
			run("sinter-render <plan.ndjson").Want(0).Says("+ listen = 8080", "status: success")
			run(command).Want(0)
			version1Holds(t, h, version1Files+"; test -e /srv/migrated", version1Applied)
		})
	}
}

func TestVersion1PlanIsRefusedOnceTheHostHasMoved(t *testing.T) {
	t.Parallel()
	h, run := version1Host(t, "v1", "sh -e before.sh; echo edited >/srv/app/app.conf")
	run("sinter apply --plan plan.ndjson").Want(4)
	version1Holds(t, h, "cat /srv/app/app.conf /srv/app/obsolete", "edited\nobsolete\n")
}

func TestVersion1DebtsArePaidAndItsBackupStays(t *testing.T) {
	t.Parallel()
	h, run := version1Host(t, "v1", version1Failed+"; touch /srv/go")
	const cron = "systemctl show -p MainPID cron"
	before, first := h.Run(cron), strings.TrimSpace(h.Run("ls -d /var/lib/sinter/backups/*"))
	run("sinter audit site/site.yaml --sudo").Want(7).Says("cron is owed", "migrate is owed")
	run("sinter apply site/site.yaml --sudo").Want(0)
	if h.Run(cron) == before {
		t.Error("cron was not restarted")
	}
	version1Holds(t, h, "test -e /srv/migrated; ls /var/lib/sinter/owed", "")
	version1Holds(t, h, "cd "+first+"/srv/app; cat app.conf parts/stray; readlink current", "listen = 80\nstray\none\n")
}

func TestVersion1JournalReverts(t *testing.T) {
	t.Parallel()
	h, run := version1Host(t, "v1", version1Failed)
	// The command cannot be undone, which is why this is not 0.
	run("sinter revert --journal journal.ndjson").Want(5).Says("cannot be undone")
	version1Holds(t, h, "cd /srv/app; cat app.conf obsolete parts/stray; readlink current; ls -A; systemctl is-enabled rsyslog",
		"listen = 80\nobsolete\nstray\none\napp.conf\ncurrent\nobsolete\nparts\nenabled\n")
}
