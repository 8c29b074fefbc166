// Package timezone owns the type timezone: the zone in which the host tells local time.
package timezone

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/file"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Kind is the type timezone.
var Kind = kind.Kind{Name: "timezone", New: func(string) kind.Spec { return &spec{} }}

const (
	localtime = "/etc/localtime"
	zoneDir   = "/usr/share/zoneinfo/"
)

type spec struct {
	Name name `field:"name,identifier" doc:"The zone, such as Europe/Berlin or UTC."`
	kind.Presence
}

type name string

var isName = kind.NameTest(`^([A-Za-z0-9_+-]+/)*[A-Za-z0-9_+-]+$`, 100)

// ParseField refuses what could lead out of the folder of zones.
func (n *name) ParseField(text string) error {
	if *n = name(text); !isName(text) {
		return errors.New("it must be the name of a zone, such as Europe/Berlin or UTC")
	}
	return nil
}

func (s *spec) Check(with value.Value) error { return s.Needs(with, "a timezone", "name") }

// label is Debian's file that repeats the name. It is kept in step where it exists.
func (s *spec) label() file.Managed {
	return file.Managed{Path: "/etc/timezone", Absent: s.Absent(), Rewrite: func(old []byte) ([]byte, error) {
		if old == nil || strings.TrimSpace(string(old)) == string(s.Name) {
			return old, nil
		}
		return []byte(s.Name + "\n"), nil
	}}
}

func (s *spec) Claims() []kind.Claim {
	return []kind.Claim{kind.PathClaim(localtime, host.Link), s.label().Claim()}
}

func (s *spec) Observe(q *host.Query) {
	q.Entry(localtime)
	q.Entry(zoneDir + string(s.Name))
	s.label().Observe(q)
}

func (s *spec) Bind(kind.Inputs) (kind.Resource, error) { return kind.Parts{link{s}, s.label()}, nil }

// link is /etc/localtime.
type link struct{ *spec }

// known reports whether the host has the zone. All zones start with a capital, unlike the tables beside them.
func (l link) known(s *host.State) (bool, error) {
	zone, err := s.Locate(zoneDir + string(l.Name))
	return (zone.Type == host.File || zone.Type == host.Link) && unicode.IsUpper(rune(path.Base(string(l.Name))[0])), err
}

func (l link) Compare(s *host.State) (c kind.Comparison, err error) {
	place, err := s.Locate(localtime)
	if err != nil {
		return c, err
	}
	observed := "unset"
	if _, zone, inDir := strings.Cut(place.Target, zoneDir); inDir {
		observed = zone
	} else if place.Exists() {
		observed = "a " + string(place.Type) + " of its own"
	}
	if l.Absent() {
		if place.Exists() {
			c.Differ("name", observed, "unset")
		}
		return c, nil
	}
	if known, err := l.known(s); err != nil {
		return c, err
	} else if !known || observed != string(l.Name) {
		c.Differ("name", observed, string(l.Name))
	}
	return c, nil
}

func (l link) Steps(s *host.State, c kind.Comparison) ([]change.Step, error) {
	if known, err := l.known(s); err != nil {
		return nil, err
	} else if !known && !l.Absent() {
		return nil, host.Public(fmt.Errorf("cannot set the timezone: the host has no zone %s (see timedatectl list-timezones, or install tzdata first)", l.Name))
	}
	// This is the link that timedatectl makes.
	return file.Symlink(localtime, ".."+zoneDir+string(l.Name), l.Absent()).Steps(s, c)
}
