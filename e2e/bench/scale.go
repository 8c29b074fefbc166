package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sinter/sinter/e2e/lab"
)

const (
	scaleHosts, scaleNames, scaleWidth = 4, 500, 200
	// scaleMemory is the target for each stage, in MB.
	scaleMemory = 256
)

// scale measures what one controller does with many host names, each a port that leads to one of a few hosts.
// It audits, because applies to one host would queue for its lock.
func (b *bench) scale() {
	j := b.standardJob(1)
	var knownHosts strings.Builder
	var logins [][]string
	var settings []string
	known := filepath.Join(b.dir, "scale-known-hosts")
	for range scaleHosts {
		t := b.convergedHost("near", j)
		defer t.close()
		must(t.Run("echo MaxStartups 1000 >/etc/ssh/sshd_config.d/scale.conf; systemctl restart ssh"))
		key := must(t.Run("cat /etc/ssh/ssh_host_ed25519_key.pub"))
		for range scaleNames / scaleHosts {
			port := must(t.AddLink()).Port
			fmt.Fprintf(&knownHosts, "[127.0.0.1]:%d %s", port, key)
			settings = append(settings, fmt.Sprintf("address: 127.0.0.1, port: %d, user: %s, identity_files: [%q], known_hosts: %q", port, lab.User, t.Key, known))
			logins = append(logins, []string{"-F", t.sshConfig, "-p", fmt.Sprint(port), "-o", "UserKnownHostsFile=" + known, "target", "sudo -n true"})
		}
	}
	write(b.dir, filepath.Base(known), knownHosts.String())
	// Neighbouring names lead to different hosts.
	each := scaleNames / scaleHosts
	mixed, mixedLogins := make([]string, scaleNames), make([][]string, scaleNames)
	for i := range scaleNames {
		from := i%scaleHosts*each + i/scaleHosts
		mixed[i], mixedLogins[i] = settings[from], logins[from]
	}
	inventory := b.inventory(mixed)

	var unit samples
	var audits, commands []piped
	for range b.slowRuns() {
		unit = append(unit, logInToAll(mixedLogins))
		audits = append(audits, b.pipe(`"status": "compliant"`, scaleNames*j.size,
			[]string{"sinter-resolve", j.recipe(), "--inventory", inventory, "--sudo"},
			[]string{"sinter-observe", "--mode", "audit", "--parallel", fmt.Sprint(scaleWidth)}))
		commands = append(commands, b.pipe(`"status": "ok"`, scaleNames,
			[]string{"sinter-resolve", "--inventory", inventory, "--limit", "*", "--sudo", "--run", "true"},
			[]string{"sinter-apply", "--parallel", fmt.Sprint(scaleWidth)}))
	}
	b.recordScale("500 names, converged, audit", audits, unit, 1.25)
	b.recordScale("500 names, `run -- true`", commands, unit, 1)
}

func logInToAll(logins [][]string) sample {
	start := time.Now()
	var running sync.WaitGroup
	slots := make(chan struct{}, scaleWidth)
	for _, args := range logins {
		slots <- struct{}{}
		running.Go(func() {
			if said, err := exec.Command("ssh", args...).CombinedOutput(); err != nil {
				check(fmt.Errorf("cannot log in: %w: %s", err, said))
			}
			<-slots
		})
	}
	running.Wait()
	return sample{took: time.Since(start)}
}

// piped is the cost of resolve, a host stage and render, run as one pipeline.
type piped struct {
	took time.Duration
	// stages gives each one's processor time, its children's included, and its peak memory.
	stages [3]struct {
		seconds   float64
		kibibytes int
	}
}

// pipe runs two stages into a JSON report, which must hold text so many times.
func (b *bench) pipe(text string, times int, resolve, host []string) (p piped) {
	var commands []*exec.Cmd
	usage := func(i int) string { return filepath.Join(b.dir, fmt.Sprint("usage", i)) }
	for i, args := range [][]string{resolve, host, {"sinter-render", "--format", "json"}} {
		cmd := exec.Command("time", append([]string{"-f", "%U %S %M", "-o", usage(i), filepath.Join(b.bin, args[0])}, args[1:]...)...)
		if cmd.Stderr = os.Stderr; i > 0 {
			cmd.Stdin = must(commands[i-1].StdoutPipe())
		}
		commands = append(commands, cmd)
	}
	var report strings.Builder
	commands[2].Stdout = &report
	start := time.Now()
	for _, cmd := range commands {
		check(cmd.Start())
	}
	for i, cmd := range commands {
		check(cmd.Wait())
		var user, system float64
		must(fmt.Sscan(string(must(os.ReadFile(usage(i)))), &user, &system, &p.stages[i].kibibytes))
		p.stages[i].seconds = user + system
	}
	p.took = time.Since(start)
	if found := strings.Count(report.String(), text); found != times {
		check(fmt.Errorf("cannot trust the report of %v: it has %s %d times, not %d", host, text, found, times))
	}
	return p
}

// recordScale gives the median time, the processor time of that run, and the worst memory of all.
func (b *bench) recordScale(name string, runs []piped, unit samples, limit float64) {
	slices.SortFunc(runs, func(a, b piped) int { return int(a.took - b.took) })
	median := runs[len(runs)/2]
	took := samples{{took: median.took}}
	line := fmt.Sprintf("| %s | %s | %s | %.2f | ≤ %g%s |", name, took.time(), unit.time(), took.over(unit), limit, missed(took.over(unit) > limit))
	for i, stage := range median.stages {
		peak := 0.0
		for _, run := range runs {
			peak = max(peak, float64(run.stages[i].kibibytes)*1024/1e6)
		}
		line += fmt.Sprintf(" %.1f s, %.0f MB%s |", stage.seconds, peak, missed(peak >= scaleMemory))
	}
	log.Print(line)
	b.scaleRows = append(b.scaleRows, line)
}

// shares measures what a share pays for the size of the whole fleet. Each has about 100 hosts, and none is contacted.
func (b *bench) shares() {
	j := b.standardJob(1)
	var r growthRow
	b.inTurns(b.slowRuns(), 1_000, func(i, n int) {
		inventory := b.inventory(make([]string, n))
		r[i] = append(r[i], b.stage(os.DevNull, os.DevNull, "sinter-resolve", j.recipe(), "--inventory", inventory, "--no-ssh-config", "--shard", fmt.Sprint("1/", n/100)))
	})
	b.recordGrowth("One share of 1,000 hosts, resolve", r)
}
