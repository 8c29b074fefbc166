package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// tally counts what the cuts met, to show that they tested something.
type tally struct{ interrupted, mixed, owed, staged, paths, reported int }

func checkPowerCuts(m *machine, cuts int, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 0))
	if _, err := converge(m, newJob(0)); err != nil {
		return err
	}
	length, err := converge(m, newJob(1))
	if err != nil {
		return err
	}
	start := time.Now()
	if _, err := m.run("true"); err != nil {
		return err
	}
	login := time.Since(start)
	var t tally
	for i := range cuts {
		moment := login + time.Duration(random.Float64()*float64(length-login))
		if err := cutOnce(m, newJob(i+1), newJob(i+2), moment, &t); err != nil {
			return fmt.Errorf("cut %d, %v into an apply of about %v: %w", i+1, moment.Round(time.Millisecond), length.Round(time.Millisecond), err)
		}
	}
	fmt.Printf("Power cuts: %d, of which %d interrupted the apply, %d left old and new paths side by side, %d left something staged, and %d left a restart owed.\n",
		cuts, t.interrupted, t.mixed, t.staged, t.owed)
	fmt.Printf("All %d paths were wholly old or wholly new, and the %d that had been reported as changed were new. Each next apply converged.\n", t.paths, t.reported)
	if 2*t.mixed < cuts {
		return errors.New("too few cuts fell among the changes to show anything (run again on a quiet machine)")
	}
	return nil
}

func cutOnce(m *machine, before, after *job, moment time.Duration, t *tally) error {
	report, err := apply(m, after, func() {
		time.Sleep(moment)
		m.cutPower()
	})
	if errors.As(err, new(*exec.ExitError)) {
		t.interrupted++
	} else if err != nil {
		return err
	}
	if err := m.resume(); err != nil {
		return err
	}
	found, err := survey(m)
	if err != nil {
		return err
	}
	renewed := 0
	for path, wanted := range after.entries {
		reported := regexp.MustCompile(`(?m)^CHANGED +` + after.owner[path] + ` `).MatchString(report)
		switch {
		case found[path] == wanted:
			renewed++
		case found[path] != before.entries[path]:
			return fmt.Errorf("%s is neither old nor new: %q\n%s", path, found[path], report)
		case reported:
			return fmt.Errorf("%s was reported as changed, and is old\n%s", path, report)
		}
		t.paths++
		t.reported += count(reported)
	}
	t.mixed += count(0 < renewed && renewed < len(after.entries))
	t.staged += count(stagedIn(found) != "")
	// Only a debt can now make the next apply restart the service, which converge insists on.
	t.owed += count(found[appConfig] == after.entries[appConfig] && found[appLoaded] != found[appConfig])
	_, err = converge(m, after)
	return err
}

// converge applies a job to its end, checks the guest, and returns how long the apply took.
func converge(m *machine, j *job) (time.Duration, error) {
	var start time.Time
	report, err := apply(m, j, func() { start = time.Now() })
	if err != nil {
		return 0, err
	}
	length := time.Since(start)
	found, err := survey(m)
	if err != nil {
		return 0, err
	}
	for path, wanted := range j.entries {
		if found[path] != wanted {
			return 0, fmt.Errorf("after a whole apply, %s is %q\n%s", path, found[path], report)
		}
	}
	if found[appLoaded] != found[appConfig] {
		return 0, fmt.Errorf("after a whole apply, the service has not been restarted\n%s", report)
	}
	if path := stagedIn(found); path != "" {
		return 0, fmt.Errorf("after a whole apply, %s is left", path)
	}
	return length, nil
}

// apply applies a job, calls started once Sinter runs, and returns its report.
func apply(m *machine, j *job, started func()) (string, error) {
	if err := j.write(m); err != nil {
		return "", err
	}
	cmd := m.sinter("apply", "job.yaml", "--sudo")
	var report strings.Builder
	cmd.Stdout, cmd.Stderr = &report, &report
	if err := cmd.Start(); err != nil {
		return "", err
	}
	started()
	if err := cmd.Wait(); err != nil {
		return report.String(), fmt.Errorf("sinter apply: %w\n%s", err, &report)
	}
	return report.String(), nil
}

func stagedIn(entries map[string]string) string {
	for path := range entries {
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
