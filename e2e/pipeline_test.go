package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sinter/sinter/e2e/harness"
)

// pipelineRecipe writes r.yaml, which manages the file "out" of the workspace.
func pipelineRecipe(w *harness.Workspace) {
	w.Write("r.yaml", fmt.Sprintf("version: 1\nresources: [{id: out, type: file, with: {path: %q, content: hello}}]", w.Path("out")))
}

func pipelineWantUntouched(t *testing.T, w *harness.Workspace) {
	t.Helper()
	if _, err := os.Stat(w.Path("out")); err == nil {
		t.Fatal("the recipe was applied")
	}
}

func TestTheUmbrellaIsThePipe(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	w.Write("r.yaml", "version: 1\nresources: [{id: motd, type: file, with: {path: /etc/motd, content: hello}}]")
	w.Write("bad.yaml", "version: 1\nresources: [{id: motd, type: flie}]")
	stages := map[string]string{"plan": "sinter-observe", "audit": "sinter-observe --mode audit", "apply": "sinter-apply"}
	for _, format := range []string{"text", "json"} {
		for _, c := range []struct {
			verb, args string
			code       int
		}{
			{"plan", "r.yaml --host lab1 --sudo", 0},
			{"audit", "r.yaml --host lab1 --sudo", 7},
			{"apply", "r.yaml --host lab1 --sudo", 0},
			{"apply", "bad.yaml --host lab1", 2},
			{"plan", "r.yaml --host lab1 --known-hosts /dev/null", 3},
		} {
			h.Run("echo old >/etc/motd")
			whole := w.Sh(fmt.Sprintf("sinter %s %s --format %s", c.verb, c.args, format)).Want(c.code)
			h.Run("echo old >/etc/motd")
			piped := w.Sh(fmt.Sprintf("sinter-resolve %s | %s | sinter-render --format %s", c.args, stages[c.verb], format)).Want(c.code)
			if whole.Stdout != piped.Stdout || whole.Stderr != piped.Stderr {
				t.Errorf("the umbrella gave\n%v\nand the pipe\n%v", whole, piped)
			}
		}
	}
}

func TestAStreamCutBeforeItsEndChangesNothing(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	pipelineRecipe(w)
	whole := strings.TrimSpace(w.Sh("sinter-resolve r.yaml").Want(0).Stdout)
	for size := range len(whole) {
		if size%41 == 0 || whole[size] == '\n' || whole[size-1] == '\n' || size == len(whole)-1 {
			w.Write("cut", whole[:size])
			w.Sh("sinter-apply <cut | sinter-render").Want(2)
			pipelineWantUntouched(t, w)
		}
	}
}

func TestTheUmbrellaUsesOnlyStagesOfItsRelease(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	pipelineRecipe(w)
	w.Env = append(w.Env, "BIN="+harness.Bin(t))
	w.Sh(`mkdir own linked && cp "$BIN/sinter" own && ln -s "$BIN/sinter" linked && ln -s "$BIN/sinter-resolve" "$BIN/sinter-apply" own`).Want(0)

	w.Sh("PATH=/usr/bin:/bin linked/sinter validate r.yaml").Want(0)
	w.Sh("own/sinter validate r.yaml").Want(0)
	w.Sh("PATH=$PWD/linked own/sinter apply r.yaml").Want(2).Says("cannot find sinter-render")
	for script, complaint := range map[string]string{
		"printf 9.9.9 >&3; exec cat": "it is version 9.9.9",
		"exit 0":                     "did not answer as a stage",
	} {
		w.Write("script", "#!/bin/sh\n"+script)
		w.Sh("install script own/sinter-render && own/sinter apply r.yaml").Want(2).Says(complaint)
	}
	pipelineWantUntouched(t, w)
}

// pipelineChildren returns the process ids of a process's children, by name.
func pipelineChildren(pid int) map[string]int {
	children := map[string]int{}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		ids, _ := os.ReadFile(list)
		for id := range strings.FieldsSeq(string(ids)) {
			name, _ := os.ReadFile("/proc/" + id + "/comm")
			children[strings.TrimSpace(string(name))], _ = strconv.Atoi(id)
		}
	}
	return children
}

func TestAKilledProcessEndsThePipeline(t *testing.T) {
	t.Parallel()
	for victim, want := range map[string]int{"sinter": -1, "sinter-apply": 6, "sinter-render": 6} {
		t.Run(victim, func(t *testing.T) {
			t.Parallel()
			w := harness.New(t)
			w.Write("r.yaml", fmt.Sprintf(`version: 1
resources:
  - {id: wait, type: command, with: {program: /bin/sh, args: [-c, "touch started; until [ -e go ]; do sleep 0.05; done"], cwd: %q, timeout_seconds: 60}}
  - {id: out, type: file, with: {path: %q}}`, w.Dir, w.Path("out")))
			cmd := w.Command("sinter", "apply", "r.yaml")
			// Every stage holds this pipe, so it ends when the last of them does.
			stderr, err := cmd.StderrPipe()
			if err != nil {
				t.Fatal(err)
			}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			pipelineAwait(t, func() bool { _, err := os.Stat(w.Path("started")); return err == nil })
			processes := pipelineChildren(cmd.Process.Pid)
			processes["sinter"] = cmd.Process.Pid
			pid, found := processes[victim]
			if !found {
				t.Fatalf("no %s among %v", victim, processes)
			}
			if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
			if victim == "sinter-render" {
				// The apply stage finishes the step at hand.
				pipelineAwait(t, func() bool { return syscall.Kill(pid, 0) != nil })
				w.Write("go", "")
			}
			said, _ := io.ReadAll(stderr)
			w.Write("go", "")
			cmd.Wait()
			if code := cmd.ProcessState.ExitCode(); code != want {
				t.Errorf("exit %d, want %d\n%s", code, want, said)
			}
			pipelineWantUntouched(t, w)
		})
	}
}

func pipelineAwait(t *testing.T, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}
