package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/sinter/sinter/e2e/lab"
)

// limits are a row's targets, by link.
type limits map[string]float64

// repeat alternates a run with the unit, so that both meet the same machine.
// The run that counts round trips is slowed by it, and serves as the warm-up.
func (b *bench) repeat(t target, r *row, run func() sample) {
	r.trips = t.link.RoundTrips(func() { run() })
	for range b.runs {
		r.unit = append(r.unit, b.login(t))
		r.sinter = append(r.sinter, run())
	}
}

// convergedHost boots a host and applies the job to it.
func (b *bench) convergedHost(link string, j *job) target {
	t := b.boot(link)
	b.run(t, "apply", j.recipe(), j.size, j.changes)
	return t
}

func (b *bench) converged() {
	j := b.standardJob(1)
	for _, link := range b.links {
		t := b.convergedHost(link, j)
		for _, verb := range []string{"apply", "plan", "audit"} {
			r := row{name: "Converged, " + verb, link: link, limit: limits{"near": 1, "far": 1.3}[link]}
			b.repeat(t, &r, func() sample { return b.run(t, verb, j.recipe(), j.size, 0) })
			for i := 0; verb == "apply" && i < b.ansibleRuns; i++ {
				r.ansible = append(r.ansible, b.ansible(j, 0, t))
			}
			b.record(r)
		}
		t.close()
	}
}

func (b *bench) drift() {
	j := b.standardJob(1)
	for _, link := range b.links {
		t := b.convergedHost(link, j)
		r := row{name: "One file drifted, apply", link: link, limit: limits{"near": 1.3, "far": 1.7}[link]}
		b.repeat(t, &r, func() sample {
			must(t.Run("echo edited >>" + top + "/file0"))
			return b.run(t, "apply", j.recipe(), j.size, 1)
		})
		b.record(r)
		t.close()
	}
}

func (b *bench) converged10() {
	j := b.standardJob(10)
	for _, link := range b.links {
		t := b.convergedHost(link, j)
		r := row{name: "10× job, converged", link: link, limit: 2}
		b.repeat(t, &r, func() sample { return b.run(t, "apply", j.recipe(), j.size, 0) })
		b.record(r)
		t.close()
	}
}

// onFreshHost runs f on a new host that has had its first login.
func (b *bench) onFreshHost(link string, f func(target)) {
	t := b.boot(link)
	defer t.close()
	b.login(t)
	f(t)
}

func (b *bench) first() {
	j := b.standardJob(1)
	for _, link := range b.links {
		r := row{name: "First apply", link: link, limit: limits{"near": 2.5, "far": 4}[link]}
		var state string
		b.onFreshHost(link, func(t target) {
			r.trips = t.link.RoundTrips(func() { b.run(t, "apply", j.recipe(), j.size, j.changes) })
			state = t.state()
		})
		for range b.runs {
			b.onFreshHost(link, func(t target) {
				r.unit = append(r.unit, b.login(t))
				r.sinter = append(r.sinter, b.run(t, "apply", j.recipe(), j.size, j.changes))
			})
		}
		for range b.ansibleRuns {
			b.onFreshHost(link, func(t target) {
				r.ansible = append(r.ansible, b.ansible(j, j.changes, t))
				b.sameState(state, t.state())
			})
		}
		b.record(r)
	}
}

func (b *bench) first10() {
	one, ten := b.standardJob(1), b.standardJob(10)
	for _, link := range b.links {
		r := row{name: "10× job, first apply (unit: the 1× job's)", link: link, limit: 10}
		for range b.slowRuns() {
			b.onFreshHost(link, func(t target) { r.unit = append(r.unit, b.run(t, "apply", one.recipe(), one.size, one.changes)) })
			b.onFreshHost(link, func(t target) { r.sinter = append(r.sinter, b.run(t, "apply", ten.recipe(), ten.size, ten.changes)) })
		}
		b.record(r)
	}
}

func (b *bench) fleet() {
	const hosts = 20
	j := b.standardJob(1)
	var targets []target
	var settings []string
	for range hosts {
		t := b.boot("far")
		defer t.close()
		targets, settings = append(targets, t), append(settings, t.settings())
	}
	apply := []string{"apply", j.recipe(), "--inventory", b.inventory(settings), "--parallel", fmt.Sprint(hosts)}
	b.sinter(hosts*j.size, hosts*j.changes, apply...)

	r := row{name: "20 hosts, converged (unit: 20 logins at once)", link: "far", limit: 1.25}
	for range b.runs {
		start := time.Now()
		var logins sync.WaitGroup
		for _, t := range targets {
			logins.Go(func() { b.login(t) })
		}
		logins.Wait()
		r.unit = append(r.unit, sample{took: time.Since(start)})
		r.sinter = append(r.sinter, b.sinter(hosts*j.size, 0, apply...))
	}
	if b.ansibleRuns > 0 { // one run takes minutes
		r.ansible = samples{b.ansible(j, 0, targets...)}
	}
	b.record(r)
}

// settings is the target's entry in an inventory.
func (t target) settings() string {
	return fmt.Sprintf("address: 127.0.0.1, port: %d, user: %s, identity_files: [%q], known_hosts: %q", t.link.Port, lab.User, t.Key, t.KnownHosts)
}

func hostName(i int) string { return fmt.Sprintf("host%04d", i) }

// inventory writes one whose group fleet has a host for each entry.
func (b *bench) inventory(settings []string) string {
	var hosts strings.Builder
	var names []string
	for i, entry := range settings {
		names = append(names, hostName(i))
		fmt.Fprintf(&hosts, "  %s: {%s}\n", hostName(i), entry)
	}
	return write(b.dir, fmt.Sprintf("hosts%d.yaml", len(settings)),
		fmt.Sprintf("hosts:\n%sgroups:\n  fleet: {hosts: [%s]}\n", &hosts, strings.Join(names, ", ")))
}

func (b *bench) large() {
	source := must(os.Create(filepath.Join(b.dir, "large")))
	defer os.Remove(source.Name())
	defer source.Close()
	must(io.CopyN(source, rand.Reader, 1<<30))
	check(source.Sync())
	const path = "/home/" + lab.User + "/large"
	recipe := write(b.dir, "large.yaml", "version: 1\nresources:\n"+resource(0, "file", "source: large, path: "+path))

	t := b.boot("near")
	defer t.close()
	r := row{name: "A 1 GiB file (unit: cat and sync over ssh)", link: "near", limit: 2}
	for range b.slowRuns() {
		must(source.Seek(0, io.SeekStart))
		cat := t.ssh("cat >large && sync large")
		cat.Stdin = source
		r.unit = append(r.unit, b.timed(cat))
		must(t.Run("rm " + path))
		r.sinter = append(r.sinter, b.run(t, "apply", recipe, 1, 1))
		check(t.compare(path, source))
		must(t.Run("rm " + path))
	}
	b.record(r)
}

func (t target) compare(path string, source *os.File) error {
	must(source.Seek(0, io.SeekStart))
	cmp := t.Command("cmp - " + path)
	cmp.Stdin = source
	if out, err := cmp.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot trust the copy: %s", out)
	}
	return nil
}
