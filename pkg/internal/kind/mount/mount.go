// Package mount owns the type mount: a line of fstab, and the live mount that it describes.
package mount

import (
	"cmp"
	"errors"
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
	FSType  fsType    `field:"fstype,public" doc:"The type of the file system."`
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

type fsType string

var isFSType = kind.NameTest(`^[A-Za-z0-9][A-Za-z0-9_.,+-]*$`, kind.MaxName)

// ParseField refuses swap, which is not mounted.
func (t *fsType) ParseField(text string) error {
	if *t = fsType(text); !isFSType(text) || text == "swap" {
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
	if s.Path == "/" && !s.wantsMounted() {
		return diag.Errorf(with.At, "the root file system cannot be unmounted: check the path")
	}
	if strings.ContainsAny(string(s.Path), "\r\n") {
		return diag.Errorf(with.At, "a mount point cannot hold a line break")
	}
	if s.State == absent {
		return nil
	}
	return kind.Needs(with, "a mount", "device", "fstype")
}

// wantsMounted is true for the state mounted, which is also the default.
func (s *spec) wantsMounted() bool { return s.State != absent && s.State != unmounted }

func (s *spec) entry() entry {
	return entry{Device: string(s.Device), Path: string(s.Path), FSType: string(s.FSType), Options: string(cmp.Or(s.Options, "defaults"))}
}

func (s *spec) fstab() file.Managed {
	return file.Managed{Path: fstabPath, Rewrite: func(old []byte) ([]byte, error) { return s.entry().into(old, s.State != absent) }}
}

func (s *spec) Claims() []kind.Claim {
	claims := []kind.Claim{{Thing: thing(string(s.Path))}, s.fstab().Claim()}
	return append(claims, kind.NamedPath(string(s.Path)))
}

func thing(path string) host.Thing { return host.Thing{Class: "mount point", Name: path} }

func (s *spec) Observe(q *host.Query) {
	s.fstab().Observe(q)
	q.Entry(string(s.Path))
	table.Ask(q, "")
	s.entry().askSource(q)
}

func (s *spec) Bind(kind.Inputs) (kind.Resource, error) { return s, nil }
