// Command guest tests what the lab's hosts cannot show, since they share this
// machine's kernel: SELinux labels, and what a power cut leaves on a disk. It
// runs Sinter against an emulated machine. See docs/systems.md.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("guest: ")
	bin := flag.String("bin", "bin", "the `folder` of the binaries")
	cuts := flag.Int("cuts", 20, "how often to cut the power")
	seed := flag.Uint64("seed", 1, "chooses the moments of the cuts")
	noFlush := flag.Bool("no-flush", false, "make the guest's sync do nothing, to see that the test then fails")
	flag.Parse()
	if err := run(*bin, *cuts, *seed, *noFlush); err != nil {
		log.Fatal(err)
	}
}

func run(bin string, cuts int, seed uint64, noFlush bool) error {
	sinter, err := filepath.Abs(filepath.Join(bin, "sinter"))
	if err != nil {
		return err
	}
	// /tmp may be in memory, and the disks are large.
	dir, err := os.MkdirTemp("/var/tmp", "sinter-guest-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	m, err := newMachine(dir, sinter)
	if err != nil {
		return err
	}
	defer m.cutPower()
	if err := m.prepare(noFlush); err != nil {
		return err
	}
	if err := checkLabels(m); err != nil {
		return err
	}
	return checkPowerCuts(m, cuts, seed)
}
