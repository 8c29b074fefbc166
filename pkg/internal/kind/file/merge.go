package file

import (
	"fmt"
	"path"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/merge"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Merge is the type file_merge.
var Merge = kind.Kind{Name: "file_merge", New: func(string) kind.Spec { return &mergeSpec{} }}

// mergeSpec manages part of a file. Its state is that of the part.
type mergeSpec struct {
	fileFields
	Create bool `field:"create,public" doc:"Create the file if it does not exist. The default is to fail."`
	merge.Part

	sensitive bool
}

// Check implements [kind.Spec].
func (m *mergeSpec) Check(with value.Value) error { return merge.Check(with) }

// Claims implements [kind.Spec].
func (m *mergeSpec) Claims() []kind.Claim {
	claims := m.located.Claims()
	claims[0].Hold = kind.Shared
	return claims
}

// Observe implements [kind.Spec].
func (m *mergeSpec) Observe(q *host.Query) {
	q.Content(m.path())
	m.access.observe(q)
}

// Bind implements [kind.Spec].
func (m *mergeSpec) Bind(in kind.Inputs) (kind.Resource, error) {
	bound := *m
	bound.sensitive = in.Sensitive()
	return &bound, nil
}

// whole returns the file as it should be, given what is in it now.
func (m *mergeSpec) whole(s *host.State) (regular, error) {
	r := regular{fileFields: m.fileFields, sensitive: m.sensitive}
	place, old, err := s.Content(m.path())
	switch {
	case err != nil, !place.Exists() && m.Absent():
		return r, err
	case !place.Exists() && !m.Create:
		return r, unmergeable{fmt.Errorf("cannot edit %s: it does not exist (add create: true to make it)", m.Path)}
	case len(place.Missing) > 0 && place.Obstacle == nil:
		// The usual advice would name parents, which this type does not have.
		return r, unmergeable{host.Public(fmt.Errorf("cannot create %s: %s does not exist (add a directory resource before this one)", m.Path, path.Dir(m.path())))}
	}
	r.State = "present"
	merged, err := m.Into(old, !m.Absent())
	if err != nil {
		return r, unmergeable{fmt.Errorf("cannot edit %s: %w", m.Path, err)}
	}
	r.content = new(change.Bytes(merged))
	return r, nil
}

// Compare implements [kind.Resource].
func (m *mergeSpec) Compare(s *host.State) (kind.Comparison, error) {
	r, err := m.whole(s)
	return compareRewritten(s, r, err, "one place for the "+m.Merge)
}

// Steps implements [kind.Resource].
func (m *mergeSpec) Steps(s *host.State, c kind.Comparison) ([]change.Step, error) {
	r, err := m.whole(s)
	if err != nil {
		return nil, err
	}
	return r.Steps(s, c)
}
