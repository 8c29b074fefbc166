// Package packages owns the package type, on apt and dnf.
//
// A name is always that of one real package. The managers would also read it
// as a pattern, a file or a capability, so they are first asked what it is, and
// anything else fails with the packages that could be meant.
package packages

import (
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

const (
	present = "present"
	absent  = "absent"
	latest  = "latest"

	// maxWord bounds a name and a version.
	maxWord = 255
)

// name is that of a package, perhaps with an architecture.
type name string

// Brackets and slashes are allowed so that a capability gets as far as its candidates.
var isName = kind.NameTest(`^[A-Za-z0-9_/][A-Za-z0-9_+.:()/-]*$`, maxWord)

// ParseField refuses options, patterns and lists.
func (n *name) ParseField(text string) error {
	if !isName(text) {
		return errors.New("it must be the exact name of one package, with no wildcard, space or leading dash (a version has its own field)")
	}
	*n = name(text)
	return nil
}

type version string

var isVersion = kind.NameTest(`^[A-Za-z0-9][A-Za-z0-9_+.:~^-]*$`, maxWord)

// ParseField refuses ranges and patterns.
func (v *version) ParseField(text string) error {
	if !isVersion(text) || text == latest {
		return errors.New("it must be one exact version, such as 2.10-3 (for the newest, a recipe has state: latest)")
	}
	*v = version(text)
	return nil
}

// common holds the fields that recipes and state files share.
type common struct {
	Version version  `field:"version" doc:"The version to install, upgrade or downgrade to. Unset accepts any."`
	Env     kind.Env `field:"env" doc:"Extra environment for the package manager, such as a proxy."`
}

type spec struct {
	Name  name   `field:"name,identifier" doc:"The exact name. An architecture follows a colon for apt, and a dot for dnf."`
	Names []name `field:"names,identifier" doc:"Several packages, in place of name."`
	State string `field:"state,required,public" enum:"present,absent,latest" doc:"Whether it should be installed. The latest is that of the host's package lists."`
	common
	Source     source.Ref `field:"source,source" doc:"A .deb or .rpm file to install, or {url, sha256} for a download. Its name must be the declared one."`
	Refresh    *int       `field:"refresh,public" range:"0,2147483647" doc:"An apply first refreshes package lists that are older than this many seconds."`
	Hold       *bool      `field:"hold,public" doc:"Whether upgrades must leave it alone. Unset accepts either."`
	Purge      bool       `field:"purge,public" doc:"Whether absent also removes its configuration. Dnf always does."`
	Recommends *bool      `field:"recommends,public" doc:"Whether the packages that it recommends come with it. The default is the host's."`
}

// Kind is the type package.
var Kind = kind.Kind{
	Name: "package", Functions: []string{"pkg.installed", "pkg.removed"},
	New: newSpec, NewUndo: func() change.Undo { return new(holdUndo) },
}

func newSpec(function string) kind.Spec {
	if function == "" {
		return &spec{}
	}
	return &stateSpec{}
}

func (s *spec) names() []name {
	if s.Name != "" {
		return []name{s.Name}
	}
	var distinct []name
	for _, n := range s.Names {
		if n != "" && !slices.Contains(distinct, n) {
			distinct = append(distinct, n)
		}
	}
	return distinct
}

func (s *spec) wantsHold() bool { return s.Hold != nil && *s.Hold }

func (s *spec) Check(with value.Value) error {
	problems := []error{kind.CheckEnv(with), kind.Exclusive(with, "name", "names"), kind.Exclusive(with, "names", "version"), kind.Exclusive(with, "names", "source")}
	if v, has := with.Get("source"); has {
		problems = append(problems, source.CheckFile(v))
	}
	refuse := func(field, why string) {
		if with.Has(field) {
			problems = append(problems, diag.Errorf(kind.At(with, field), "%s cannot be set for a package that is %s", field, why))
		}
	}
	if !with.Has("name") && !with.Has("names") {
		problems = append(problems, diag.Errorf(with.At, "a package needs name, or a list of names"))
	}
	switch s.State {
	case absent:
		refuse("version", "absent: remove it")
	case latest:
		refuse("version", "latest: remove it, or write state: present")
		refuse("source", "latest: write state: present, which installs the file's version")
	}
	if s.wantsHold() && (s.State == absent || s.State == latest) {
		refuse("hold", s.State+": remove it, or write state: present")
	}
	return errors.Join(problems...)
}

// Claims are shared, since several resources may name one package, and each may bring others.
func (s *spec) Claims() []kind.Claim {
	var claims []kind.Claim
	for _, n := range s.names() {
		claims = append(claims, kind.Claim{Thing: host.Thing{Class: "package", Name: string(n)}, Hold: kind.Shared})
	}
	return append(claims, kind.Claim{Thing: host.Thing{Class: "package database"}, Hold: kind.Shared})
}

func (s *spec) Observe(q *host.Query) {
	if database.Ask(q, ""); s.State == latest || s.Refresh != nil {
		freshness.Ask(q, "")
	}
	if s.State == latest {
		for _, n := range s.names() {
			newest.Ask(q, string(n))
		}
	}
}

func (*spec) InheritsEnv() {}

func (s *spec) Bind(in kind.Inputs) (kind.Resource, error) {
	env, err := in.Env(s.Env)
	r := resource{spec: s, env: env}
	if err != nil || s.Source.IsZero() || s.State == absent {
		return r, err
	}
	content, err := in.Fetch(s.Source)
	if err == nil {
		r.file, err = readPackageFile(content)
	}
	return r, err
}

// wanted is a declared package, as one host's manager reads it.
type wanted struct {
	// declared is the name as it was written, which both managers accept.
	declared string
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

// describe is some packages as a message names them.
func describe(packages []wanted) string {
	var names []string
	for _, w := range packages {
		names = append(names, w.String())
	}
	return strings.Join(names, ", ")
}

// sortedList is a set of names as a message gives it.
func sortedList(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}
