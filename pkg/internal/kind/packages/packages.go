// Package packages owns the package type, on apt and dnf.
//
// A name is always that of one real package. The managers would also read it
// as a pattern, a file or a capability, so they are first asked what it is, and
// anything else fails with the packages that could be meant.
package packages

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

const (
	present = "present"
	absent  = "absent"

	// maxWord bounds a name and a version.
	maxWord = 255
)

// name is that of a package, perhaps with an architecture.
type name string

// Brackets and slashes are allowed so that a capability gets as far as its candidates.
var namePattern = regexp.MustCompile(`^[A-Za-z0-9_/][A-Za-z0-9_+.:()/-]*$`)

// ParseField refuses options, patterns and lists.
func (n *name) ParseField(text string) error {
	if !namePattern.MatchString(text) || len(text) > maxWord {
		return errors.New("it must be the exact name of one package, with no wildcard, space or leading dash (a version has its own field)")
	}
	*n = name(text)
	return nil
}

type version string

var versionPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_+.:~^-]*$`)

// ParseField refuses ranges and patterns.
func (v *version) ParseField(text string) error {
	if !versionPattern.MatchString(text) || len(text) > maxWord || text == "latest" {
		return errors.New("it must be one exact version, such as 2.10-3")
	}
	*v = version(text)
	return nil
}

type spec struct {
	Name    name     `field:"name,required,identifier" doc:"The exact name. An architecture follows a colon for apt, and a dot for dnf."`
	State   string   `field:"state,required,public" enum:"present,absent" doc:"Whether it should be installed."`
	Version version  `field:"version" doc:"The version to install, upgrade or downgrade to. Unset accepts any."`
	Env     kind.Env `field:"env" doc:"Extra environment for the package manager, such as a proxy."`
}

// stateSpec is the package of a state file.
type stateSpec struct {
	spec
	Refresh bool `field:"refresh,public" doc:"Whether to refresh the package lists before the change."`
}

// Kind is the type package.
var Kind = kind.Kind{Name: "package", Functions: []string{"pkg.installed", "pkg.removed"}, New: newSpec}

func newSpec(function string) kind.Spec {
	if function == "" {
		return &spec{}
	}
	return &stateSpec{}
}

func (s *spec) Check(with value.Value) error {
	var conflict error
	if v, _ := with.Get("version"); with.Has("version") && s.State == absent {
		conflict = diag.Errorf(cmp.Or(v.At, with.At), "version cannot be set for a package that is absent: remove it")
	}
	return errors.Join(conflict, kind.CheckEnv(with))
}

// Claims are shared, since several resources may name one package, and each may bring others.
func (s *spec) Claims() []kind.Claim {
	return []kind.Claim{
		{Thing: host.Thing{Class: "package", Name: string(s.Name)}, Hold: kind.Shared},
		{Thing: host.Thing{Class: "package database"}, Hold: kind.Shared},
	}
}

func (s *spec) Observe(q *host.Query) { database.Ask(q, "") }

func (s *spec) Bind(kind.Inputs) (kind.Resource, error) { return stateSpec{spec: *s}, nil }

func (s *stateSpec) Bind(kind.Inputs) (kind.Resource, error) { return *s, nil }

// wanted is a declared package, as one host's manager reads it.
type wanted struct {
	// arch and version are empty where any will do.
	name, arch, version string
}

// String is the package as a message names it.
func (w wanted) String() string {
	text := strings.TrimSpace(w.name + " " + w.version)
	if w.arch != "" {
		text += " for " + w.arch
	}
	return text
}
