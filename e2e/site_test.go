package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
	"github.com/sinter/sinter/e2e/lab"
)

// The commands are those of the guide. Between its sections, the test looks at the hosts itself.
func TestTheSiteGoesFromBareHostsThroughAReleaseARevertAndDrift(t *testing.T) {
	t.Parallel()
	harness.Need(t, "age-keygen")
	w := harness.New(t)
	if err := os.CopyFS(w.Dir, os.DirFS(filepath.Join(harness.Checkout(), "examples/site"))); err != nil {
		t.Fatal(err)
	}
	if lab.DefaultSystem() != lab.Debian12 {
		// The example is written for Debian 12, and the others have a later PostgreSQL.
		const server = "components/postgres/server.yaml"
		w.Write(server, strings.Replace(w.Read(server), `default: "15"`, `default: "17"`, 1))
	}
	hosts := rolloutHosts(w, "lb", "app1", "app2", "db")
	lb, apps, db := hosts[0], hosts[1:3], hosts[3]
	key := w.Sh("ssh-keygen -q -t ed25519 -N '' -C admin -f admin && cat admin.pub").Want(0).Stdout
	w.Write("hosts.yaml", strings.NewReplacer("YOUR-PUBLIC-KEY", strings.TrimSpace(key),
		"10.0.0.1", lb.Address, "10.0.0.2", apps[0].Address, "10.0.0.3", apps[1].Address, "10.0.0.4", db.Address).Replace(w.Read("hosts.yaml")))

	guide, printed := w.Read(filepath.Join(harness.Checkout(), "docs/guides/site.md")), ""
	follow := func(heading string) string {
		t.Helper()
		_, section, _ := strings.Cut(guide, "\n## "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		output := runText(t, w, section)
		printed += output
		return output
	}
	follow("Make it yours")
	_, converged, applied := strings.Cut(follow("From bare hosts to serving"), ": teapot")
	if line := regexp.MustCompile(`(?m)^\s*(\?|CHANGED|NOT_AUDITABLE) .*`).FindString(converged); line != "" || !applied {
		t.Errorf("the site has not converged: %s", line)
	}

	w.Sh("ssh -i admin admin@db sudo -n sshd -T").Want(0).Says("permitrootlogin no", "passwordauthentication no")
	// Curl exits with 28 when its packets are dropped. A closed port would be 7.
	lb.Run("curl -s --max-time 1 " + db.Address + ":5432 || [ $? = 28 ]")
	db.Run(`su postgres -c "$(sed -n 's/^[0-9].* postgres //p' /etc/cron.d/backup-shop)"
		pg_restore --file=- /var/backups/postgresql/shop.?.dump | grep -x teapot`)

	if seen := rolloutAsk(lb, func() { follow("Release") }); seen.errors > 0 || seen.requests == 0 {
		t.Errorf("during the release: %v", seen)
	}
	follow("Take it back")
	follow("Find and repair drift")
	for _, h := range apps {
		h.Run(`[ "$(ls -A /opt/shop/releases)" = 1.0 ]; grep -q 8080 /opt/shop/current/shop.py; curl -s localhost:8080 | grep ' 1.0: teapot'`)
	}
	db.Run(`su - postgres -c 'psql -Atl' | grep '^shop|shop|'`)

	password := strings.TrimSpace(w.Sh("sinter secrets decrypt db-password.age").Want(0).Stdout)
	if strings.Contains(printed, password) || strings.Contains(w.Read("1.1.journal"), password) {
		t.Error("the password is in a report or in the journal")
	}
}
