// Package source owns content that comes from the controller: a file or a
// folder, a download, or a git commit. A [Ref] says where it is, and a [Store]
// fetches it and opens it, as one file or as a [Tree].
package source

import (
	"encoding/hex"
	"errors"
	"net/url"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Ref is the type of every `source` field: a path, {url, sha256} or {git, ref}.
type Ref struct {
	// Path is a file or a folder on the controller.
	Path   string
	URL    URL    `field:"url" doc:"An http or https address that the controller downloads."`
	SHA256 SHA256 `field:"sha256" doc:"The digest that the download must have."`
	Git    string `field:"git" doc:"A repository, as git names it. Only a tree takes one."`
	Ref    string `field:"ref" doc:"A branch, a tag or a full commit id. The default is the repository's HEAD."`
}

// ParseField reads the form that is a path.
func (r *Ref) ParseField(text string) error {
	r.Path = text
	return nil
}

// IsZero reports whether the field was left out.
func (r Ref) IsZero() bool { return r == Ref{} }

// String names the source for a message, without what may be a credential.
func (r Ref) String() string {
	switch {
	case r.URL != "":
		return public(string(r.URL))
	case r.Git != "":
		return public(r.Git)
	}
	return r.Path
}

// CheckFile applies the rules for the value of a source that is one file. Parts of it may be unknown.
func CheckFile(v value.Value) error {
	if v.Has("git") {
		return diag.Errorf(v.At, "only a tree takes a git source: name a file, or {url: URL, sha256: HEX}")
	}
	return CheckTree(v)
}

// CheckTree is [CheckFile] for a source that may also be a commit.
func CheckTree(v value.Value) error {
	switch {
	case v.Kind != value.Map:
		return nil
	case v.Has("url") == v.Has("git"):
		return diag.Errorf(v.At, "a source is a path, {url: URL, sha256: HEX} or {git: URL, ref: REF}: give either url or git")
	case v.Has("url") && !v.Has("sha256"):
		return diag.Errorf(v.At, "a source with a url needs sha256: take it from the publisher's checksums, or from `curl -fsSL URL | sha256sum`")
	case v.Has("url") && v.Has("ref"):
		return diag.Errorf(v.At, "ref belongs to a git source: remove it, or write git in place of url")
	case v.Has("git") && v.Has("sha256"):
		return diag.Errorf(v.At, "a git source takes no sha256: to fix its content, give a commit id as ref")
	}
	return nil
}

// URL is the address of a download.
type URL string

// ParseField takes http and https.
func (u *URL) ParseField(text string) error {
	text = strings.TrimSpace(text)
	parsed, err := url.Parse(text)
	switch {
	case err != nil:
		return errors.New("it is not a URL: write characters such as /, # and % in a password as %2F, %23 and %25")
	case parsed.Scheme != "http" && parsed.Scheme != "https", parsed.Host == "":
		return errors.New("it must start with http:// or https:// and a host")
	}
	*u = URL(text)
	return nil
}

// SHA256 is a digest in lower-case hex.
type SHA256 string

// ParseField takes either case, and the prefix that registries and Ansible write.
func (d *SHA256) ParseField(text string) error {
	text = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "sha256:")
	if sum, err := hex.DecodeString(text); err != nil || len(sum) != len(Digest{}) {
		return errors.New("it must be 64 hexadecimal digits, as sha256sum prints them")
	}
	*d = SHA256(text)
	return nil
}

// userInfo splits an address around what precedes its last @. It also copes
// with addresses that do not parse, which are the ones that messages quote.
func userInfo(address string) (scheme, info, rest string) {
	scheme, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		return "", "", address
	}
	authority := rest
	if _, err := url.Parse(address); err == nil {
		authority = rest[:strings.IndexAny(rest+"/", "/?#")]
	}
	at := strings.LastIndexByte(authority, '@')
	return scheme + "://", rest[:max(at, 0)], rest[at+1:]
}

// Password returns what follows the user in an address, as it is written.
func Password(address string) string {
	_, info, _ := userInfo(strings.TrimSpace(address))
	_, password, _ := strings.Cut(info, ":")
	return password
}

// HasPassword reports whether an address holds a credential. Over HTTP a name alone counts, since tokens are written so.
func HasPassword(address string) bool {
	scheme, info, _ := userInfo(strings.TrimSpace(address))
	return strings.Contains(info, ":") || info != "" && strings.HasPrefix(strings.ToLower(scheme), "http")
}

// public drops an address's user, password and query.
func public(address string) string {
	scheme, _, rest := userInfo(address)
	rest, _, _ = strings.Cut(rest, "?")
	return scheme + rest
}
