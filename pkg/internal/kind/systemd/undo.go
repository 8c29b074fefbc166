package systemd

import (
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// JobUndo is the [change.Undo] of a [Job].
type JobUndo struct {
	Verb       string `json:"verb"`
	Unit       string `json:"unit"`
	WasRunning bool   `json:"was_running"`
	Sensitive  bool   `json:"sensitive,omitempty"`
}

// Undo implements [change.Action].
func (j Job) Undo(s *host.State) change.Undo {
	unit, _ := Units.Get(s, j.Unit) // it was observed to decide on the job
	return &JobUndo{Verb: j.Verb, Unit: j.Unit, WasRunning: unit.Running(), Sensitive: j.Sensitive}
}

// Debt is the name under which a restart or a reload of a unit is owed.
func Debt(unit, verb string) string { return change.DebtName("unit", unit, verb) }

// signalled reports whether the job made a running unit read its files again.
func (u *JobUndo) signalled() bool { return u.WasRunning && (u.Verb == Restart || u.Verb == Reload) }

// Traits implements [change.Undo].
func (u *JobUndo) Traits() change.UndoTraits {
	traits := change.UndoTraits{Name: "job", Thing: Thing(u.Unit), Late: u.signalled() || u.Verb == Stop || u.Verb == Reenable}
	if u.signalled() {
		traits.Debt = Debt(u.Unit, u.Verb)
	}
	return traits
}

// Observe implements [change.Undo]. Any step before it may change the unit, so there is nothing to ask early.
func (u *JobUndo) Observe(*host.Query, change.Revert) {}

// Reverse implements [change.Undo].
func (u *JobUndo) Reverse(s *host.State, r change.Revert) (change.Reversal, error) {
	unit, err := Units.Get(s, u.Unit)
	if err != nil {
		return change.Reversal{}, err
	}
	var boot Boot
	if u.Verb == Enable || u.Verb == Disable || u.Verb == Reenable {
		if boot, err = BootOf(s, u.Unit); err != nil {
			return change.Reversal{}, err
		}
	}
	verb := u.opposite(unit, boot, r)
	// A unit that is left stopped owes nothing either.
	reversal := change.Reversal{SelfVerifying: true, Pays: verb != "" || !unit.Running()}
	if verb != "" {
		reversal.Steps, reversal.Did = []change.Step{Job{Verb: verb, Unit: u.Unit, Sensitive: u.Sensitive}}, verb+" "+u.Unit
	}
	return reversal, nil
}

// opposite returns the verb that takes the job back, or "" if there is no call for one.
func (u *JobUndo) opposite(unit Unit, boot Boot, r change.Revert) string {
	first, _ := r.First.(*JobUndo)
	ranBefore := first != nil && first.WasRunning
	switch {
	case u.signalled():
		switch {
		case !ranBefore, !r.Owed:
		case unit.Running():
			return u.Verb
		case r.Immediate || unit.ActiveState == "failed":
			return Restart
		}
	case (u.Verb == Start || u.Verb == Restart) && unit.Running():
		return Stop
	case u.Verb == Stop && ranBefore && !unit.Running():
		return Start
	case u.Verb == Enable && boot.Starts:
		return Disable
	case u.Verb == Disable && !boot.Starts && boot.Fixed == "" && unit.LoadState != "masked":
		return Enable
	case u.Verb == Reenable && boot.Unlinked != nil:
		return Reenable
	case u.Verb == Mask && unit.LoadState == "masked":
		return Unmask
	case u.Verb == Unmask && unit.LoadState != "masked":
		return Mask
	}
	return ""
}
