// Command bench measures Sinter on lab hosts, against one SSH login and against
// Ansible with Mitogen, and prints the tables of docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/sinter/sinter/e2e/lab"
)

// bench is one invocation's settings and scratch folder.
type bench struct {
	bin, dir    string
	links       []string
	runs        int
	ansibleRuns int

	speed, growth, scaleRows, tree []string // the rows of the tables so far
}

var rows = []struct {
	name string
	run  func(*bench)
}{
	{"converged", (*bench).converged},
	{"first", (*bench).first},
	{"drift", (*bench).drift},
	{"everytype", (*bench).everyType},
	{"files", (*bench).thousandFiles},
	{"converged10", (*bench).converged10},
	{"first10", (*bench).first10},
	{"fleet", (*bench).fleet},
	{"large", (*bench).large},
	{"trees", (*bench).trees},
	{"tree100k", (*bench).largeTree},
	{"resources", (*bench).moreResources},
	{"alternating", (*bench).moreCommands},
	{"merges", (*bench).moreMerges},
	{"purge", (*bench).morePurged},
	{"hosts", (*bench).moreHosts},
	{"capture", (*bench).capture},
	{"packages", (*bench).packages},
	{"uses", (*bench).moreUses},
	{"templates", (*bench).templates},
	{"inventory", (*bench).inventoryData},
	{"scale", (*bench).scale},
	{"shares", (*bench).shares},
	{"reports", (*bench).reports},
	{"unlike", (*bench).unlikeReports},
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	var names []string
	for _, row := range rows {
		names = append(names, row.name)
	}
	var b bench
	flag.StringVar(&b.bin, "bin", "bin", "the `folder` of the binaries")
	flag.StringVar(&b.dir, "keep", "", "write the jobs to this `folder` and leave them there")
	flag.IntVar(&b.runs, "runs", 9, "runs for each median; slow rows take a third of them")
	flag.IntVar(&b.ansibleRuns, "ansible", 3, "runs of Ansible for each median; 0 leaves it out")
	chosen := flag.String("rows", strings.Join(names, ","), "the rows to measure")
	links := flag.String("links", "near,far", "the links to measure over")
	flag.Parse()
	wanted := choose(*chosen, names)
	b.links = choose(*links, slices.Collect(maps.Keys(linkOf)))
	if b.runs < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}

	b.bin = must(filepath.Abs(b.bin))
	if b.dir == "" {
		// /tmp may be in memory, and one job holds a gigabyte.
		b.dir = must(os.MkdirTemp("/var/tmp", "sinter-bench-"))
		cleanUp = func() { os.RemoveAll(b.dir) }
	}
	defer cleanUp()
	b.dir = must(filepath.Abs(b.dir))
	check(os.MkdirAll(b.dir, 0o755))
	for _, row := range rows {
		if slices.Contains(wanted, row.name) {
			row.run(&b)
		}
	}
	fmt.Println(hardware())
	printTable("Case | Link | Sinter | Unit | Ratio | Target | Ansible | Trips | Forks | Memory", b.speed)
	printTable("Growth | Small | Ten times as much | Ratio | Target | Memory", b.growth)
	printTable("Scale | Sinter | Logins | Ratio | Target | Resolve | Host stage | Render", b.scaleRows)
	printTable(treeHeading, b.tree)
}

func choose(list string, valid []string) []string {
	words := strings.Split(list, ",")
	for _, word := range words {
		if !slices.Contains(valid, word) {
			log.Fatalf("cannot measure %q: choose from %s", word, strings.Join(valid, ", "))
		}
	}
	return words
}

func hardware() string {
	model := runtime.GOARCH
	for line := range strings.Lines(string(must(os.ReadFile("/proc/cpuinfo")))) {
		if name, value, _ := strings.Cut(line, ":"); strings.HasPrefix(name, "model name") {
			model = strings.TrimSpace(value)
		}
	}
	kernel := strings.TrimSpace(string(must(os.ReadFile("/proc/sys/kernel/osrelease"))))
	return fmt.Sprintf("%d cores (%s), Linux %s, %s, hosts with %s", runtime.NumCPU(), model, kernel, runtime.Version(), lab.DefaultSystem())
}

func printTable(heading string, rows []string) {
	if len(rows) > 0 {
		fmt.Printf("\n| %s |\n|%s\n%s\n", heading, strings.Repeat("---|", strings.Count(heading, "|")+1), strings.Join(rows, "\n"))
	}
}

// cleanUp removes the scratch folder. Lab hosts end with the process.
var cleanUp = func() {}

// check ends the benchmark on any error: no figure of a broken run is worth having.
func check(err error) {
	if err != nil {
		cleanUp()
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
