package packages

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Chores implements [kind.Housekeeper].
func (r resource) Chores(h *host.State) (chores []change.Action, err error) {
	db, err := databaseOf(h)
	if err != nil || r.State == absent {
		return nil, err
	}
	a := accessTo(h, r.env)
	due, strict, err := r.refreshDue(h)
	if due && (a.root || strict) {
		chores = append(chores, refreshing{access: a, strict: strict})
	}
	automatic, markErr := r.automatic(h, db, a)
	if automatic != nil {
		chores = append(chores, marking{access: a, packages: automatic})
	}
	return chores, cmp.Or(err, markErr)
}

// dependencies asks dnf, which keeps it in a database of its own, what was installed only because something needed it.
// Its only key is "".
var dependencies = &host.Probe[[]Package]{
	Script:  databaseScript,
	Request: func(*host.State, []string) shell.Request { return shell.Request{Function: "dnf_reasons"} },
	Parse: func(_ *host.State, r shell.Reply, _ []string, answer func(string, []Package, error)) {
		answer("", parseReasons(r.Text("answer")), nil)
	},
}

// parseReasons reads dnf 4's dependency and weak-dependency, and dnf 5's Dependency and Weak Dependency.
func parseReasons(text string) (automatic []Package) {
	for _, words := range rows(text, 3) {
		if strings.HasSuffix(strings.ToLower(words[2]), "dependency") {
			automatic = append(automatic, Package{Name: words[0], Arch: words[1]})
		}
	}
	return automatic
}

// automatic returns the declared packages that an autoremove could take.
func (r resource) automatic(h *host.State, db installed, a access) (found []wanted, err error) {
	for _, n := range r.names() {
		st := standingOf(db, a.manager, string(n))
		if !a.root || len(st.onDisk) == 0 {
			continue
		}
		if db.manager == "dnf" {
			if db.automatic, err = dependencies.Get(h, ""); err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(db.automatic, func(p Package) bool { return p.Name == st.name && a.manager.isArch(p.Arch, st.arch) }) {
			found = append(found, st.wanted)
		}
	}
	return found, nil
}

// chore has the methods that all chores share.
type chore struct{}

func (chore) Predict(*host.State)          {}
func (chore) Undo(*host.State) change.Undo { return change.Harmless }

// refreshing brings the package lists up to date, once in a login unless their sources change.
type refreshing struct {
	chore
	access
	strict bool
}

func (c refreshing) Perform(target change.Target) (change.Report, error) {
	r := runner{c.access, target}
	if !r.root {
		return change.Report{}, fmt.Errorf("cannot refresh the package lists: %w", errNotRoot)
	}
	times, err := r.listTimes()
	if err != nil {
		return change.Report{}, err
	}
	if target.Log.Marked(refreshed) && (!c.strict || target.Log.Marked(refreshedAll)) && !r.sourcesEdited() && !times.reconfigured {
		return change.Report{Unchanged: true}, nil
	}
	return change.Report{}, r.refresh(c.strict)
}

// marking tells the manager that some packages are wanted for their own sake.
type marking struct {
	chore
	access
	packages []wanted
}

// Perform does not fail a resource that is as declared, unless the host is lost.
func (c marking) Perform(target change.Target) (change.Report, error) {
	note := "marked " + describe(c.packages) + " as manually installed, so that no autoremove takes it"
	if err := (runner{c.access, target}).do(c.manager.markManual(c.packages)); errors.Is(err, shell.ErrLost) {
		return change.Report{}, err
	} else if err != nil {
		note = fmt.Sprintf("cannot mark %s as manually installed, so an autoremove may take it: %v", describe(c.packages), err)
	}
	return change.Report{Notes: []string{note}}, nil
}
