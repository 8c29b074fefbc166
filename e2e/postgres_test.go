package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestComponentsMakeARoleAndADatabaseInPostgreSQL(t *testing.T) {
	t.Parallel()
	w := canaryWorkspace(t)
	h := w.Host()
	if err := os.CopyFS(w.Dir, os.DirFS(harness.Checkout()+"/examples/site/components/postgres")); err != nil {
		t.Fatal(err)
	}
	w.Write("recipe.yaml", `version: 1
resources:
  - {id: postgresql, type: package, with: {name: postgresql, state: present}}
  - {id: running, type: service, depends_on: [postgresql], with: {name: postgresql, state: running, enabled: true}}
  - {id: shop-role, use: role.yaml, depends_on: [running], with: {name: shop, password: {secret: password.age}}}
  - {id: shop-database, use: database.yaml, depends_on: [shop-role], with: {name: shop, owner: shop}}
`)
	const password = `it's $HOME \ "` + canary
	w.Write("password", password+"\n")
	w.Write("asked", password)
	w.Sh("sinter secrets encrypt password && cp asked " + h.Root() + "/root/password").Want(0)
	sinter := func(code int, args ...string) harness.Result {
		t.Helper()
		r := w.Sinter(append(args, "recipe.yaml", "--host", "lab1", "--sudo")...).Want(code)
		canaryIsNotIn(t, args[0], r.Stdout+r.Stderr)
		return r
	}
	const owner = `PGPASSWORD=$(cat /root/password) psql -h 127.0.0.1 -U shop -Atc "SELECT pg_get_userbyid(datdba) FROM pg_database WHERE datname = 'shop'" shop`

	sinter(0, "plan", "--run-checks").Says("unknown=3")
	sinter(0, "apply")
	if got := h.Run(owner); got != "shop\n" {
		t.Errorf("the owner is %q", got)
	}
	sinter(0, "audit").Says("NOT_AUDITABLE", "--run-checks would cover 2 more")
	sinter(0, "plan", "--run-checks").Says("total=4 ok=4")
	sinter(0, "apply").Says("guarded=2")

	h.Run(`su postgres -c "psql -qc 'ALTER DATABASE shop OWNER TO postgres' -c 'DROP ROLE shop'"
		apt-get -qq install strace >/dev/null; mkdir -p /etc/systemd/system/ssh.service.d
		printf '[Service]\nType=simple\nExecStart=\nExecStart=strace -f -v -s 1000000 -e trace=execve -o /run/trace /usr/sbin/sshd -D\n' >/etc/systemd/system/ssh.service.d/trace.conf
		systemctl daemon-reload; systemctl restart ssh
		for try in $(seq 300); do grep -q ':0016 0*:0000 0A' /proc/net/tcp && break; sleep 0.1; done`)
	sinter(7, "audit", "--run-checks").Says("drifted=2")
	sinter(0, "apply").Says("changed=2")
	if got := h.Run(owner); got != "shop\n" {
		t.Errorf("after the repair the owner is %q", got)
	}
	trace := h.Run("cat /run/trace")
	if !strings.Contains(trace, "ON_ERROR_STOP") {
		t.Error("the trace misses psql, so it proves nothing")
	}
	canaryIsNotIn(t, "the arguments or environment of a process", trace)
}
