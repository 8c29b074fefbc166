// Package file owns the kinds that manage one path: file, template,
// directory, link and file_merge, and what state files add to them.
package file

import (
	"fmt"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// The modes of new entries.
const (
	fileMode      host.Mode = 0o644
	sensitiveMode host.Mode = 0o600
	linkMode      host.Mode = 0o777
)

// located holds the fields that every kind here has.
type located struct {
	Path kind.Path `field:"path,required,identifier" doc:"The absolute path on the target."`
	kind.Presence
}

func (l located) path() string { return string(l.Path) }

// Claims implements [kind.Spec] for the kinds that manage a regular file.
func (l located) Claims() []kind.Claim { return l.claims(host.File) }

func (l located) claims(what host.Type) []kind.Claim {
	return []kind.Claim{kind.PathClaim(l.path(), what)}
}

// parentage is the field that allows missing directories to be made.
type parentage struct {
	Parents bool `field:"parents,public" doc:"Create missing parent directories, with mode 0755."`
}

// compareType starts a comparison. It reports whether something of the wanted
// type is there and is to stay, so that its details are worth comparing.
func (l located) compareType(c *kind.Comparison, place host.Place, want host.Type) bool {
	switch {
	case !place.Exists() && l.Absent():
		if len(place.Missing) > 0 && place.Obstacle == nil {
			c.Missing = "the directory " + place.Missing[0]
		}
	case !place.Exists():
		c.Differ("state", string(host.Absent), string(want))
	case l.Absent():
		c.Differ("state", string(place.Type), string(host.Absent))
	case place.Type != want:
		c.Differ("type", string(place.Type), string(want))
	default:
		return true
	}
	return false
}

// expect refuses a path that holds something of another type.
func (l located) expect(place host.Place, want host.Type) error {
	if !place.Exists() || place.Type == want {
		return nil
	}
	return host.Public(fmt.Errorf("cannot manage %s: it is a %s, not a %s (remove it, or choose another path)", l.Path, place.Type, want))
}

// edit returns the step that puts e in the place.
func edit(place host.Place, e host.Entry) *change.Edit {
	e.Path = place.Path
	return &change.Edit{Old: place.Entry, New: e, Exposed: place.Exposed}
}

func removal(place host.Place) []change.Step {
	return []change.Step{edit(place, host.Entry{Type: host.Absent})}
}
