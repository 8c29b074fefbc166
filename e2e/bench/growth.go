package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// growthLimit is the most that ten times the input may cost.
const growthLimit = 12

// growthRow holds the samples at a size and at ten times that size.
type growthRow [2]samples

// inTurns calls measure for a size and for ten times that size, with their places
// in a row. They alternate, so that a slow spell of the machine falls on both.
func (b *bench) inTurns(runs, small int, measure func(i, n int)) {
	for range runs {
		measure(0, small)
		measure(1, 10*small)
	}
}

func (b *bench) recordGrowth(name string, r growthRow) {
	ratio := r[1].over(r[0])
	line := fmt.Sprintf("| %s | %s | %s | %.1f | ≤ %d%s | %s |", name, r[0].time(), r[1].time(), ratio, growthLimit, missed(ratio > growthLimit), r[1].memory())
	log.Print(line)
	b.growth = append(b.growth, line)
}

// filesRecipe writes a recipe of n resources, in which commands may alternate with the files.
func (b *bench) filesRecipe(n int, commands bool) string {
	var text strings.Builder
	text.WriteString("version: 1\nresources:\n")
	for i := range n {
		if commands && i%2 == 0 {
			text.WriteString(resource(i, "command", fmt.Sprintf("program: /usr/bin/touch, args: [/srv/mark%d]", i)))
		} else {
			text.WriteString(resource(i, "file", fmt.Sprintf(`path: /srv/file%d, content: "line %[1]d\n", owner: root, group: root, mode: "0644"`, i)))
		}
	}
	return write(b.dir, fmt.Sprintf("files-%d-%t.yaml", n, commands), text.String())
}

func (b *bench) moreResources() {
	var first, again growthRow
	b.inTurns(b.slowRuns(), 1_000, func(i, n int) {
		recipe := b.filesRecipe(n, false)
		b.onFreshHost("near", func(t target) {
			first[i] = append(first[i], b.run(t, "apply", recipe, n, n))
			again[i] = append(again[i], b.run(t, "apply", recipe, n, 0))
		})
	})
	b.recordGrowth("1,000 files, first apply", first)
	b.recordGrowth("1,000 files, converged", again)
}

func (b *bench) moreCommands() {
	var r growthRow
	b.inTurns(b.slowRuns(), 200, func(i, n int) {
		recipe := b.filesRecipe(n, true)
		b.onFreshHost("near", func(t target) { r[i] = append(r[i], b.run(t, "apply", recipe, n, n)) })
	})
	b.recordGrowth("100 changing commands between 100 files", r)
}

// moreHosts measures the two stages that see a whole fleet at once. Only one
// host exists: what the host stage wrote about it is repeated for each name.
func (b *bench) moreHosts() {
	j := b.standardJob(1)
	t := b.convergedHost("near", j)
	defer t.close()
	resolved, observed := filepath.Join(b.dir, "resolved.ndjson"), filepath.Join(b.dir, "observed.ndjson")
	b.stage(os.DevNull, resolved, "sinter-resolve", j.recipe(), "--sudo", "--inventory", b.inventory([]string{t.settings()}))
	b.stage(resolved, observed, "sinter-observe")
	lines := readLines(observed)
	run := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"record":"run"`) })
	execution := strings.Join(lines[run+1:len(lines)-1], "")

	var resolve, render growthRow
	b.inTurns(b.runs, 100, func(i, n int) {
		var settings []string
		for host := range n {
			settings = append(settings, fmt.Sprintf("address: %s.invalid", hostName(host)))
		}
		inventory := b.inventory(settings)
		resolve[i] = append(resolve[i], b.stage(os.DevNull, resolved, "sinter-resolve", j.recipe(), "--sudo", "--inventory", inventory))
		fleet := readLines(resolved)
		fleet[len(fleet)-1] = lines[run]
		for host := range n {
			fleet = append(fleet, strings.ReplaceAll(execution, hostName(0), hostName(host)))
		}
		write(b.dir, filepath.Base(observed), strings.Join(append(fleet, lines[len(lines)-1]), ""))
		render[i] = append(render[i], b.stage(observed, os.DevNull, "sinter-render"))
	})
	b.recordGrowth("100 hosts, resolve", resolve)
	b.recordGrowth("100 hosts, render", render)
}

// stage times one stage from a file to a file.
func (b *bench) stage(from, to, name string, args ...string) sample {
	in, out := must(os.Open(from)), must(os.Create(to))
	defer in.Close()
	defer out.Close()
	cmd := exec.Command(filepath.Join(b.bin, name), args...)
	cmd.Stdin, cmd.Stdout = in, out
	return b.timed(cmd)
}

func readLines(path string) []string {
	return slices.Collect(strings.Lines(string(must(os.ReadFile(path)))))
}
