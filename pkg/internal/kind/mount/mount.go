// Package mount owns the type mount: a line of fstab, and the live mount that it describes.
package mount

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/file"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Kind is the type mount.
var Kind = kind.Kind{Name: "mount", New: func(string) kind.Spec { return &spec{} }, NewUndo: func() change.Undo { return new(remount) }}

const (
	unmounted = "unmounted"
	absent    = "absent"
)

type spec struct {
	Path    kind.Path `field:"path,required,identifier" doc:"The mount point. It is made if it is missing."`
	Device  device    `field:"device" doc:"What to mount, as fstab names it: a path, UUID=…, LABEL=… or server:/share."`
	FSType  word      `field:"fstype,public" doc:"The type of the file system."`
	Options options   `field:"options" doc:"The mount options, with commas between. The default is defaults."`
	State   string    `field:"state,public" enum:"mounted,unmounted,absent" doc:"Mounted and in fstab, only in fstab, or neither. The default is mounted."`
}

type device string

// ParseField refuses what mount would take for an option, and fstab for a comment.
func (d *device) ParseField(text string) error {
	if *d = device(text); text == "" || strings.ContainsAny(text[:1], "-#") || strings.ContainsAny(text, "\n\r\x00") {
		return errors.New("it must be one line that starts with neither - nor #")
	}
	return nil
}

type word string

var wordPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.,+-]*$`)

// ParseField refuses swap, which is not mounted.
func (w *word) ParseField(text string) error {
	if *w = word(text); !wordPattern.MatchString(text) || text == "swap" {
		return errors.New("it must name a file system that can be mounted, such as ext4, tmpfs or nfs")
	}
	return nil
}

type options string

// ParseField refuses what one field of fstab cannot hold.
func (o *options) ParseField(text string) error {
	if *o = options(text); text == "" || strings.ContainsAny(text, "\n\r\x00") || strings.Contains(text, ", ") {
		return errors.New("options are one line, with no blank after a comma")
	}
	return nil
}

func (s *spec) Check(with value.Value) error {
	if s.Path == "/" && (s.State == unmounted || s.State == absent) {
		return diag.Errorf(with.At, "the root file system cannot be unmounted: check the path")
	}
	if strings.ContainsAny(string(s.Path), "\r\n") {
		return diag.Errorf(with.At, "a mount point cannot hold a line break")
	}
	var problems []error
	for _, needed := range []string{"device", "fstype"} {
		if !with.Has(needed) && s.State != absent {
			problems = append(problems, diag.Errorf(with.At, "a mount needs the field %q: add it", needed))
		}
	}
	return errors.Join(problems...)
}

func (s *spec) entry() entry {
	return entry{Device: string(s.Device), Path: string(s.Path), FSType: string(s.FSType), Options: string(cmp.Or(s.Options, "defaults"))}
}

func (s *spec) fstab() file.Managed {
	return file.Managed{Path: fstabPath, Rewrite: func(old []byte) ([]byte, error) { return s.entry().into(old, s.State != absent) }}
}

func (s *spec) Claims() []kind.Claim {
	return []kind.Claim{{Thing: thing(string(s.Path))}, s.fstab().Claim()}
}

func thing(path string) host.Thing { return host.Thing{Class: "mount point", Name: path} }

func (s *spec) Observe(q *host.Query) {
	s.fstab().Observe(q)
	q.Entry(string(s.Path))
	table.Ask(q, "")
	s.entry().askSource(q)
}

func (s *spec) Bind(kind.Inputs) (kind.Resource, error) { return s, nil }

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
	if st.mounted, err = mountedAt(h, st.place.Path); err == nil && st.mounted != nil && s.State != absent && s.State != unmounted {
		st.same, err = st.mounted.is(h, s.entry())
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
	}
	wanted := s.State != absent && s.State != unmounted
	switch {
	case wanted != (st.mounted != nil):
		c.Differ("mounted", strconv.FormatBool(!wanted), strconv.FormatBool(wanted))
	case wanted && !st.same:
		c.Differ("device", st.mounted.Device+" as "+st.mounted.FSType, string(s.Device)+" as "+string(s.FSType))
	case wanted && !st.mounted.has(s.entry().Options):
		c.Differ("options", st.mounted.Options, s.entry().Options)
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
	listing, err := s.fstab().Steps(h, c)
	if err != nil {
		return nil, err
	}
	step := &remount{Path: st.place.Path, InPlace: st.same}
	if s.State != absent && s.State != unmounted {
		step.New = new(s.entry())
	}
	step.Old, step.OldUnknown = st.former(step.New)
	// The kernel does not show every option, so a change to them in fstab is carried out too.
	relisted := st.same && st.listed != nil && st.listed.Options != step.New.Options
	switch {
	case !c.Differs("mounted") && !c.Differs("device") && !c.Differs("options") && !relisted:
		return listing, nil
	case h.Self.UID != 0:
		return nil, host.Public(fmt.Errorf("cannot change the mount at %s: only root can (use --sudo)", s.Path))
	case st.place.Exposed || st.place.Type == host.Link:
		return nil, host.Public(fmt.Errorf("cannot change the mount at %s: it is a symlink, or another account could make it one (name a real path below directories that only root can write to)", s.Path))
	case st.place.Path == "/" && !st.same:
		return nil, errors.New("cannot mount another file system at /: check device and fstype")
	case !st.place.Exists():
		if steps, err = file.NewDirectory(string(s.Path)).Steps(h, kind.Comparison{}); err != nil {
			return nil, err
		}
	}
	return slices.Concat(steps, []change.Step{step}, listing), nil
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
