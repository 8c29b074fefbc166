package mount

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// remount is the step that takes a mount point from one file system to another. Nil is none.
// It holds both sides, so it is its own Undo.
type remount struct {
	Path string `json:"path"`
	Old  *entry `json:"old"`
	New  *entry `json:"new"`
	// InPlace says that only the options change.
	InPlace bool `json:"in_place,omitempty"`
	// OldUnknown says that Old was a bind mount that fstab did not list, so it cannot be mounted again.
	OldUnknown bool `json:"old_unknown,omitempty"`
}

// Predict has nothing to say: a plan leaves open what is below the mount point.
func (r *remount) Predict(*host.State) {}

func (r *remount) Perform(t change.Target) (_ change.Report, err error) {
	switch {
	case r.InPlace:
		err = run(t, "mount", "-o", r.remountOptions(), "--", r.New.Device, r.Path)
	case r.Old == nil:
		err = r.mount(t, r.New)
	default:
		if err = run(t, "umount", "--", r.Path); err != nil || r.New == nil {
			break
		}
		// The failure is not wrapped, because the mount point has been touched by now.
		if err = r.mount(t, r.New); change.IsUntouched(err) && r.OldUnknown {
			err = fmt.Errorf("%v\nthe bind mount that was there is gone", err)
		} else if change.IsUntouched(err) {
			err = errors.New(errors.Join(err, r.mount(t, r.Old)).Error())
		}
	}
	if err != nil {
		err = fmt.Errorf("cannot change the mount at %s, so fstab is as it was: %w", r.Path, err)
	}
	return change.Report{}, err
}

// remountOptions spells out the defaults, since a remount keeps each flag that it does not name.
func (r *remount) remountOptions() string {
	options := slices.Concat([]string{"remount", r.New.Options}, flagsOf(r.New.Options))
	if r.Old.has("noatime") && !r.New.has("noatime") && !r.New.has("strictatime") {
		options = append(options, "relatime")
	}
	return strings.Join(options, ",")
}

func (r *remount) mount(t change.Target, e *entry) error {
	// With nofail, mount would call a missing device a success.
	options := slices.DeleteFunc(strings.Split(e.Options, ","), func(option string) bool { return option == "nofail" })
	return run(t, "mount", "-t", e.FSType, "-o", cmp.Or(strings.Join(options, ","), "defaults"), "--", e.Device, r.Path)
}

func run(t change.Target, argv ...string) error {
	out, err := t.Run(change.Command{Argv: argv, Dir: "/", Timeout: 5 * time.Minute})
	if err == nil && out.Code != 0 {
		err = change.Untouched(out.Failure(argv[0]))
	}
	return err
}

func (r *remount) Undo(*host.State) change.Undo { return r }

func (r *remount) Traits() change.UndoTraits {
	return change.UndoTraits{Name: "mount", Thing: thing(r.Path)}
}

func (r *remount) Observe(q *host.Query, _ change.Revert) { table.Ask(q, "") }

// shows reports whether the mount point has one side of the step.
func (r *remount) shows(s *host.State, now *live, side *entry) (bool, error) {
	switch {
	case now == nil || side == nil:
		return now == nil && side == nil, nil
	case r.InPlace && side == r.Old:
		// The kernel spelt these options, so each can be compared.
		missing := func(option string) bool { return option != "bind" && !now.has(option) }
		return slices.Equal(flagsOf(now.Options), flagsOf(side.Options)) && !slices.ContainsFunc(strings.Split(side.Options, ","), missing), nil
	}
	same, err := now.isOf(s, *side)
	return (same || r.InPlace) && now.hasOptions(side.Options), err
}

func (r *remount) Reverse(s *host.State, how change.Revert) (change.Reversal, error) {
	if r.OldUnknown {
		return change.Reversal{}, change.Irreversible("the removal of a bind mount that fstab did not list")
	}
	now, err := mountedAt(s, r.Path)
	if err != nil {
		return change.Reversal{}, err
	}
	asBefore, beforeErr := r.shows(s, now, r.Old)
	asLeft, leftErr := r.shows(s, now, r.New)
	switch err := cmp.Or(beforeErr, leftErr); {
	case err != nil || asBefore:
		return change.Reversal{}, err
	case !asLeft && !how.Force:
		return change.Reversal{}, fmt.Errorf("cannot revert the mount at %s: %w (revert --force restores it)", r.Path, change.ErrChangedSince)
	}
	back, did := &remount{Path: r.Path, New: r.Old, InPlace: r.InPlace && now != nil}, "mounted "+r.Path+" as it was"
	if now != nil {
		back.Old, back.OldUnknown = &now.entry, now.partial
	}
	if r.Old == nil {
		did = "unmounted " + r.Path
	} else if r.Old.FSType == "tmpfs" && !back.InPlace {
		did = "mounted an empty tmpfs at " + r.Path + ": what the former one held is gone"
	}
	return change.Reversal{Steps: []change.Step{back}, Did: did}, nil
}
