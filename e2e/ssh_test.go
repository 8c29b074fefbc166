package e2e

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/sinter/sinter/e2e/harness"
	"github.com/sinter/sinter/e2e/lab"
)

func TestTheSudoPasswordIsAskedOnceAndTriedOnce(t *testing.T) {
	t.Parallel()
	for _, system := range []lab.System{lab.Debian12, lab.Uutils} {
		t.Run(string(system), func(t *testing.T) { sudoPasswordIsTriedOnce(t, system) })
	}
}

func sudoPasswordIsTriedOnce(t *testing.T, system lab.System) {
	t.Parallel()
	w := harness.New(t)
	h := w.HostWith(lab.Config{System: system})
	h.Run(`echo 'lab:open $esame' | chpasswd
		printf 'lab ALL=(ALL) ALL\nDefaults timestamp_timeout=0\n' >/etc/sudoers.d/zz
		sed -i 's/pam_unix.so/& nodelay/' /etc/pam.d/common-auth`)
	w.Write("both.yaml", "version: 1\nrecipes: [a.yaml, b.yaml]\n")
	for _, name := range []string{"a", "b"} {
		w.Write(name+".yaml", "version: 1\nresources: [{id: f, type: file, with: {path: /root/"+name+", content: x}}]\n")
	}
	typing := func(password, verb string, code int) string {
		cmd := w.Command("sinter", verb, "both.yaml", "--host", "lab1", "--sudo", "--ask-sudo-password")
		terminal, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		defer terminal.Close()
		screen, shown := bufio.NewReader(terminal), ""
		for !strings.HasSuffix(shown, "sudo password:") {
			more, err := screen.ReadString(':')
			if shown += more; err != nil {
				t.Fatalf("no prompt: %q", shown)
			}
		}
		io.WriteString(terminal, password+"\n")
		rest, _ := io.ReadAll(screen) // a pty ends with an error
		if cmd.Wait(); cmd.ProcessState.ExitCode() != code || strings.Contains(string(rest), password) {
			t.Fatalf("exit %d: %s", cmd.ProcessState.ExitCode(), rest)
		}
		return string(rest)
	}
	if shown := typing("mistyped", "plan", 3); !strings.Contains(shown, "refused the password") {
		t.Errorf("it showed %s", shown)
	}
	if logins := h.Run("journalctl --sync; journalctl -u ssh | grep -c 'Accepted publickey'"); logins != "1\n" {
		t.Errorf("a wrong password took %s logins", logins)
	}
	eventually(t, "sudo has ended", func() bool { return !strings.Contains(h.Run("ps -eo comm"), "sudo") })
	// Only Debian 13's PAM logs each try.
	if tries := h.Run("journalctl --sync; journalctl | grep -c 'password check failed' || true"); system == lab.Uutils && tries != "1\n" {
		t.Errorf("one wrong password was counted as %s", tries)
	}
	typing("open $esame", "apply", 0)
	h.Run(`test -e /root/a && test -e /root/b && ! journalctl | grep -F '$esame'`)

	// Exit 3 for another reason is not held against the host's next recipe.
	h.Run("mv /run/systemd/system /run/systemd/hidden")
	w.Write("a.yaml", "version: 1\nresources: [{id: s, type: service, with: {name: cron, state: running}}]\n")
	if shown := typing("open $esame", "plan", 3); !strings.Contains(shown, "== Sinter PLAN ==") {
		t.Errorf("the second recipe was not planned: %s", shown)
	}
	w.Sinter("plan", "both.yaml", "--host", "lab1", "--sudo", "--ask-sudo-password").Want(2).Says("terminal")
}

func TestALostLinkHasTheCodeOfWhatWasUnderWay(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	w.Write("big", strings.Repeat("x", 4<<20))
	w.Write("r.yaml", "version: 1\nresources: [{id: f, type: file, with: {path: /tmp/big, source: big}}]\n")
	h.Near.After(100, h.Near.Cut)
	w.Sinter("apply", "r.yaml", "--host", "lab1").Want(3).Says("closed during the login")
	h.Near.After(1<<20, h.Near.Cut)
	w.Sinter("apply", "r.yaml", "--host", "lab1").Want(6)
	h.Run("test ! -e /tmp/big")

	// The questions about these files are cut past SSH's 2 MiB window, so the shell has answered the greeting by then.
	many := "version: 1\nresources:\n"
	for i := range 12_000 {
		many += fmt.Sprintf("  - {id: f%d, type: file, with: {path: /tmp/%[2]s%[1]d, content: x}}\n", i, strings.Repeat("x", 240))
	}
	w.Write("many.yaml", many)
	for verb, code := range map[string]int{"plan": 4, "audit": 6} {
		h.Near.After(2560<<10, h.Near.Cut)
		w.Sinter(verb, "many.yaml", "--host", "lab1").Want(code).Says("lost the target")
	}
}
