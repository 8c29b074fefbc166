package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const treeHeading = "Tree | Link | Sinter | rsync | Ratio | Target | rsync -a | Forks | Memory"

// The options of the peer, which gives the same guarantees, and of rsync as most people run it.
var rsyncOptions = [2][]string{{"-rlpc", "--delete", "--fsync"}, {"-a"}}

// treeJob is a folder of files, 50 to a directory, and the recipe that deploys it.
type treeJob struct {
	source, recipe string
	files, largest int
	random         *rand.ChaCha8
}

func (b *bench) treeJob(files, largest int) *treeJob {
	name := fmt.Sprint("tree", files)
	j := &treeJob{source: filepath.Join(b.dir, name), files: files, largest: largest, random: rand.NewChaCha8([32]byte{})}
	j.recipe = write(b.dir, name+".yaml", "version: 1\nresources:\n"+resource(0, "tree", "path: /srv/sinter, purge: true, source: "+name))
	j.rewrite(1)
	return j
}

// rewrite gives every so many files new content.
func (j *treeJob) rewrite(every int) {
	sizes := rand.New(j.random)
	for i := 0; i < j.files; i += every {
		content := make([]byte, 1+sizes.IntN(j.largest))
		j.random.Read(content)
		write(j.source, fmt.Sprintf("dir%04d/file%06d", i/50, i), string(content))
	}
}

// treeRow holds the runs of Sinter, and of rsync with each set of options.
type treeRow struct {
	sinter samples
	rsync  [2]samples
}

// deploy brings each tool's copy up to date. None pays for flushing what another has written.
func (b *bench) deploy(t target, j *treeJob, r *treeRow, changes int) {
	must(t.Run("sync -f /srv"))
	r.sinter = append(r.sinter, b.run(t, "apply", j.recipe, 1, changes))
	for i, options := range rsyncOptions {
		must(t.Run("sync -f /srv"))
		args := append(slices.Clone(options), "-e", "ssh -F "+t.sshConfig, "--rsync-path", "sudo -n rsync", j.source+"/", fmt.Sprint("target:/srv/rsync", i))
		r.rsync[i] = append(r.rsync[i], b.timed(exec.Command("rsync", args...)))
	}
}

func (b *bench) trees() {
	j := b.treeJob(10_000, 8000)
	for _, link := range b.links {
		b.onFreshHost(link, func(t target) {
			var first, converged, changed treeRow
			for range b.slowRuns() {
				must(t.Run("rm -rf /srv/sinter /srv/rsync?"))
				b.deploy(t, j, &first, 1)
			}
			for range b.runs {
				b.deploy(t, j, &converged, 0)
				j.rewrite(j.files / 100)
				b.deploy(t, j, &changed, 1)
			}
			must(t.Run("diff -r /srv/sinter /srv/rsync0"))
			b.recordTree("10,000 files, first apply", link, first, 0.5)
			b.recordTree("10,000 files, converged", link, converged, 2)
			b.recordTree("10,000 files, 100 changed", link, changed, 2)
		})
	}
}

// largeTree is about memory, so its files are small and it runs once.
func (b *bench) largeTree() {
	j := b.treeJob(100_000, 800)
	b.onFreshHost("near", func(t target) {
		journal := filepath.Join(b.dir, "tree.journal")
		defer os.Remove(journal)
		for _, run := range []struct {
			name    string
			changes int
			args    []string
		}{
			{"first plan", 1, []string{"plan"}},
			{"first apply, with a journal", 1, []string{"apply", "--journal", journal}},
			{"converged", 0, []string{"apply"}},
		} {
			s := b.sinter(1, run.changes, slices.Concat(run.args, []string{j.recipe}, t.link.Args())...)
			b.recordTree("100,000 files, "+run.name, "near", treeRow{sinter: samples{s}}, 0)
		}
		s := b.timed(exec.Command(filepath.Join(b.bin, "sinter"), "revert", "--journal", journal))
		must(t.Run("[ ! -e /srv/sinter ]"))
		b.recordTree("100,000 files, revert", "near", treeRow{sinter: samples{s}}, 0)
	})
}

func (b *bench) recordTree(name, link string, r treeRow, limit float64) {
	const memoryLimit = 128
	peers := strings.Repeat(" |", 3)
	if limit > 0 {
		ratio := r.sinter.over(r.rsync[0])
		peers = fmt.Sprintf("%s | %.2f | ≤ %g%s | %s", r.rsync[0].time(), ratio, limit, missed(ratio > limit), r.rsync[1].time())
	}
	line := fmt.Sprintf("| %s | %s | %s | %s | %s | %s |", name, link, r.sinter.time(), peers, counted(r.sinter.median().forks), r.sinter.memoryWithin(memoryLimit))
	log.Print(line)
	b.tree = append(b.tree, line)
}
