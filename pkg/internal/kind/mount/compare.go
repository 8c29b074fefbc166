package mount

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/file"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// standing is what fstab and the kernel have at the mount point. Either may be nil.
type standing struct {
	place   host.Place
	listed  *entry
	mounted *live
	// same says that what is mounted is the declared file system.
	same bool
}

func (s *spec) standing(h *host.State) (st standing, err error) {
	_, fstab, fstabErr := h.Content(fstabPath)
	if st.place, err = h.Locate(string(s.Path)); err != nil || fstabErr != nil {
		return st, cmp.Or(err, fstabErr)
	}
	st.listed = listedAt(fstab, string(s.Path))
	if st.mounted, err = mountedAt(h, st.place.Path); err == nil && st.mounted != nil && s.wantsMounted() {
		st.same, err = st.mounted.isOf(h, s.entry())
	}
	return st, err
}

func (s *spec) Compare(h *host.State) (kind.Comparison, error) {
	st, standingErr := s.standing(h)
	c, err := s.fstab().Compare(h)
	if err = cmp.Or(err, standingErr); err != nil {
		return c, err
	}
	if c.Contents != nil {
		c.Differences, c.Generates = nil, true
		line := new(s.entry())
		if s.State == absent {
			line = nil
		}
		c.Differ("fstab", st.listed.String(), line.String())
		if line.hasPassword() || st.listed.hasPassword() {
			c.Contents = nil // a diff would show it
		}
	}
	wanted := s.wantsMounted()
	switch {
	case wanted != (st.mounted != nil):
		c.Differ("mounted", strconv.FormatBool(!wanted), strconv.FormatBool(wanted))
	case wanted && !st.same:
		c.Differ("device", st.mounted.Device+" as "+st.mounted.FSType, string(s.Device)+" as "+string(s.FSType))
	case wanted && !st.mounted.awaitsAccess(s.entry()) && !st.mounted.hasOptions(s.entry().Options):
		c.Differ("options", withoutPassword(st.mounted.Options), withoutPassword(s.entry().Options))
	}
	if c.Differs("mounted") || c.Differs("device") {
		c.HasSideEffects, c.Obscures = true, string(s.Path)
	}
	return c, nil
}

// Steps changes the live mount first, so that one which fails leaves fstab as it was.
func (s *spec) Steps(h *host.State, c kind.Comparison) (steps []change.Step, err error) {
	st, err := s.standing(h)
	if err != nil {
		return nil, err
	}
	fstabSteps, err := s.fstab().Steps(h, c)
	if err != nil {
		return nil, err
	}
	step := &remount{Path: st.place.Path, InPlace: st.same}
	if s.wantsMounted() {
		step.New = new(s.entry())
	}
	step.Old, step.OldUnknown = st.former(step.New)
	// The kernel does not show every option, so a change to them in fstab is carried out too.
	optionsEdited := st.same && !st.mounted.awaitsAccess(*step.New) && st.listed != nil && st.listed.Options != step.New.Options
	switch {
	case !c.Differs("mounted") && !c.Differs("device") && !c.Differs("options") && !optionsEdited:
		return fstabSteps, nil
	case h.Self.UID != 0:
		return nil, host.Public(fmt.Errorf("cannot change the mount at %s: only root can (use --sudo)", s.Path))
	case st.place.Exposed || st.place.Type == host.Link:
		return nil, host.Public(fmt.Errorf("cannot change the mount at %s: it is a symlink, or another account could make it one (name a real path below directories that only root can write to)", s.Path))
	case st.place.Path == "/" && !st.same:
		return nil, errors.New("cannot mount another file system at /: check device and fstype")
	case !st.place.Exists():
		if steps, err = s.makeMountPoint(h); err != nil {
			return nil, err
		}
	}
	return slices.Concat(steps, []change.Step{step}, fstabSteps), nil
}

// makeMountPoint makes a directory, or the empty file on which another file can be bound.
func (s *spec) makeMountPoint(h *host.State) ([]change.Step, error) {
	point := file.NewDirectory(string(s.Path))
	if e := s.entry(); e.binds() && path.IsAbs(e.Device) {
		from, err := h.Locate(path.Clean(e.Device))
		if err != nil {
			return nil, err
		}
		if from.Exists() && from.Type != host.Directory && from.Type != host.Link {
			point = file.Managed{Path: string(s.Path), Parents: true, Content: change.Bytes(nil)}
		}
	}
	return point.Steps(h, kind.Comparison{})
}

// former returns how to mount again what is mounted now. Unknown says that the entry would mount something else.
func (st standing) former(wanted *entry) (_ *entry, unknown bool) {
	switch {
	case st.mounted == nil:
		return nil, false
	case st.same && wanted.binds():
		// Without bind, a remount would change the whole file system, wherever else it is mounted.
		return &entry{Device: wanted.Device, Path: wanted.Path, FSType: wanted.FSType, Options: "bind," + st.mounted.flags}, false
	case st.listed != nil && !st.same:
		return st.listed, false
	}
	return &st.mounted.entry, st.mounted.partial && !st.same
}
