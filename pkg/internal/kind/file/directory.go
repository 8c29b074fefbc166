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

// Directory is the type directory.
var Directory = kind.Kind{Name: "directory", Functions: []string{"file.directory"}, New: func(string) kind.Spec { return &directory{} }}

type directory struct {
	located
	access
	parentage
	Purge bool `field:"purge,public" doc:"Remove the files and links directly in it that no resource of this recipe names."`
}

// Check implements [kind.Spec].
func (d *directory) Check(with value.Value) error {
	if d.Path == "/" && (d.Purge || d.Absent()) {
		return diag.Errorf(with.At, "the root directory cannot be removed or purged: check the path")
	}
	return nil
}

// Claims implements [kind.Spec].
func (d *directory) Claims() []kind.Claim { return d.claims(host.Directory) }

// Observe implements [kind.Spec].
func (d *directory) Observe(q *host.Query) {
	if d.Purge || d.Absent() {
		q.Listing(d.path())
	} else {
		q.Entry(d.path())
	}
	d.observe(q)
}

// Bind implements [kind.Spec].
func (d *directory) Bind(kind.Inputs) (kind.Resource, error) { return d, nil }

// Compare implements [kind.Resource].
func (d *directory) Compare(s *host.State) (c kind.Comparison, err error) {
	place, err := s.Locate(d.path())
	if err != nil || !d.compareType(&c, place, host.Directory) {
		return c, err
	}
	strays, err := d.strays(s)
	if err != nil {
		return c, err
	}
	c.Lists = []kind.List{{Dimension: "purge", Counted: "unmanaged"}}
	for _, stray := range strays {
		c.Differ("purge", stray.Path, string(host.Absent))
	}
	return c, d.compare(&c, s, place.Entry)
}

// strays returns what purging removes.
func (d *directory) strays(s *host.State) (strays []host.Entry, unobserved error) {
	if !d.Purge {
		return nil, nil
	}
	children, err := s.Children(d.path())
	if err != nil {
		return nil, err
	}
	for _, child := range children {
		if child.Type != host.File && child.Type != host.Link {
			continue
		}
		// The loop goes on, so that one round asks all the open questions.
		if managed, err := s.IsManaged(child); errors.Is(err, host.ErrUnobserved) {
			unobserved = err
		} else if !managed {
			strays = append(strays, child)
		}
	}
	return strays, unobserved
}

// Steps implements [kind.Resource].
func (d *directory) Steps(s *host.State, _ kind.Comparison) ([]change.Step, error) {
	place, err := s.Locate(d.path())
	if err != nil {
		return nil, err
	}
	if err := d.expect(place, host.Directory); err != nil {
		return nil, err
	}
	strays, err := d.strays(s)
	if err != nil {
		return nil, err
	}
	var purge []change.Step
	for _, stray := range strays {
		purge = append(purge, removal(host.Place{Entry: stray})...)
	}
	if d.Absent() {
		children, err := s.Children(d.path())
		if err == nil && len(children) > len(strays) {
			err = fmt.Errorf("cannot remove %s: it is not empty (remove what is in it first)", d.Path)
		}
		return append(purge, removal(place)...), err
	}
	steps, parent, err := makeWay(s, place, d.Parents)
	if err != nil {
		return nil, err
	}
	metadata, err := d.resolve(s, place, parent, newDirectoryMode(parent))
	if steps = append(steps, purge...); !place.Exists() || metadata != place.Metadata {
		step := edit(place, host.Entry{Type: host.Directory, Metadata: metadata})
		step.DefaultMode = d.Mode == nil && !place.Exists()
		steps = append(steps, step)
	}
	return steps, err
}
