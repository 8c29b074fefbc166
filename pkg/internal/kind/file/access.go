package file

import (
	"errors"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// access holds the metadata that a resource declares. The rest is kept.
type access struct {
	Owner kind.Account `field:"owner,public" doc:"The owning user, by name or number."`
	Group kind.Account `field:"group,public" doc:"The owning group, by name or number."`
	Mode  *kind.Mode   `field:"mode,public" doc:"The permissions, in octal."`
}

func (a access) observe(q *host.Query) {
	if a.Owner != "" {
		q.Owner(string(a.Owner))
	}
	if a.Group != "" {
		q.Group(string(a.Group))
	}
}

// compare adds the ways in which e departs from a. An account that does not exist owns nothing.
func (a access) compare(c *kind.Comparison, s *host.State, e host.Entry) error {
	if e.Guessed && a != (access{}) {
		c.Unverifiable, c.Missing = true, "the owner and mode of "+e.Path
		return nil
	}
	for _, d := range []struct {
		dimension string
		want      kind.Account
		have      int
		id        func(string) (int, error)
		name      func(int) string
	}{{"owner", a.Owner, e.UID, s.UserID, s.UserName}, {"group", a.Group, e.GID, s.GroupID, s.GroupName}} {
		if d.want == "" {
			continue
		}
		id, err := d.id(string(d.want))
		if err != nil && !errors.Is(err, host.ErrNoAccount) {
			return err
		}
		if err != nil || id != d.have {
			c.Differ(d.dimension, d.name(d.have), string(d.want))
		}
	}
	mode := e.Mode
	if a.Mode != nil {
		mode = host.Mode(*a.Mode)
	} else if e.Type == host.File && (c.Differs("owner") || c.Differs("group")) {
		mode = mode.AfterChown()
	}
	if mode != e.Mode {
		c.Differ("mode", e.Mode.String(), mode.String())
	}
	return nil
}

// resolve lays a over the metadata of what is at the place or, if nothing is, over that of a new entry in parent.
func (a access) resolve(s *host.State, place host.Place, parent host.Entry, newMode host.Mode) (m host.Metadata, err error) {
	if m = place.Metadata; !place.Exists() {
		m = kind.Inherited(s, parent, newMode)
	}
	if a.Mode != nil {
		m.Mode = host.Mode(*a.Mode)
	}
	if a.Owner != "" {
		if m.UID, err = s.UserID(string(a.Owner)); err != nil {
			return m, err
		}
	}
	if a.Group != "" {
		m.GID, err = s.GroupID(string(a.Group))
	}
	if a.Mode == nil && place.Type == host.File && (m.UID != place.UID || m.GID != place.GID) {
		m.Mode = m.Mode.AfterChown()
	}
	return m, err
}
