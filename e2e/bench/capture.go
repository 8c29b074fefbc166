package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// byHand sets up a web server with ten accounts and fifty files of its own.
const byHand = `umask 022
DEBIAN_FRONTEND=noninteractive apt-get -qq --no-install-recommends install nginx-light tree logrotate
for n in $(seq 10); do
	useradd -m person$n
	install -d -m 700 -o person$n -g person$n /home/person$n/.ssh
	install -m 600 -o person$n -g person$n /home/lab/.ssh/authorized_keys /home/person$n/.ssh/
done
for n in $(seq 50); do echo "server { listen 80; server_name site$n; }" >/etc/nginx/conf.d/site$n.conf; done
echo 'MaxAuthTries 4' >>/etc/ssh/sshd_config`

func (b *bench) capture() {
	dir := filepath.Join(b.dir, "captured")
	for _, link := range b.links {
		t := b.boot(link)
		must(t.Run(byHand))
		lastPID := func() int { return must(strconv.Atoi(must(t.Run("printf %s $$")))) }
		r := row{name: "Capture of a web server with 10 accounts and 50 files", link: link, limit: 10}
		b.repeat(t, &r, func() sample {
			check(os.RemoveAll(dir))
			before := lastPID()
			s := b.timed(exec.Command(filepath.Join(b.bin, "sinter"), append([]string{"capture", "--sudo", dir}, t.link.Args()...)...))
			s.forks = lastPID() - before - 1
			if recipe := string(must(os.ReadFile(filepath.Join(dir, "recipe.yaml")))); !strings.Contains(recipe, "site50.conf") || !strings.Contains(recipe, "person10-keys") {
				check(errors.New("cannot trust the capture: its recipe lacks a file or an account's keys"))
			}
			return s
		})
		b.record(r)
		t.close()
	}
}
