package e2e

import (
	"os"
	"os/exec"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// lockHolder starts an apply over the far link, and returns once its command waits for /run/go.
func lockHolder(t *testing.T, w *harness.Workspace, h *harness.Host) *exec.Cmd {
	w.Write("slow.yaml", recipeOf(`{id: wait, type: command, with: {program: /bin/sh, args: [-c, "touch /run/held; until [ -e /run/go ]; do sleep 0.2; done; echo first >>/run/order"]}}`))
	w.Write("r.yaml", recipeOf(`{id: note, type: command, with: {program: /bin/sh, args: [-c, "echo second >>/run/order"]}}`))
	holder := w.Command("sinter", "apply", "slow.yaml", "--host", "far1", "--sudo")
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the first apply is at work", func() bool { _, err := os.Stat(h.Root() + "/run/held"); return err == nil })
	return holder
}

// The lock's tests mostly wait, so they share one slot among the parallel tests.
func TestOneApplyAtATime(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	silent := harness.New(t)
	silentHost := silent.Host()

	// On one host the holder's link goes silent, and its command then ends.
	abandoned := lockHolder(t, silent, silentHost)
	silentHost.Far.Silence()
	silentHost.Run("touch /run/go; ! flock -n /root true")

	holder := lockHolder(t, w, h)
	w.Sinter("plan", "r.yaml", "--host", "lab1", "--sudo").Want(0)
	w.Sinter("audit", "r.yaml", "--host", "lab1", "--sudo").Want(0)
	w.Write("own.yaml", recipeOf("{id: own, type: file, with: {path: /home/lab/own}}"))
	w.Sinter("apply", "own.yaml", "--host", "lab1").Want(0)
	if r := w.Sinter("apply", "r.yaml", "--host", "lab1", "--sudo", "--format", "json").Want(4).Says("busy"); r.Stdout != "" {
		t.Errorf("a busy host has a report: %s", r)
	}

	waiter := w.Command("sinter", "apply", "r.yaml", "--host", "lab1", "--sudo")
	if err := waiter.Start(); err != nil {
		t.Fatal(err)
	}
	h.Run("until pgrep -x flock; do sleep 0.05; done; touch /run/go")
	if first, second := holder.Wait(), waiter.Wait(); first != nil || second != nil || h.Run("cat /run/order") != "first\nsecond\n" {
		t.Errorf("the applies ended with %v and %v, in the order %q", first, second, h.Run("cat /run/order"))
	}

	if abandoned.Wait(); abandoned.ProcessState.ExitCode() != 6 {
		t.Errorf("the apply on the silent link ended with %v", abandoned.ProcessState)
	}
	silentHost.Run("flock -w 150 /root true")
	silent.Sinter("apply", "r.yaml", "--host", "lab1", "--sudo").Want(0)
}
