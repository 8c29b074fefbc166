// Package hostname owns the type hostname: the name of the host, now and at boot.
package hostname

import (
	"errors"
	"regexp"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/file"
	"github.com/sinter/sinter/pkg/internal/kind/sysctl"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Kind is the type hostname.
var Kind = kind.Kind{Name: "hostname", New: func(string) kind.Spec { return &spec{} }}

const staticFile = "/etc/hostname"

type spec struct {
	Name name `field:"name,identifier" doc:"The name of the host."`
	kind.Presence
}

type name string

var isName = kind.NameTest(`^[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?(\.[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?)*$`, 64)

// ParseField refuses what systemd would change or ignore at boot.
func (n *name) ParseField(text string) error {
	if *n = name(text); !isName(text) {
		return errors.New("it must be at most 64 letters, digits, dashes and dots, with no dash at either end of a part")
	}
	return nil
}

func (s *spec) Check(with value.Value) error { return s.Needs(with, "a hostname", "name") }

func (s *spec) live() sysctl.Live {
	return sysctl.Live{Name: "kernel/hostname", Value: string(s.Name), Dimension: "live"}
}

func (s *spec) static() file.Managed {
	return file.Managed{Path: staticFile, Absent: s.Absent(), Rewrite: func(old []byte) ([]byte, error) {
		if at := nameLine.FindSubmatchIndex(old); at != nil {
			return slices.Concat(old[:at[2]], []byte(s.Name), old[at[3]:]), nil
		}
		return slices.Concat([]byte(s.Name+"\n"), old), nil
	}}
}

// nameLine finds the first line that is no comment.
var nameLine = regexp.MustCompile(`(?m)^[ \t]*([^#\s](?:[^\r\n]*\S)?)`)

func (s *spec) Claims() []kind.Claim { return []kind.Claim{kind.PathClaim(staticFile, host.File)} }

func (s *spec) Observe(q *host.Query) {
	s.static().Observe(q)
	s.live().Observe(q)
}

func (s *spec) Bind(kind.Inputs) (kind.Resource, error) {
	if s.Absent() {
		return s.static(), nil
	}
	return kind.Parts{s.live(), static{s.static(), s.Name}}, nil
}

// static is the file, with its difference in the words of hostnamectl.
type static struct {
	file.Managed
	name name
}

func (st static) Compare(s *host.State) (c kind.Comparison, err error) {
	inFile, err := st.Managed.Compare(s)
	if err != nil || len(inFile.Differences) == 0 {
		return c, err
	}
	observed := "unset"
	if _, content, _ := s.Content(staticFile); nameLine.Match(content) {
		observed = string(nameLine.FindSubmatch(content)[1])
	}
	c.Differ("static", observed, string(st.name))
	return c, nil
}
