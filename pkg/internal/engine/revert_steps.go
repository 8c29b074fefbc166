package engine

import (
	"fmt"
	"path"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// undoEdit puts a path back, and says what it did. That is nothing if the edit never landed.
func (r *reverter) undoEdit(k kept, coming, all []kept) (did string, err error) {
	const lookAhead = 256
	ahead := func(q *host.Query) {
		for _, next := range coming[:min(len(coming), lookAhead)] {
			if next.Edit != nil && !next.Edit.Adjusts {
				q.Digest(string(next.Edit.Path))
				q.Digest(r.saved(next))
			}
		}
	}
	var back *change.Edit
	var inputs []input
	err = r.observing(ahead, func() (err error) {
		if back, err = r.inverse(k); err == nil && back != nil {
			inputs, err = r.inputsOf("", []change.Step{back})
		}
		return err
	})
	if err != nil {
		return "", change.Untouched(fmt.Errorf("cannot revert %s: %w", k.Edit.Path, err))
	}
	if back == nil {
		return "", nil
	}
	// The restarts that will follow are owed from now, as in an apply.
	var ledger change.Ledger
	for _, other := range all {
		if other.signals() && slices.Contains(other.Job.Causes, label(k.Subject)) {
			ledger.Debts = append(ledger.Debts, unitDebt(other.Job.Unit, other.Job.Verb))
		}
	}
	landed, flushed := r.changer.Send(back, ledger), r.changer.Finish()
	back.Predict(r.state)
	r.state.Settle()
	var still *change.Edit
	verifyErr := r.observing(nothingMore, func() (err error) { still, err = r.inverse(k); return err })
	if err := landed(); err != nil {
		return "", err
	}
	r.restored[label(k.Subject)] = true
	if inputs != nil {
		r.reloader.pending = append(r.reloader.pending, party{label(k.Subject), k.Subject.Sensitive})
	}
	if did = "restored " + back.Old.Path; !back.New.Exists() {
		did = "removed " + back.Old.Path
	}
	if err := flushed(); err != nil {
		return did, err
	}
	if verifyErr == nil && still != nil {
		verifyErr = fmt.Errorf("%s did not stay as it was restored (look for whatever else changes it)", back.Old.Path)
	}
	return did, verifyErr
}

func (r *reverter) saved(k kept) string {
	return path.Join(r.state.Self.StateDir(), k.name+change.SavedSuffix)
}

// inverse returns the edit that takes a path from how the apply left it to how it was, or nil if it is as it was.
func (r *reverter) inverse(k kept) (*change.Edit, error) {
	p, was, left := string(k.Edit.Path), k.Edit.Old, k.Edit.New
	locate := r.state.LocateFile
	if k.Edit.Adjusts {
		locate, was.Digest, left.Digest = r.state.Locate, "", ""
	}
	place, err := locate(p)
	if err != nil {
		return nil, err
	}
	back := &change.Edit{Old: place.Entry, Exposed: place.Exposed, New: host.Entry{Path: p, Type: was.Type, Metadata: was.Metadata, Target: string(was.Target)}}
	if was.Type == host.File && !k.Edit.Adjusts {
		saved, err := r.state.LocateFile(r.saved(k))
		if err != nil {
			return nil, err
		}
		if saved.Type != host.File {
			return nil, fmt.Errorf("its former content is no longer in %s", r.saved(k))
		}
		back.Saved, was.Digest = saved.Path, saved.Digest
	}
	switch {
	case was.describes(place.Entry):
		return nil, nil
	case place.Path != p, len(place.Missing) > 0, !left.describes(place.Entry):
		return nil, errChangedSince
	case place.Type == host.Directory && !k.Edit.Adjusts:
		if children, err := r.state.Children(p); err != nil {
			return nil, err
		} else if len(children) > 0 {
			return nil, fmt.Errorf("it holds %s: %w", children[0].Name(), errChangedSince)
		}
	case was.Type != host.Absent && was.Type != host.File && was.Type != host.Directory && was.Type != host.Link:
		return nil, fmt.Errorf("it was a %s, which Sinter cannot make: %w", was.Type, errChangedSince)
	}
	return back, nil
}

func (u undoEntry) describes(e host.Entry) bool {
	return u.Type == e.Type && (!e.Exists() || u.Metadata == e.Metadata && string(u.Target) == e.Target && (u.Digest == "" || u.Digest == e.Digest))
}

// signals reports whether the step made a running service read its files again.
func (k kept) signals() bool {
	return k.Job != nil && k.Job.WasRunning && (k.Job.Verb == systemd.Restart || k.Job.Verb == systemd.Reload)
}

// undoJob takes back a change to a unit, and says what it did. That is nothing if the unit is as it was.
func (r *reverter) undoJob(k kept) (did string, err error) {
	observe := func(f func() error) error { return r.observing(nothingMore, f) }
	phase := phaseResource
	if k.signals() {
		phase = phaseHandler
	}
	unit, err := r.reloader.before(k.Job.Unit, phase, party{label(k.Subject), k.Subject.Sensitive}, observe)
	if err != nil {
		return "", err
	}
	if verb := r.opposite(k, unit); verb != "" {
		_, err = systemd.Job{Verb: verb, Unit: k.Job.Unit, Sensitive: k.Subject.Sensitive}.Perform(r.changer)
		if r.state.Forget(); err != nil {
			return "", err
		}
		did = verb + " " + k.Job.Unit
	}
	// A unit that is left stopped owes nothing either.
	if k.signals() && (did != "" || !isRunning(unit)) {
		err = r.changer.Pay(unitDebt(k.Job.Unit, k.Job.Verb))
	}
	return did, err
}

// opposite returns the verb that takes a job back, or "" if there is no call for one.
func (r *reverter) opposite(k kept, unit host.Unit) string {
	switch verb := k.Job.Verb; {
	case k.signals():
		owed := slices.Contains(r.observer.Owed, unitDebt(k.Job.Unit, verb))
		switch {
		case !r.wasRunning[k.Job.Unit]:
		case !owed && !slices.ContainsFunc(k.Job.Causes, func(cause string) bool { return r.restored[cause] }):
		case isRunning(unit):
			return verb
		case r.immediate || unit.ActiveState == "failed":
			return systemd.Restart
		}
	case (verb == systemd.Start || verb == systemd.Restart) && isRunning(unit):
		return systemd.Stop
	case verb == systemd.Stop && r.wasRunning[k.Job.Unit] && !isRunning(unit):
		return systemd.Start
	case verb == systemd.Enable && unit.UnitFileState == "enabled":
		return systemd.Disable
	case verb == systemd.Disable && unit.UnitFileState == "disabled":
		return systemd.Enable
	}
	return ""
}
