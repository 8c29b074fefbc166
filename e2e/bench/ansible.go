package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/sinter/sinter/e2e/lab"
)

// The plug-in's path is that of Debian's ansible-mitogen.
const ansibleConfig = `[defaults]
strategy_plugins = /usr/lib/python3/dist-packages/ansible_mitogen/plugins/strategy
strategy = mitogen_linear
interpreter_python = /usr/bin/python3
forks = 20

[ssh_connection]
pipelining = true
`

var recap = regexp.MustCompile(`: ok=(\d+) +changed=(\d+) `)

// ansible times the job's playbook, and checks the number of changes on each host.
func (b *bench) ansible(j *job, changes int, targets ...target) sample {
	var inventory, out strings.Builder
	for i, t := range targets {
		fmt.Fprintf(&inventory, "h%d ansible_host=127.0.0.1 ansible_port=%d ansible_user=%s ansible_ssh_private_key_file=%s ansible_ssh_common_args='-F /dev/null -o UserKnownHostsFile=%s'\n",
			i, t.link.Port, lab.User, t.Key, t.KnownHosts)
	}
	cmd := exec.Command("ansible-playbook", "-i", write(b.dir, "ansible/hosts", inventory.String()), j.playbook())
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8", "ANSIBLE_HOME="+b.dir+"/ansible", "ANSIBLE_CONFIG="+write(b.dir, "ansible/ansible.cfg", ansibleConfig))
	cmd.Stdout = &out
	s := b.timed(cmd)

	asExpected := 0
	for _, counts := range recap.FindAllStringSubmatch(out.String(), -1) {
		if counts[1] == strconv.Itoa(j.size) && counts[2] == strconv.Itoa(changes) {
			asExpected++
		}
	}
	if asExpected != len(targets) {
		check(fmt.Errorf("cannot trust Ansible's run: want %d changes on each host\n%s", changes, &out))
	}
	return s
}

//go:embed state.sh
var stateScript string

// state describes all that the job manages, by neither tool's account.
func (t target) state() string {
	return must(t.Run(fmt.Sprintf("top=%s packages='%s' services='%s'\n%s",
		top, strings.Join(packages, " "), strings.Join(services, " "), stateScript)))
}

// sameState ends the benchmark unless both tools left the same.
func (b *bench) sameState(sinter, ansible string) {
	if sinter != ansible {
		diff, _ := exec.Command("diff", write(b.dir, "sinter.state", sinter), write(b.dir, "ansible.state", ansible)).CombinedOutput()
		check(fmt.Errorf("cannot compare Sinter (<) with Ansible (>): they left different states\n%s", diff))
	}
}
