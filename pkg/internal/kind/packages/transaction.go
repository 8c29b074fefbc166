package packages

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// transaction installs or removes one package.
type transaction struct {
	standing
	remove, refresh, root bool
	env                   []string
}

func (t transaction) doing() string {
	if t.remove {
		return "remove " + t.wanted.String()
	}
	return "install " + t.wanted.String()
}

func (t transaction) Predict(h *host.State) {
	records := slices.Clone(t.others)
	if !t.remove {
		records = append(records, Package{Name: t.name, Arch: t.arch, Version: t.version, Status: Installed})
	}
	predictRecords(h, t.name, records)
}

func (transaction) Undo(*host.State) change.Undo { return nil }

func (t transaction) Perform(c change.Target) (change.Report, error) {
	report, err := t.perform(runner{c, t.manager, t.env})
	if err != nil {
		err = fmt.Errorf("cannot %s: %w", t.doing(), err)
	}
	return report, err
}

func (t transaction) perform(r runner) (change.Report, error) {
	report := change.Report{BringsUnits: true}
	if !t.root {
		return report, change.Untouched(errors.New("only root can (use --sudo)"))
	}
	if r.sourcesEdited() || t.refresh && !r.target.Log.Marked(refreshTried) || !t.remove && t.manager.reconfigured(r) {
		if err := r.refresh(); err != nil {
			return report, change.Untouched(err)
		}
	}
	before, err := r.inventory()
	if err != nil {
		return report, change.Untouched(err)
	}
	outdated, err := t.attempt(r)
	if outdated && !r.target.Log.Marked(refreshTried) {
		// One broken source fails a refresh, while the others may well have the package.
		refreshErr := r.refresh()
		if _, err = t.attempt(r); err != nil && refreshErr != nil {
			err = fmt.Errorf("%w\n%v", err, refreshErr)
		}
	}
	if change.IsUntouched(err) || change.IsIndeterminate(err) {
		return report, err
	}
	after, listErr := r.inventory()
	if listErr != nil {
		return report, errors.Join(err, listErr)
	}
	if note := t.casualties(before, after); note != "" && err != nil {
		err = fmt.Errorf("%w\n%s", err, note)
	} else if note != "" {
		report.Notes = []string{note}
	}
	return report, err
}

// attempt also reports whether fresher package lists might cure its failure.
func (t transaction) attempt(r runner) (outdated bool, err error) {
	argv := t.manager.remove(t.wanted)
	if !t.remove {
		word, err := t.manager.find(r, t.wanted)
		if err != nil {
			_, outdated = errors.AsType[unavailable](err)
			return outdated, change.Untouched(err)
		}
		argv = t.manager.install(word, t.wanted)
	}
	out, err := r.run(argv)
	if err != nil || out.Code == 0 {
		return false, err
	}
	return t.manager.outdated(out), out.Failure(argv[0])
}

// casualties names the other packages that the manager removed.
func (t transaction) casualties(before, after map[string]bool) string {
	var gone []string
	for name := range before {
		if bare, _, _ := strings.Cut(name, ":"); !after[name] && bare != t.name {
			gone = append(gone, name)
		}
	}
	if gone == nil {
		return ""
	}
	return "this also removed " + list(gone)
}
