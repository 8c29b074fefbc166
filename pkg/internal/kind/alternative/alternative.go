// Package alternative owns the type alternative: which of several programs a name such as editor stands for.
package alternative

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Kind is the type alternative.
var Kind = kind.Kind{Name: "alternative", New: func(string) kind.Spec { return &spec{} }, NewUndo: func() change.Undo { return new(selection) }}

type spec struct {
	Name name      `field:"name,required,identifier" doc:"The name of the alternatives, such as editor."`
	Path kind.Path `field:"path" doc:"The one to select. A package must have registered it."`
	kind.Presence
}

type name string

var isName = kind.NameTest(`^[A-Za-z0-9_][A-Za-z0-9_.+:@-]*$`, kind.MaxName)

// ParseField refuses options and paths.
func (n *name) ParseField(text string) error {
	if *n = name(text); !isName(text) {
		return errors.New("it must be one name, as in /etc/alternatives")
	}
	return nil
}

func (n name) link() string { return "/etc/alternatives/" + string(n) }

func (n name) thing() host.Thing { return host.Thing{Class: "alternative", Name: string(n)} }

func (n name) observe(q *host.Query) {
	q.Entry(n.link())
	records.Ask(q, string(n))
}

func (s *spec) Check(with value.Value) error { return s.Needs(with, "an alternative", "path") }

func (s *spec) Claims() []kind.Claim { return []kind.Claim{{Thing: s.Name.thing()}} }

func (s *spec) Observe(q *host.Query) { s.Name.observe(q) }

func (s *spec) Bind(kind.Inputs) (kind.Resource, error) { return s, nil }

func (s *spec) Compare(h *host.State) (c kind.Comparison, err error) {
	switch now, _, err := s.Name.current(h); {
	case err != nil:
		return c, err
	case s.Absent() && now.Manual && (s.Path == "" || now.Path == string(s.Path)):
		c.Differ("mode", "manual", "auto")
	case !s.Absent() && now.Path != string(s.Path):
		c.Differ("path", cmp.Or(now.Path, "none"), string(s.Path))
	}
	// Its other links, such as those of manual pages, move with it.
	c.HasSideEffects = len(c.Differences) > 0
	return c, nil
}

func (s *spec) Steps(h *host.State, _ kind.Comparison) ([]change.Step, error) {
	now, record, err := s.Name.current(h)
	switch {
	case err != nil:
		return nil, err
	case s.Absent():
		return []change.Step{&selection{Name: s.Name, Old: now}}, nil
	case record[0] == "":
		return nil, host.Public(fmt.Errorf("cannot select for %s: the host has no such alternative (install a package that has one first)", s.Name))
	case !slices.Contains(registered(record), string(s.Path)):
		return nil, fmt.Errorf("cannot select %s: it is not registered for %s (choose from %s)", s.Path, s.Name, strings.Join(registered(record), ", "))
	}
	return []change.Step{&selection{Name: s.Name, Old: now, New: choice{string(s.Path), true}}}, nil
}
