package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/sinter/sinter/e2e/harness"
)

// interruptRecipe changes a file, and then runs a command that lasts as long as the workspace.
func interruptRecipe(w *harness.Workspace) {
	w.Write("r.yaml", fmt.Sprintf(`version: 1
resources:
  - {id: first, type: file, with: {path: %[1]s/first, content: "done\n"}}
  - {id: slow, type: command, with: {program: /bin/sh, args: [-c, "touch %[1]s/begun; while test -e %[1]s/begun; do sleep 0.2; done"]}}
  - {id: never, type: file, with: {path: %[1]s/never, content: ""}}
`, w.Dir))
}

func interruptAwaitCommand(t *testing.T, w *harness.Workspace) {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(w.Path("begun")); err == nil {
			return
		}
	}
	t.Fatal("the command did not begin")
}

func TestCtrlCLeavesWhatWasDoneOnTheScreen(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	interruptRecipe(w)
	cmd := w.Command("sinter", "apply", "r.yaml")
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(cmd.Env, "TERM=xterm", "NO_COLOR=1"), nil, nil, nil
	screen, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	interruptAwaitCommand(t, w)
	// Were the result held back, it would come only when the command's time is up, with a summary.
	sent, shown := bufio.NewReader(screen), ""
	for !strings.Contains(shown, "    + done") {
		line, err := sent.ReadString('\n')
		if shown += line; err != nil {
			t.Fatalf("%v after %q", err, shown)
		}
	}
	if _, err := screen.WriteString("\x03"); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(sent) // Linux ends a pty with EIO
	_ = cmd.Wait()
	shown += string(rest)
	if signal := cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(); signal != syscall.SIGINT {
		t.Errorf("sinter ended with %v", cmd.ProcessState)
	}
	if !strings.Contains(shown, "CHANGED  first [file] known/normal "+w.Path("first")) || strings.Contains(shown, "summary:") || strings.Contains(shown, "sinter: ") || w.Read("first") != "done\n" {
		t.Errorf("the screen was sent %q", shown)
	}
}

func TestWhatAKilledHostStageHadInFlightIsIndeterminate(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	interruptRecipe(w)
	w.Sh("sinter-resolve r.yaml >request").Want(0)
	cmd := w.Command("sh", "-c", "exec sinter-apply <request >applied")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	interruptAwaitCommand(t, w)
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait()
	report := w.Sh("sinter-render <applied")
	if report.Want(6).Says("CHANGED  first [file]", "INDET  slow [command]"); strings.Contains(report.Stdout, "never") {
		t.Errorf("it names what was not begun:\n%s", report.Stdout)
	}
}
