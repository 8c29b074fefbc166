package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
)

// trial is a series of power cuts. Its counts show that they tested something.
type trial struct {
	*machine
	// found is what was last seen on the data disks.
	found map[string]string

	mixed, staged, owed, paths, reported int
}

func checkPowerCuts(m *machine, cuts int, seed uint64) error {
	t := trial{machine: m}
	if err := t.converge(newJob(0)); err != nil {
		return err
	}
	times, err := m.timeApply(newJob(1))
	if err != nil {
		return err
	}
	if err := t.survey(""); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range cuts {
		// Each cut has a stretch of its own, so that together they cover the apply.
		share := (float64(i) + random.Float64()) / float64(cuts)
		if err := t.cut(newJob(i+2), times.at(share)); err != nil {
			return fmt.Errorf("cut %d, %.0f%% into the apply: %w", i+1, 100*share, err)
		}
	}
	if err := t.converge(newJob(cuts + 2)); err != nil {
		return err
	}
	fmt.Printf("Power cuts: %d, all inside the apply, of which %d left old and new paths side by side, %d left something staged, and %d left a restart owed.\n",
		cuts, t.mixed, t.staged, t.owed)
	fmt.Printf("All %d paths were wholly old or wholly new, the %d that had been reported as changed were new, and each owed restart ran.\n", t.paths, t.reported)
	if 2*t.mixed < cuts || cuts > 1 && t.reported == 0 {
		return errors.New("too few cuts fell among the changes to show anything")
	}
	return nil
}

// cut cuts the power at a moment of an apply, and checks what that leaves.
func (t *trial) cut(j *job, when moment) error {
	report, err := t.cutAt(j, when)
	if err != nil {
		return err
	}
	if err := t.resume(); err != nil {
		return err
	}
	before := t.found
	if err := t.survey(mountDisks); err != nil {
		return err
	}
	var old, renewed bool
	for path, wanted := range j.entries {
		reported := report.changed[j.owner[path]]
		switch entry := t.found[path]; {
		case entry == wanted:
			renewed = renewed || entry != before[path]
		case entry != before[path]:
			return fmt.Errorf("%s is neither old nor new: %q\n%s", path, entry, &report.stream)
		case reported:
			return fmt.Errorf("%s was reported as changed, and is old\n%s", path, &report.stream)
		default:
			old = true
		}
		t.paths++
		t.reported += count(reported)
	}
	t.mixed += count(old && renewed)
	t.staged += count(t.stagedPath() != "")

	// If the configuration is new and not loaded, only a debt can make this apply restart the service.
	// It also leaves no debt that could hide a lost one at the next cut.
	t.owed += count(t.found[appConfig] == j.entries[appConfig] && t.found[appLoaded] != t.found[appConfig])
	if err := t.apply(j.configOnly()); err != nil {
		return err
	}
	return t.check(j.configOnly())
}

// converge applies a job to its end, which must also clear away what the cuts left staged.
func (t *trial) converge(j *job) error {
	if err := t.apply(j); err != nil {
		return err
	}
	if err := t.check(j); err != nil {
		return err
	}
	if path := t.stagedPath(); path != "" {
		return fmt.Errorf("after a whole apply, %s is left", path)
	}
	return nil
}

// check compares the guest with a job that has been applied.
func (t *trial) check(j *job) error {
	if err := t.survey(""); err != nil {
		return err
	}
	for path, wanted := range j.entries {
		if t.found[path] != wanted {
			return fmt.Errorf("after a whole apply, %s is %q", path, t.found[path])
		}
	}
	if t.found[appLoaded] != t.found[appConfig] {
		return errors.New("after a whole apply, the service has not been restarted")
	}
	return nil
}

func (t *trial) apply(j *job) error {
	if err := j.write(t.machine); err != nil {
		return err
	}
	return t.succeed("apply", "job.yaml", "--sudo")
}

// survey runs a script, and then describes the entries on the data disks by the guest's own tools.
func (t *trial) survey(script string) error {
	out, err := t.run(script + `
		find /srv/ext4 /srv/xfs -printf '%p %y %m %l\n'; echo; find /srv/ext4 /srv/xfs -type f -exec sha256sum {} +`)
	listing, digests, _ := strings.Cut(out, "\n\n")
	t.found = map[string]string{}
	for line := range strings.SplitSeq(listing, "\n") {
		path, entry, _ := strings.Cut(line, " ")
		t.found[path] = entry
	}
	for line := range strings.Lines(digests) {
		digest, path, _ := strings.Cut(strings.TrimSpace(line), "  ")
		t.found[path] += digest
	}
	return err
}

func (t *trial) stagedPath() string {
	for path := range t.found {
		if strings.Contains(path, "/.sinter-") {
			return path
		}
	}
	return ""
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
