package packages

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// holding keeps some packages from upgrades, or releases them.
type holding struct {
	access
	packages []wanted
	hold     bool
}

func (s holding) Predict(h *host.State) {
	predictRecords(h, func(records map[string][]Package) {
		for _, w := range s.packages {
			records[w.name] = slices.Clone(records[w.name])
			for i, p := range records[w.name] {
				if s.manager.isArch(p.Arch, w.arch) {
					records[w.name][i].Held = s.hold
				}
			}
		}
	})
}

func (s holding) Undo(*host.State) change.Undo {
	return &holdUndo{Packages: declaredNames(s.packages), WasHeld: !s.hold}
}

func (s holding) Perform(target change.Target) (change.Report, error) {
	return change.Report{}, runner{s.access, target}.setHold(s.packages, s.hold)
}

func (r runner) setHold(packages []wanted, hold bool) error {
	if len(packages) == 0 {
		return nil
	}
	verb, err := "release", change.Untouched(errNotRoot)
	if hold {
		verb = "hold"
	}
	if r.root {
		err = r.do(r.manager.hold(packages, hold))
	}
	if err != nil {
		return fmt.Errorf("cannot %s %s: %w%s", verb, describe(packages), err, r.manager.holdAdvice())
	}
	return nil
}

// holdUndo is the [change.Undo] of a [holding].
type holdUndo struct {
	Packages []string `json:"packages"`
	WasHeld  bool     `json:"was_held"`
}

func (u *holdUndo) Traits() change.UndoTraits {
	return change.UndoTraits{Name: "package_hold", Thing: host.Thing{Class: "package", Name: strings.Join(u.Packages, ", ")}}
}

func (u *holdUndo) Observe(q *host.Query, _ change.Revert) { database.Ask(q, "") }

func (u *holdUndo) Reverse(h *host.State, _ change.Revert) (change.Reversal, error) {
	db, err := databaseOf(h)
	if err != nil {
		return change.Reversal{}, err
	}
	back := holding{access: accessTo(h, nil), hold: u.WasHeld}
	for _, declared := range u.Packages {
		if st := standingOf(db, back.manager, declared); st.held != u.WasHeld && len(st.onDisk) > 0 {
			back.packages = append(back.packages, st.wanted)
		}
	}
	if back.packages == nil {
		return change.Reversal{}, nil
	}
	did := "released "
	if u.WasHeld {
		did = "held "
	}
	return change.Reversal{Steps: []change.Step{back}, Did: did + describe(back.packages)}, nil
}
