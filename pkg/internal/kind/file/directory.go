package file

import (
	"errors"
	"fmt"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/tree"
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
	Purge    bool       `field:"purge,public" doc:"Remove the files and links directly in it that no resource of the run names."`
	Recurse  bool       `field:"recurse,identifier" doc:"Give all below it the owner, the group and the modes. With state: absent, remove it with all that is in it."`
	FileMode *kind.Mode `field:"file_mode,public" doc:"With recurse, the mode of every file below it."`
}

// Check implements [kind.Spec].
func (d *directory) Check(with value.Value) error {
	switch recurse, _ := with.Get("recurse"); {
	case d.Path == "/" && (d.Purge || d.Absent()):
		return diag.Errorf(with.At, "the root directory cannot be removed or purged: check the path")
	case d.Path == "/" && d.Recurse:
		return diag.Errorf(with.At, "recurse on the root directory would change every file of the host: check the path")
	case with.Has("file_mode") && !d.Recurse && recurse.Kind != value.Unknown:
		return diag.Errorf(with.At, "file_mode is for the files below the directory: add recurse: true")
	}
	return nil
}

// Claims implements [kind.Spec].
func (d *directory) Claims() []kind.Claim {
	claims := d.claims(host.Directory)
	if d.Recurse {
		claims[0].Hold = kind.OwnedSubtree
	}
	return claims
}

// Observe implements [kind.Spec].
func (d *directory) Observe(q *host.Query) {
	if d.Absent() && !d.Recurse || d.Purge && !d.Absent() {
		q.Listing(d.path())
	} else {
		q.Entry(d.path())
	}
	d.observe(q)
}

// Bind implements [kind.Spec].
func (d *directory) Bind(in kind.Inputs) (kind.Resource, error) {
	below := tree.Access{Owner: d.Owner, Group: d.Group, FileMode: d.FileMode, DirMode: d.Mode}
	switch {
	case d.Recurse && d.Absent():
		return tree.Removal(d.path()), nil
	case !d.Recurse || below == tree.Access{}:
		return d, nil
	}
	// The directory itself comes last, so that it changes hands only when all below it has.
	recursion := tree.Recursion(d.path(), below, d.Purge, in)
	return struct {
		kind.Parts
		kind.Observing
	}{kind.Parts{recursion, d}, recursion}, nil
}

// Compare implements [kind.Resource].
func (d *directory) Compare(s *host.State) (c kind.Comparison, err error) {
	place, err := s.Locate(d.path())
	if err != nil || !d.compareType(&c, place, host.Directory) {
		return c, err
	}
	strays, notes, err := d.strays(s)
	if err != nil {
		return c, err
	}
	c.Notes = append(c.Notes, notes[:min(len(notes), maxSparedNotes)]...)
	c.Lists = []kind.List{{Dimension: "purge", Counted: "unmanaged"}}
	for _, stray := range strays {
		c.Differ("purge", stray.Path, string(host.Absent))
	}
	return c, d.compare(&c, s, place.Entry)
}

const maxSparedNotes = 20

// strays returns what purging removes, and notes on what it leaves for a doubt.
func (d *directory) strays(s *host.State) (strays []host.Entry, notes []string, unobserved error) {
	if !d.Purge {
		return nil, nil, nil
	}
	children, err := s.Children(d.path())
	if err != nil {
		return nil, nil, err
	}
	for _, child := range children {
		if child.Type != host.File && child.Type != host.Link {
			continue
		}
		// The loop goes on, so that one round asks all the open questions.
		if spared, note, err := s.Spares(child); errors.Is(err, host.ErrUnobserved) {
			unobserved = err
		} else if !spared {
			strays = append(strays, child)
		} else if note != "" {
			notes = append(notes, note)
		}
	}
	return strays, notes, unobserved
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
	strays, _, err := d.strays(s)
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
	steps, parent, err := kind.MakeWay(s, place, d.Parents)
	if err != nil {
		return nil, err
	}
	metadata, err := d.resolve(s, place, parent, kind.NewDirectoryMode(parent))
	if steps = append(steps, purge...); !place.Exists() || metadata != place.Metadata {
		step := edit(place, host.Entry{Type: host.Directory, Metadata: metadata})
		step.DefaultMode = d.Mode == nil && !place.Exists()
		steps = append(steps, step)
	}
	return steps, err
}
