package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sinter/sinter/e2e/lab"
)

// sample is the cost of one run.
type sample struct {
	took   time.Duration
	cpu    time.Duration // on the controller
	memory int           // the peak resident size of its largest process, in KiB
	forks  int           // on the target, the login's included
}

type samples []sample

func (s samples) median() sample {
	sorted := slices.SortedFunc(slices.Values(s), func(a, b sample) int { return int(a.took - b.took) })
	return sorted[len(sorted)/2]
}

func (s samples) time() string {
	if took := s.median().took; took < 10*time.Second {
		return fmt.Sprintf("%d ms", took.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", s.median().took.Seconds())
}

func (s samples) over(unit samples) float64 {
	return s.median().took.Seconds() / unit.median().took.Seconds()
}

// memory is the worst of all runs.
func (s samples) memory() string { return s.memoryWithin(64) }

func (s samples) memoryWithin(limit float64) string {
	peak := float64(slices.MaxFunc(s, func(a, b sample) int { return a.memory - b.memory }).memory) * 1024 / 1e6
	return fmt.Sprintf("%.0f MB%s", peak, missed(peak >= limit))
}

func missed(yes bool) string {
	if yes {
		return " (missed)"
	}
	return ""
}

// timed runs a command that must succeed. GNU time reads its memory, because a
// direct child would start from this process's own peak.
func (b *bench) timed(cmd *exec.Cmd) sample {
	usage := must(os.CreateTemp(b.dir, "usage"))
	defer os.Remove(usage.Name())
	defer usage.Close()
	var stderr strings.Builder
	outer := exec.Command("time", append([]string{"-f", "%M", "-o", usage.Name()}, cmd.Args...)...)
	outer.Stdin, outer.Stdout, outer.Stderr, outer.Env = cmd.Stdin, cmd.Stdout, &stderr, cmd.Env
	start := time.Now()
	err := outer.Run()
	s := sample{took: time.Since(start)}
	if err != nil {
		printed, _ := cmd.Stdout.(*strings.Builder)
		if printed != nil {
			stderr.WriteString(printed.String())
		}
		check(fmt.Errorf("cannot run %s: %w\n%s", cmd, err, &stderr))
	}
	must(fmt.Fscan(usage, &s.memory))
	s.cpu = outer.ProcessState.UserTime() + outer.ProcessState.SystemTime()
	return s
}

// report is what the benchmark checks of a single host's document, or of a fleet's.
type report struct {
	Resources  []struct{ Change, Status string }
	Executions []struct{ Result report }
}

func (r report) count() (resources, changes int) {
	for _, resource := range r.Resources {
		resources++
		if resource.Change != "none" && resource.Status != "compliant" {
			changes++
		}
	}
	for _, e := range r.Executions {
		more, changed := e.Result.count()
		resources, changes = resources+more, changes+changed
	}
	return resources, changes
}

// sinter times the umbrella, and checks that it did the work that the row claims.
func (b *bench) sinter(resources, changes int, args ...string) sample {
	var out strings.Builder
	cmd := exec.Command(filepath.Join(b.bin, "sinter"), append(args, "--sudo", "--format", "json")...)
	cmd.Stdout = &out
	s := b.timed(cmd)
	var r report
	check(json.Unmarshal([]byte(out.String()), &r))
	if seen, changed := r.count(); seen != resources || changed != changes {
		check(fmt.Errorf("cannot trust %s: %d of %d resources changed, not %d of %d", cmd, changed, seen, changes, resources))
	}
	return s
}

// target is a host and the link to it.
type target struct {
	*lab.Host
	link      *lab.Link
	sshConfig string
}

var linkOf = map[string]func(*lab.Host) *lab.Link{
	"near": func(h *lab.Host) *lab.Link { return h.Near },
	"far":  func(h *lab.Host) *lab.Link { return h.Far },
}

func (b *bench) boot(link string) target {
	h := must(lab.Boot(lab.Config{Python: true, Durable: true}))
	l := linkOf[link](h)
	return target{h, l, write(b.dir, fmt.Sprint("ssh/", l.Port), l.SSHConfig("target"))}
}

func (t target) close() { check(t.Close()) }

func (t target) ssh(command string) *exec.Cmd {
	return exec.Command("ssh", "-F", t.sshConfig, "target", command)
}

// login times the unit.
func (b *bench) login(t target) sample { return b.timed(t.ssh("sudo -n true")) }

// run times one of plan, apply and audit on a target.
func (b *bench) run(t target, verb, recipe string, resources, changes int) sample {
	// The host has process numbers of its own, and hands them out in order.
	lastPID := func() int { return must(strconv.Atoi(must(t.Run("printf %s $$")))) }
	before := lastPID()
	s := b.sinter(resources, changes, append([]string{verb, recipe}, t.link.Args()...)...)
	s.forks = lastPID() - before - 1
	return s
}

// row is a line of the speed table.
type row struct {
	name, link            string
	sinter, unit, ansible samples
	limit                 float64
	trips                 int
}

func (b *bench) record(r row) {
	ansible := ""
	if len(r.ansible) > 0 {
		ansible = fmt.Sprintf("%s, %.0f", r.ansible.time(), r.ansible.over(r.unit))
	}
	ratio := r.sinter.over(r.unit)
	line := fmt.Sprintf("| %s | %s | %s | %s | %.2f | ≤ %g%s | %s | %s | %s | %s |", r.name, r.link, r.sinter.time(), r.unit.time(),
		ratio, r.limit, missed(ratio > r.limit), ansible, counted(r.trips), counted(r.sinter.median().forks), r.sinter.memory())
	log.Print(line)
	b.speed = append(b.speed, line)
}

func counted(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

// slowRuns is the number of runs for a row that takes seconds each time.
func (b *bench) slowRuns() int { return max(1, b.runs/3) }
