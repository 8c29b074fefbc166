package file

import (
	"errors"
	"fmt"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// anything is file.absent, which removes whatever is at its path.
type anything struct{ located }

var errRoot = errors.New("the root directory cannot be removed: check the path")

// Check implements [kind.Spec].
func (a *anything) Check(with value.Value) error {
	switch {
	case a.Path == "/":
		return diag.Place(with.At, errRoot)
	case !a.Absent():
		return diag.Errorf(with.At, "file.absent needs state: absent")
	}
	return nil
}

// Observe implements [kind.Spec].
func (a *anything) Observe(q *host.Query) { q.Entry(a.path()) }

// Bind implements [kind.Spec].
func (a *anything) Bind(kind.Inputs) (kind.Resource, error) { return a, nil }

// Compare implements [kind.Resource].
func (a *anything) Compare(s *host.State) (c kind.Comparison, err error) {
	place, err := s.Locate(a.path())
	if err == nil {
		a.compareType(&c, place, place.Type)
	}
	return c, err
}

// Steps implements [kind.Resource].
func (a *anything) Steps(s *host.State, _ kind.Comparison) ([]change.Step, error) {
	place, err := s.Locate(a.path())
	if err != nil {
		return nil, err
	}
	return removeAnything(s, place)
}

func removeAnything(s *host.State, place host.Place) ([]change.Step, error) {
	remove := edit(place, host.Entry{Type: host.Absent})
	if place.Type != host.Directory {
		return []change.Step{remove}, nil
	}
	if place.Path == "/" {
		return nil, errRoot
	}
	mount, err := s.MountWithin(place.Path)
	if err != nil {
		return nil, err
	}
	if mount != "" {
		return nil, fmt.Errorf("cannot remove %s: %s is a mount point (unmount it first)", place.Path, mount)
	}
	// An empty directory is no tree, so its removal can be undone.
	children, err := s.Children(place.Path)
	remove.Tree = len(children) > 0
	return []change.Step{remove}, err
}
