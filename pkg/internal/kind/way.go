package kind

import (
	"fmt"
	"path"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// MakeWay returns the steps that create what is missing above a place, and the directory that will hold it.
func MakeWay(s *host.State, place host.Place, allowed bool) ([]change.Step, host.Entry, error) {
	if err := RefuseVirtual(place.Path); err != nil && !place.Exists() {
		return nil, host.Entry{}, err
	}
	switch {
	case place.Obstacle != nil:
		return nil, host.Entry{}, host.Public(fmt.Errorf("cannot create %s: %w", place.Path, place.Obstacle))
	case len(place.Missing) > 0 && !allowed:
		return nil, host.Entry{}, host.Public(fmt.Errorf("cannot create %s: %s does not exist (add a directory resource before this one, or parents: true)", place.Path, path.Dir(place.Path)))
	}
	var steps []change.Step
	parent := place.Parent
	for _, dir := range place.Missing {
		parent = host.Entry{Path: dir, Type: host.Directory, Metadata: Inherited(s, parent, NewDirectoryMode(parent))}
		steps = append(steps, &change.Edit{Old: host.Entry{Path: dir, Type: host.Absent}, New: parent, Exposed: place.Exposed, Incidental: true, DefaultMode: true})
	}
	return steps, parent, nil
}

// Inherited is the metadata that the kernel gives to a new entry in parent.
func Inherited(s *host.State, parent host.Entry, mode host.Mode) host.Metadata {
	m := host.Metadata{Mode: mode, UID: s.Self.UID, GID: s.Self.GID}
	if parent.Mode&host.Setgid != 0 {
		m.GID = parent.GID
	}
	return m
}

// NewDirectoryMode has the setgid bit of parent, as after mkdir.
func NewDirectoryMode(parent host.Entry) host.Mode { return 0o755 | parent.Mode&host.Setgid }
