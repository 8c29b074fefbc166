// Package repository owns the repository type: a source of packages for apt or
// dnf, which is a definition and the key that its packages are signed with.
package repository

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/file"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Kind is the type repository.
var Kind = kind.Kind{Name: "repository", New: func(string) kind.Spec { return &spec{} }}

type spec struct {
	Name name `field:"name,required,identifier" doc:"Its name on the host, which is also that of its file."`
	kind.Presence
	URL           address    `field:"url" doc:"Where the host fetches it from."`
	Key           source.Ref `field:"key,source" doc:"The public OpenPGP key that it is signed with: a file of the controller, or {url, sha256}."`
	Trusted       bool       `field:"trusted,public" doc:"Use it without any signature, in place of a key."`
	Enabled       *bool      `field:"enabled,public" doc:"Whether the manager uses it. The default is true."`
	Suites        []word     `field:"suites,public" doc:"For apt. The default is the host's codename. A flat repository has one that ends in a slash."`
	Components    []word     `field:"components,public" doc:"For apt. The default is main, or none for a flat repository."`
	Architectures []word     `field:"architectures,public" doc:"For apt. The default is the host's."`
}

type name string

var isName = kind.NameTest(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`, kind.MaxName)

// ParseField refuses a name whose file apt would pass over.
func (n *name) ParseField(text string) error {
	if !isName(text) || text == "main" {
		return errors.New("it must be up to 200 letters, digits and _ . -, start with a letter or a digit, and not be main, which dnf keeps for itself")
	}
	*n = name(text)
	return nil
}

// word is one item of a field of the definition.
type word string

var wordPattern = lazy.Regexp(`^[^\s\pZ\pC,#]+$`)

// ParseField refuses what would start another item, field or comment.
func (w *word) ParseField(text string) error {
	if text = strings.TrimSpace(text); !wordPattern().MatchString(text) {
		return errors.New("it must be one word, with no space, comma or #: write several as a list")
	}
	*w = word(text)
	return nil
}

func (w word) isFlat() bool { return strings.HasSuffix(string(w), "/") }

type address string

var addressPattern = lazy.Regexp(`^[a-z][a-z0-9+.-]*:/`)

// ParseField leaves the scheme, and variables such as $releasever, to the manager.
func (a *address) ParseField(text string) error {
	if text = strings.TrimSpace(text); !addressPattern().MatchString(text) || !wordPattern().MatchString(text) {
		return errors.New("it must be one URL, such as https://example.org/debian: write a space, a comma and a # as %20, %2C and %23")
	}
	*a = address(text)
	return nil
}

func (s *spec) Check(with value.Value) error {
	unknown := func(field string) bool {
		v, _ := with.Get(field)
		return v.Kind == value.Unknown
	}
	key, _ := with.Get("key")
	url, _ := with.Get("url")
	switch flat := slices.ContainsFunc(s.Suites, word.isFlat); {
	case s.Absent(), unknown("state"):
	case !with.Has("url"):
		return diag.Errorf(with.At, "a repository needs a url")
	case source.HasPassword(string(s.URL)) && !url.Sensitive:
		return diag.Errorf(kind.At(with, "url"), "the url holds a password, which a report would show: add sensitive: true to the resource")
	case !with.Has("key") && !s.Trusted && !unknown("trusted"):
		return diag.Errorf(with.At, "a repository needs the key that it is signed with, or trusted: true to install from it unchecked")
	case with.Has("key") && s.Trusted:
		return diag.Errorf(kind.At(with, "trusted"), "trusted: true would switch off the check of the key: remove one of the two")
	case flat && (len(s.Components) > 0 || slices.ContainsFunc(s.Suites, func(w word) bool { return w != "" && !w.isFlat() })):
		return diag.Errorf(kind.At(with, "suites"), "a suite that ends in / is a flat repository, which has neither components nor suites of the other sort: remove those")
	}
	return source.CheckFile(key)
}

// Claims holds the paths of both managers, since the host is not known yet.
func (s *spec) Claims() []kind.Claim {
	claims := []kind.Claim{{Thing: host.Thing{Class: "repository", Name: string(s.Name)}}}
	for _, p := range s.paths() {
		claims = append(claims, kind.PathClaim(p, host.File))
	}
	return claims
}

func (s *spec) paths() []string {
	apt, dnf := layouts["apt"], layouts["dnf"]
	return []string{apt.definition(s.Name), apt.key(s.Name), dnf.definition(s.Name), dnf.key(s.Name)}
}

func (s *spec) Observe(q *host.Query) {
	for _, p := range s.paths() {
		file.Managed{Path: p, Owner: "0"}.Observe(q)
	}
}

func (s *spec) Bind(in kind.Inputs) (kind.Resource, error) {
	r := repository{spec: s}
	if !s.Absent() && !s.Key.IsZero() {
		content, err := in.Fetch(s.Key)
		if err != nil {
			return nil, err
		}
		if r.key, err = readKey(content); err != nil {
			return nil, host.Public(fmt.Errorf("cannot use the key of the repository %s: %w", s.Name, err))
		}
	}
	r.sensitive = in.Sensitive()
	return r, nil
}

type repository struct {
	*spec
	// key is in ASCII armour, or nil.
	key       []byte
	sensitive bool
}

// parts orders the two files so that no definition ever names a key that is not there.
func (r repository) parts(h *host.State) (kind.Parts, error) {
	l, known := layouts[h.Facts.PackageManager()]
	if !known {
		return nil, fmt.Errorf("cannot manage repositories on the %q family of systems: Sinter knows apt and dnf (use a file resource)", h.Facts.Family)
	}
	definition := file.Managed{Path: l.definition(r.Name), Absent: r.Absent(), Parents: true, Owner: "0", Mode: new(kind.Mode(0o644)), Sensitive: r.sensitive}
	key := keyFile{file.Managed{Path: l.key(r.Name), Absent: r.key == nil, Parents: true, Owner: "0", Mode: new(kind.Mode(0o644)), Content: change.Bytes(r.key)}}
	if r.Absent() {
		return kind.Parts{definition, key}, nil
	}
	if r.sensitive {
		*definition.Mode = 0o600
	}
	text, err := l.text(r.spec, key.Path, h.Facts)
	if definition.Content = change.Bytes([]byte(text)); r.key == nil {
		return kind.Parts{definition, key}, err
	}
	return kind.Parts{key, definition}, err
}

func (r repository) Compare(h *host.State) (kind.Comparison, error) {
	parts, err := r.parts(h)
	if err != nil {
		return kind.Comparison{}, err
	}
	return parts.Compare(h)
}

func (r repository) Steps(h *host.State, c kind.Comparison) ([]change.Step, error) {
	parts, err := r.parts(h)
	if err != nil {
		return nil, err
	}
	return parts.Steps(h, c)
}
