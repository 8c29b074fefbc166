package file

import (
	"errors"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Link is the type link.
var Link = kind.Kind{Name: "link", Functions: []string{"file.symlink"}, New: func(string) kind.Spec { return &linkSpec{} }}

type linkSpec struct {
	located
	Target target `field:"target,followed" doc:"What the link points to. It may be relative, and need not exist."`
	parentage
	Force bool `field:"force,public" doc:"Replace a file or a whole directory that is at the path."`
}

type target string

// ParseField implements [field.Parser].
func (t *target) ParseField(text string) error {
	if text == "" || len(text) > 4095 || strings.Contains(text, "\x00") {
		return errors.New("it must be a path of 1 to 4095 bytes, with no NUL")
	}
	*t = target(text)
	return nil
}

// Check implements [kind.Spec].
func (l *linkSpec) Check(with value.Value) error { return l.Needs(with, "a link", "target") }

// Claims implements [kind.Spec].
func (l *linkSpec) Claims() []kind.Claim { return l.claims(host.Link) }

// Observe implements [kind.Spec].
func (l *linkSpec) Observe(q *host.Query) { q.Entry(l.path()) }

// Bind implements [kind.Spec].
func (l *linkSpec) Bind(kind.Inputs) (kind.Resource, error) { return l, nil }

// Compare implements [kind.Resource].
func (l *linkSpec) Compare(s *host.State) (c kind.Comparison, err error) {
	place, err := s.Locate(l.path())
	switch {
	case err != nil:
	case !place.Exists() && !l.Absent():
		c.Differ("state", string(host.Absent), "symlink to "+string(l.Target))
	case l.compareType(&c, place, host.Link) && place.Target != string(l.Target):
		c.Differ("target", place.Target, string(l.Target))
	}
	return c, err
}

// Steps implements [kind.Resource].
func (l *linkSpec) Steps(s *host.State, _ kind.Comparison) ([]change.Step, error) {
	place, err := s.Locate(l.path())
	if err != nil {
		return nil, err
	}
	if err := l.expect(place, host.Link); err != nil && !l.Force {
		return nil, err
	}
	if l.Absent() {
		return removeAnything(s, place)
	}
	steps, parent, err := kind.MakeWay(s, place, l.Parents)
	if err != nil {
		return nil, err
	}
	link := host.Entry{Type: host.Link, Target: string(l.Target), Metadata: kind.Inherited(s, parent, linkMode)}
	switch place.Type {
	case host.Link:
		link.Metadata = place.Metadata
	case host.Directory:
		if steps, err = removeAnything(s, place); err != nil {
			return nil, err
		}
		place.Entry = host.Entry{Path: place.Path, Type: host.Absent}
	}
	return append(steps, edit(place, link)), nil
}
