package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sinter/sinter/e2e/harness"
)

const faultFiles = 24

// faultRig is a host whose every managed file moves to a new release in each run.
type faultRig struct {
	t       *testing.T
	w       *harness.Workspace
	h       *harness.Host
	release int
	apply   *exec.Cmd
	// output is the reading end of the umbrella's standard output.
	output *os.File
}

var faults = []struct {
	name   string
	strike func(*faultRig)
}{
	{"link cut", func(r *faultRig) { r.h.Near.Cut() }},
	{"link silent", func(r *faultRig) { r.h.Near.Silence(); time.Sleep(300 * time.Millisecond); r.h.Near.Restore() }},
	{"umbrella killed", func(r *faultRig) { r.signal("sinter", syscall.SIGKILL) }},
	{"umbrella interrupted", func(r *faultRig) { r.signal("sinter", syscall.SIGINT) }},
	{"Ctrl-C", func(r *faultRig) { syscall.Kill(-r.apply.Process.Pid, syscall.SIGINT) }},
	{"apply killed", func(r *faultRig) { r.signal("sinter-apply", syscall.SIGKILL) }},
	{"apply interrupted", func(r *faultRig) { r.signal("sinter-apply", syscall.SIGINT) }},
	{"render killed", func(r *faultRig) { r.signal("sinter-render", syscall.SIGKILL) }},
	{"output closed", func(r *faultRig) { r.output.Close() }},
	// This runs in the host's own process namespace.
	{"shell killed", func(r *faultRig) {
		r.h.Host.Run(`for pid in $(pgrep -u root -f '^/bin/sh -c echo; echo sinter-'); do kill -KILL "$pid"; done`)
	}},
	{"disk full", func(r *faultRig) { r.h.Host.Run("cat /dev/zero >/srv/ballast") }},
}

func (r *faultRig) signal(name string, signal syscall.Signal) {
	for pid, member := range sessionMembers(r.apply.Process.Pid) {
		if member == name {
			syscall.Kill(pid, signal)
		}
	}
}

// TestFaults interrupts applies at seeded random points. SINTER_FAULT_RUNS sets how many.
func TestFaults(t *testing.T) {
	t.Parallel()
	const rigs = 2
	runs, err := strconv.Atoi(cmp.Or(os.Getenv("SINTER_FAULT_RUNS"), "44"))
	if err != nil {
		t.Fatal(err)
	}
	for rig := range rigs {
		t.Run(strconv.Itoa(rig), func(t *testing.T) {
			t.Parallel()
			r, interrupted := newFaultRig(t), 0
			for run := rig; run < runs && !t.Failed(); run += rigs {
				if r.run(run) {
					interrupted++
				}
			}
			t.Logf("%d of %d applies were cut short", interrupted, runs/rigs)
			if interrupted < runs/rigs/2 {
				t.Error("too many faults came after the apply had ended")
			}
		})
	}
}

func newFaultRig(t *testing.T) *faultRig {
	w := harness.New(t)
	r := &faultRig{t: t, w: w, h: w.Host()}
	r.h.Run(`mount -t tmpfs -o size=8m,mode=755 tmpfs /srv
		printf '[Unit]\nStartLimitIntervalSec=0\n[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=/bin/cp /srv/d0/f0 /run/loaded\n' >/etc/systemd/system/app.service`)
	r.declare()
	r.converge("the first apply")
	return r
}

func faultPath(i int) string { return fmt.Sprintf("/srv/d%d/f%d", i%3, i) }

func faultContent(i, release int) string {
	lines := 20
	if i == faultFiles-4 {
		lines = 70_000 // over 1 MiB, which the target receives in another way
	}
	return strings.Repeat(fmt.Sprintf("file %d, release %d\n", i, release), lines)
}

func (r *faultRig) declare() {
	var resources []string
	for i := range faultFiles {
		r.w.Write(fmt.Sprint("f", i), faultContent(i, r.release))
		resources = append(resources, fmt.Sprintf(`{id: f%d, type: file, with: {path: %s, source: f%d, parents: true, owner: lab, mode: "0640"}, notify: [app]}`, i, faultPath(i), i))
		if i == faultFiles/2 {
			resources = append(resources, "{id: copy, type: command, with: {program: /bin/cp, args: [/srv/d1/f1, /run/copied]}, on_change: [f1]}")
		}
	}
	resources = append(resources, r.declareTrees()...)
	r.w.Write("r.yaml", recipeOf(resources...)+"handlers: [{id: app, service: app, action: restart}]\n")
}

func (r *faultRig) onHost(path string) string {
	content, _ := os.ReadFile(r.h.Root() + path)
	return string(content)
}

// run strikes one apply, checks what it left, and reports whether the apply was cut short.
func (r *faultRig) run(run int) bool {
	random := rand.New(rand.NewPCG(9, uint64(run)))
	fault := faults[run/2%len(faults)]
	// Most of the bytes belong to one file, so the other moments get a share of their own.
	trees := int64(len(faultContent(faultFiles-4, r.release+1))) + 80_000 + random.Int64N(faultTreeBytes)
	after := []int64{random.Int64N(25_000), 25_000 + random.Int64N(25_000), random.Int64N(1_400_000), trees, trees}[random.IntN(5)]
	delay := time.Duration(random.IntN(80)) * time.Millisecond
	what := fmt.Sprintf("run %d, %s %v after byte %d", run, fault.name, delay, after)

	r.release++
	r.declare()
	said := r.strike(after, delay, fault.strike)
	eventually(r.t, "the controller's processes have ended, in "+what, func() bool { return len(sessionMembers(r.apply.Process.Pid)) == 0 })
	r.h.Run("flock -w 120 /root true")

	done := r.onHost("/run/loaded") == faultContent(0, r.release) && r.onHost("/run/copied") == faultContent(1, r.release)
	for i := range faultFiles {
		content := r.onHost(faultPath(i))
		isNew := content == faultContent(i, r.release)
		done = done && isNew
		if !isNew && content != faultContent(i, r.release-1) {
			r.t.Errorf("%s: %s is neither old nor new", what, faultPath(i))
		}
		status := regexp.MustCompile(fmt.Sprintf(`(?m)^(\S+) +f%d \[file\]`, i)).FindStringSubmatch(said)
		if status != nil && (status[1] == "ok" || status[1] == "CHANGED" && !isNew || status[1] == "blocked" && isNew) {
			r.t.Errorf("%s: f%d is reported %s, which is false:\n%s", what, i, status[1], said)
		}
	}
	done = r.checkTrees(what, said) && done
	if strings.Contains(said, "blocked  copy") && r.onHost("/run/copied") == faultContent(1, r.release) {
		r.t.Errorf("%s: a command that is reported blocked has run:\n%s", what, said)
	}
	code := r.apply.ProcessState.ExitCode()
	if code == 0 && !done {
		r.t.Errorf("%s: exit 0 with work undone:\n%s", what, said)
	}
	r.h.Run("rm -f /srv/ballast")
	r.converge(what)
	return code != 0
}

// strike runs an apply that meets the fault, and returns what it printed.
func (r *faultRig) strike(after int64, delay time.Duration, fault func(*faultRig)) string {
	reader, writer, err := os.Pipe()
	if err != nil {
		r.t.Fatal(err)
	}
	defer reader.Close()
	r.apply, r.output = r.w.Command("sinter", "apply", "r.yaml", "--host", "lab1", "--sudo"), reader
	r.apply.Stdout, r.apply.Stderr = writer, writer
	reached, printed := make(chan struct{}), make(chan string)
	r.h.Near.After(after, func() { close(reached) })
	if err := r.apply.Start(); err != nil {
		r.t.Fatal(err)
	}
	writer.Close()
	go func() {
		var text strings.Builder
		reader.WriteTo(&text)
		printed <- text.String()
	}()
	select {
	case <-reached:
		time.Sleep(delay)
		fault(r)
	case text := <-printed:
		r.t.Fatalf("the apply ended before its fault:\n%s", text)
	}
	r.apply.Wait()
	return <-printed
}

// converge checks that one more apply finishes the work, owed work included, and leaves nothing behind.
func (r *faultRig) converge(what string) {
	if next := r.w.Sinter("apply", "r.yaml", "--host", "lab1", "--sudo"); next.Code != 0 {
		r.t.Fatalf("after %s:\n%s", what, next)
	}
	for i := range faultFiles {
		if r.onHost(faultPath(i)) != faultContent(i, r.release) {
			r.t.Errorf("after %s: %s has not converged", what, faultPath(i))
		}
	}
	if !r.checkTrees("after "+what, "") {
		r.t.Errorf("after %s: the trees have not converged", what)
	}
	if r.onHost("/run/loaded") != faultContent(0, r.release) || r.onHost("/run/copied") != faultContent(1, r.release) {
		r.t.Errorf("after %s: the handler or the on_change command was forgotten", what)
	}
	if left := r.h.Run(`find /srv -name '.sinter*' -o -type f ! -name ballast \( ! -user lab -o ! -perm 640 \); ls /var/lib/sinter/owed`); left != "" {
		r.t.Errorf("after %s, this is left:\n%s", what, left)
	}
	r.h.Run("rm -r /srv/fresh")
}
