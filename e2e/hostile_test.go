package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestATargetCannotHurtTheController(t *testing.T) {
	t.Parallel()
	const escapes = `printf '\033]0;owned\007\033[2J\233x\r\377'`
	w := harness.New(t)
	h := w.Host()
	w.Write("r.yaml", recipeOf(
		`{id: file, type: file, with: {path: /etc/issue, content: "new\n", owner: root}}`,
		"{id: service, type: service, with: {name: cron, state: running}}",
		"{id: package, type: package, with: {name: cron, state: present}}",
	))
	run := func(what string, args ...string) harness.Result {
		cmd := w.Command("sinter", append(args, "--host", "lab1", "--sudo")...)
		r := w.Run(cmd)
		if strings.ContainsAny(r.Stdout+r.Stderr, "\x1b\a\r\u009b") || strings.Contains(r.Stdout+r.Stderr, "\xff") || strings.Contains(r.Stderr, "goroutine") {
			t.Errorf("with %s, the output can steer a terminal, or a stage crashed: %.2000q", what, r)
		}
		if peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; peak > 256<<10 || len(r.Stdout+r.Stderr) > 1<<20 {
			t.Errorf("with %s, a stage took %d KiB and printed %d bytes", what, peak, len(r.Stdout+r.Stderr))
		}
		return r
	}

	// A tool in /usr/local/bin takes the place of the real one.
	for _, tool := range []string{"uname", "id", "stat", "sha256sum", "cat", "systemctl", "dpkg-query"} {
		for _, garbage := range []string{escapes, "yes '0:0 x' | /usr/bin/head -c 60000000"} {
			h.Run(fmt.Sprintf("rm -f /usr/local/bin/*; /bin/cat >/usr/local/bin/%[1]s <<'END'\n#!/bin/sh\n%[2]s\nEND\nchmod +x /usr/local/bin/%[1]s", tool, garbage))
			what := tool + " doing " + garbage
			if r := run(what, "audit", "r.yaml"); r.Code != 3 && r.Code != 6 && r.Code != 7 {
				t.Errorf("with %s:\n%.2000s", what, r)
			}
		}
	}

	h.Run("rm /usr/local/bin/*; " + escapes + ` | tee /etc/issue | tr -d '\377' >/tmp/text
		printf 'NAME="%s"\n' "$(cat /tmp/text)" >>/etc/os-release; tr -d '\233' </tmp/text >/etc/issue
		printf '#!/bin/sh\necho "$(cat /tmp/text)" x86_64\n' >/usr/local/bin/uname; chmod +x /usr/local/bin/uname`)
	run("escapes in facts and files", "plan", "r.yaml", "--verbose").Want(0).Says(`\x1b[2J`)
	w.Write("loud.yaml", recipeOf(`{id: loud, type: command, with: {program: /bin/sh, args: [-c, "head -c 1073741824 /dev/zero; cat /tmp/text >&2; exit 1"]}}`))
	run("a command that prints 1 GiB", "apply", "loud.yaml").Want(5).Says(`\x1b[2J`)
}
