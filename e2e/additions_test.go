package e2e

import "testing"

const (
	additionsKey = "export SINTER_PLAN_KEY=a-key-that-guards-nothing-but-this-plan; "
	// additionsState prints all that the recipe manages.
	additionsState = `cd /srv/app; grep -r '' . | sort; ls /etc/cron.d | grep -c tidy || true
		cat /proc/sys/net/ipv4/tcp_fin_timeout; findmnt -no FSTYPE /srv/cache || true; grep -c /srv/cache /etc/fstab || true
		readlink /etc/localtime /etc/alternatives/editor; hostname; apt-mark showhold; getent passwd games | cut -d: -f7`
	additionsApplied = "./app.ini:[main]\n./app.ini:port = 8080\n./blog:BLOG additions-token-value\n./release/index:current\n./release/lib/part:library\n" +
		"./shop:SHOP additions-token-value\n1\n45\ntmpfs\n1\n../usr/share/zoneinfo/Europe/Lisbon\n/usr/bin/vim.tiny\nrenamed\nless\n/bin/sh\n"
)

func TestAStoredPlanWithComponentsAndSealsApplies(t *testing.T) {
	t.Parallel()
	h, run := version1Host(t, "v1-additions", "sh -e before.sh; sh -e unpinned.sh; touch /srv/go")
	run("sinter-render <plan.ndjson").Want(0).Says("pages[1]/page", "partial run")
	run(additionsKey + "sinter apply --plan plan.ndjson").Want(0)
	version1Holds(t, h, additionsState+"; test -e /srv/migrated -a -e /srv/indexed -a ! -e extra", additionsApplied)
}

func TestTheStoredDebtOfACommandHandlerIsPaid(t *testing.T) {
	t.Parallel()
	h, run := version1Host(t, "v1-additions", "sh -e after.sh; touch /srv/go")
	version1Holds(t, h, additionsState, additionsApplied)
	run("sinter apply site/site.yaml --sudo").Want(0)
	version1Holds(t, h, "ls /srv/indexed /srv/migrated; ls /var/lib/sinter/owed", "/srv/indexed\n/srv/migrated\n")
}

func TestStoredUndoRecordsOfEachTypeRevert(t *testing.T) {
	t.Parallel()
	h, run := version1Host(t, "v1-additions", "sh -e before.sh")
	before := h.Run(additionsState)
	h.Run("rm -r /srv/app; cd /srv/v1-additions; sh -e after.sh")
	// The command cannot be undone, which is why this is not 0.
	run("sinter revert --journal journal.ndjson").Want(5).Says("cannot be undone")
	version1Holds(t, h, additionsState, before)
}
