package e2e

import (
	"bytes"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/sinter/sinter/e2e/harness"
)

const (
	terminalErase  = "\r\x1b[2K"
	terminalRecipe = `version: 1
resources:
  - {id: a-resource-with-a-very-long-name, type: command, with: {program: /bin/sleep, args: ["0.4"]}}
  - {id: fails, type: command, with: {program: /bin/false}}
  - {id: never, type: command, with: {program: /bin/true}}
`
)

// terminalRun runs a shell script with both outputs on a pty, and returns all that the pty was sent.
func terminalRun(t *testing.T, script string, columns uint16, code int, env ...string) string {
	t.Helper()
	w := harness.New(t)
	w.Write("r.yaml", terminalRecipe)
	screen, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	if err := pty.Setsize(screen, &pty.Winsize{Rows: 24, Cols: columns}); err != nil {
		t.Fatal(err)
	}
	cmd := w.Command("sh", "-c", script)
	cmd.Env = append(append(cmd.Env, "TERM=xterm"), env...)
	cmd.Stdout, cmd.Stderr = tty, tty
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	tty.Close()
	sent, _ := io.ReadAll(screen) // Linux ends a pty with EIO
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%v, want exit %d: %q", err, code, sent)
	}
	return strings.ReplaceAll(string(sent), "\r\n", "\n")
}

func TestTransientLineFitsAndLeavesOnlyTheReport(t *testing.T) {
	t.Parallel()
	var lines []string
	left := ""
	drawn := strings.Split(terminalRun(t, "sinter apply r.yaml", 30, 5, "NO_COLOR=1"), terminalErase)
	for i, piece := range drawn {
		// An erase takes away only a line that has not been ended.
		if strings.HasSuffix(piece, "\n") || i == len(drawn)-1 {
			left += piece
		} else {
			lines = append(lines, piece)
		}
	}
	if without := terminalRun(t, "sinter apply r.yaml 2>/dev/null", 30, 5, "NO_COLOR=1"); left != without || !strings.HasPrefix(left, "== Sinter APPLY ==\n") {
		t.Errorf("the terminal is left with\n%q\nand without progress with\n%q", left, without)
	}
	all := strings.Join(lines, "|")
	if !strings.Contains(all, "|connect|") || !strings.Contains(all, "|apply 0/3 command:a-resour...|") || !strings.HasSuffix(all, " failed") {
		t.Errorf("the lines were %q", lines)
	}
	for _, line := range lines {
		if len(line) >= 30 || strings.Contains(line, "\n") {
			t.Errorf("%q does not fit one line", line)
		}
	}
}

func TestColourAndProgressFollowTheTerminalAndTheEnvironment(t *testing.T) {
	t.Parallel()
	type shows struct{ colour, transient, plain bool }
	for _, c := range []struct {
		script string
		want   shows
	}{
		{"sinter apply r.yaml", shows{colour: true, transient: true}},
		{"NO_COLOR= sinter apply r.yaml", shows{colour: true, transient: true}},
		{"NO_COLOR=0 sinter apply r.yaml", shows{transient: true}},
		{"TERM=dumb sinter apply r.yaml", shows{}},
		{"sinter apply r.yaml >out; code=$?; cat out; exit $code", shows{transient: true}},
		{"SINTER_PROGRESS=plain sinter apply r.yaml", shows{colour: true, plain: true}},
		{"SINTER_PROGRESS=plain TERM=dumb sinter apply r.yaml", shows{plain: true}},
		{"SINTER_PROGRESS='plain ' sinter apply r.yaml", shows{colour: true, transient: true}},
		{"SINTER_PROGRESS=plain sinter apply r.yaml --format json", shows{}},
	} {
		t.Run(c.script, func(t *testing.T) {
			t.Parallel()
			sent := terminalRun(t, c.script, 80, 5)
			got := shows{strings.Contains(sent, "\x1b[0m"), strings.Contains(sent, terminalErase), strings.Contains(sent, "progress: ")}
			if got != c.want {
				t.Errorf("got %+v in %q", got, sent)
			}
			if words := regexp.MustCompile(`(?s)\[32mCHANGED.*\[31mFAILED.*\[33mblocked`); got.colour && !words.MatchString(sent) {
				t.Errorf("the colours are wrong in %q", sent)
			}
		})
	}
}

func TestErrorsAreRedOnATerminal(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"sinter validate missing.yaml", "sinter plan --sudoo", "sinter-resolve missing.yaml >out"} {
		if sent := terminalRun(t, script, 80, 2); !strings.HasPrefix(sent, "\x1b[31msinter: ") {
			t.Errorf("%s: %q", script, sent)
		}
	}
}

func TestARunGoesOnWhenProgressCannotBeWritten(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	w.Write("r.yaml", terminalRecipe)
	reader, broken, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer broken.Close()
	reader.Close()
	var report bytes.Buffer
	cmd := w.Command("sinter", "apply", "r.yaml")
	cmd.Env = append(cmd.Env, "SINTER_PROGRESS=plain")
	cmd.Stdout, cmd.Stderr = &report, broken
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 5 || !strings.HasSuffix(report.String(), "status: apply_failed\n") {
		t.Errorf("%v: %s", err, &report)
	}
}
