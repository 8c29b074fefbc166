package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/sinter/sinter/e2e/harness"
)

const passphraseTyped = "twelve chars\n"

// passphraseUser sits at the terminal of a shell script.
type passphraseUser struct {
	t        *testing.T
	cmd      *exec.Cmd
	keyboard *os.File
	screen   *bufio.Reader
}

func passphraseSession(t *testing.T, w *harness.Workspace, script string) *passphraseUser {
	t.Helper()
	cmd := w.Command("sh", "-c", script)
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { terminal.Close() })
	return &passphraseUser{t, cmd, terminal, bufio.NewReader(terminal)}
}

func (u *passphraseUser) echoes() bool {
	state, err := unix.IoctlGetTermios(int(u.keyboard.Fd()), unix.TCGETS)
	if err != nil {
		u.t.Fatal(err)
	}
	return state.Lflag&unix.ECHO != 0
}

// answers types once the question is on the screen and echo is off.
func (u *passphraseUser) answers(question, keys string) *passphraseUser {
	u.t.Helper()
	for shown := ""; !strings.Contains(shown, question); {
		more, err := u.screen.ReadString(':')
		if shown += more; err != nil {
			u.t.Fatalf("want the question %q, got %q", question, shown)
		}
	}
	for u.echoes() {
		runtime.Gosched()
	}
	fmt.Fprint(u.keyboard, keys)
	return u
}

func (u *passphraseUser) sees(code int, text string) {
	u.t.Helper()
	// A terminal whose last user has gone gives an error in place of EOF.
	rest, _ := io.ReadAll(u.screen)
	err := u.cmd.Wait()
	if shown := string(rest); u.cmd.ProcessState.ExitCode() != code || !strings.Contains(shown, text) || strings.Contains(shown, "twelve") {
		u.t.Fatalf("%s: want exit %d and %q, got %v and %q", u.cmd, code, text, err, shown)
	}
	if !u.echoes() {
		u.t.Errorf("%s left the terminal without echo", u.cmd)
	}
}

func TestPassphrasesWorkBothWaysWithAge(t *testing.T) {
	t.Parallel()
	harness.Need(t, "age")
	w := harness.New(t)
	w.Write("plain", "hush\n")
	run := func(script string) *passphraseUser { return passphraseSession(t, w, script) }

	const encrypt = "exec sinter secrets encrypt --passphrase -o ours.age - <plain"
	run(encrypt).answers("New passphrase", "éléven chär\n").sees(2, "at least 12")
	run(encrypt).answers("New passphrase", passphraseTyped).answers("again", "something else\n").sees(2, "differ")
	run(encrypt).answers("New passphrase", "\x03").sees(-1, "")
	run(encrypt).answers("New passphrase", passphraseTyped).answers("again", passphraseTyped).sees(0, "Wrote ours.age")
	run("age -d ours.age | cmp - plain").answers("Enter passphrase", passphraseTyped).sees(0, "")

	run("age -p -a -o theirs.age plain").answers("Enter passphrase", passphraseTyped).answers("Confirm", passphraseTyped).sees(0, "")
	run("sinter secrets decrypt theirs.age | cmp - plain").answers("Passphrase for theirs.age", passphraseTyped).sees(0, "")
	run("sinter secrets decrypt theirs.age >out").answers("Passphrase", "wrong\n").sees(5, "passphrase is wrong")
	run("sinter secrets decrypt theirs.age").sees(2, "to a terminal")
	run("sinter secrets encrypt --passphrase -o typed.age -").sees(2, "is a terminal")
	w.Sh("test ! -s out && echo 'twelve chars' | sinter secrets decrypt theirs.age").Want(5).Says("no terminal")
}

func TestPassphraseOfTheRepositoryIdentityIsAskedOnce(t *testing.T) {
	t.Parallel()
	harness.Need(t, "age", "age-keygen")
	w := harness.New(t)
	w.Sh(`mkdir .git app && age-keygen -o key && age-keygen -y key >recipients.txt &&
		echo one | sinter secrets encrypt -o app/1.age - && echo two | sinter secrets encrypt -o app/2.age -`).Want(0)
	passphraseSession(t, w, "age -p -o identity.age key && rm key").
		answers("Enter passphrase", passphraseTyped).answers("Confirm", passphraseTyped).sees(0, "")
	w.Write("app/site.yaml", fmt.Sprintf(`version: 1
resources:
  - {id: one, type: file, with: {path: %[1]s/one, content: {secret: 1.age}}}
  - {id: two, type: file, with: {path: %[1]s/two, content: {secret: 2.age}}}
`, w.Dir))
	passphraseSession(t, w, "sinter validate app/site.yaml").sees(0, "")
	passphraseSession(t, w, "sinter apply app/site.yaml").answers("identity.age", passphraseTyped).sees(0, "CHANGED")
	if got := w.Read("one") + w.Read("two"); got != "one\ntwo\n" {
		t.Errorf("the files hold %q", got)
	}
}
