package file

import (
	"errors"
	"fmt"

	"github.com/sinter/sinter/pkg/internal/change"
	"github.com/sinter/sinter/pkg/internal/diag"
	"github.com/sinter/sinter/pkg/internal/host"
	"github.com/sinter/sinter/pkg/internal/resource"
	"github.com/sinter/sinter/pkg/internal/value"
)

// anything is file.absent, which removes whatever is at its path.
type anything struct{ located }

var errRoot = errors.New("the root directory cannot be removed: check the path")

// Check implements [resource.Spec].
func (a *anything) Check(with value.Value) error {
	switch {
	case a.Path == "/":
		return diag.Place(with.At, errRoot)
	case !a.Absent():
		return diag.Errorf(with.At, "file.absent needs state: absent")
	}
	return nil
}

// Observe implements [resource.Spec].
func (a *anything) Observe(q *host.Query) { q.Entry(a.path()) }

// Bind implements [resource.Spec].
func (a *anything) Bind(resource.Inputs) (resource.Resource, error) { return a, nil }

// Compare implements [resource.Resource].
func (a *anything) Compare(s *host.State) (c resource.Comparison, err error) {
	place, err := s.Locate(a.path())
	if err == nil {
		a.compareType(&c, place, place.Type)
	}
	return c, err
}

// Steps implements [resource.Resource].
func (a *anything) Steps(s *host.State, _ resource.Comparison) ([]change.Step, error) {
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
