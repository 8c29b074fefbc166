// Package authorizedkeys owns the authorized_keys type: the keys that may log in as a user.
package authorizedkeys

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"path"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Kind is the type authorized_keys.
var Kind = kind.Kind{Name: "authorized_keys", New: func(string) kind.Spec { return &spec{} }}

const (
	inHome                      = host.KeysFile
	dirMode, fileMode host.Mode = 0o700, 0o600
)

type spec struct {
	User kind.Account `field:"user,required,identifier" doc:"The user whom the keys log in as."`
	Keys []keyText    `field:"keys,required" doc:"Public keys, each a line as OpenSSH writes it, with or without options."`
	kind.Presence
	Exclusive bool `field:"exclusive,public" doc:"Remove every other key, but never the one that this run logged in with."`
}

func (s *spec) Check(with value.Value) error {
	if s.Exclusive && s.Absent() {
		return diag.Errorf(kind.At(with, "exclusive"), "exclusive cannot be set for keys that are absent: to remove all, write keys: [] and leave state out")
	}
	return nil
}

// Claims can only guess at the file, since the home is not known before connecting.
func (s *spec) Claims() []kind.Claim {
	keys := kind.Claim{Thing: host.Thing{Class: kind.KeysClass, Name: string(s.User)}, Hold: kind.Shared}
	if s.Exclusive {
		keys.Hold = kind.Owned
	}
	usual := kind.PathClaim(path.Join(host.UsualHome(string(s.User)), inHome), host.File)
	usual.Hold = kind.Shared
	return []kind.Claim{keys, usual}
}

func (s *spec) Observe(q *host.Query) { q.InHome(string(s.User), inHome) }

func (s *spec) Bind(kind.Inputs) (kind.Resource, error) {
	r := resource{user: string(s.User), wanted: wanted{absent: s.Absent(), exclusive: s.Exclusive}}
	for _, item := range s.Keys {
		r.keys = append(r.keys, item.keys...)
	}
	return r, nil
}

type resource struct {
	user string
	wanted
}

// Keys implements [kind.KeyHolder].
func (r resource) Keys() (user string, fingerprints []string) {
	for _, k := range r.keys {
		digest := sha256.Sum256([]byte(k.data))
		fingerprints = append(fingerprints, "SHA256:"+base64.RawStdEncoding.EncodeToString(digest[:]))
	}
	return r.user, fingerprints
}

// survey is what a host has of a user's keys.
type survey struct {
	account   *host.User
	dir, file host.Place
	merged
	// obstacle says why the file cannot be edited, if that is so.
	obstacle error
}

func (r resource) survey(h *host.State) (v survey, err error) {
	if v.account, err = h.Account(r.user); err != nil {
		return v, err
	}
	switch {
	case v.account == nil:
		v.obstacle = host.Public(fmt.Errorf("the user %s %w (add a user resource before this one)", r.user, host.ErrNoAccount))
		return v, nil
	case !path.IsAbs(v.account.Home):
		v.obstacle = host.Public(fmt.Errorf("the user %s has no home (give it one)", r.user))
		return v, nil
	}
	p := path.Join(v.account.Home, inHome)
	if v.dir, err = h.Locate(path.Dir(p)); err != nil {
		return v, err
	}
	var old []byte
	if v.file, old, err = h.Content(p); err != nil {
		return v, err
	}
	switch {
	case len(v.dir.Missing) > 0:
		v.obstacle = host.Public(fmt.Errorf("the home %s does not exist (make it with create_home: true for a new user, or with a directory resource)", v.account.Home))
	case v.file.Obstacle != nil:
		v.obstacle = host.Public(v.file.Obstacle)
	case v.file.Exists() && v.file.Type != host.File:
		v.obstacle = host.Public(fmt.Errorf("%s is a %s, not a file (remove it)", p, v.file.Type))
	default:
		if v.merged, err = r.into(old); err != nil {
			v.obstacle = host.Public(fmt.Errorf("in %s, %w", p, err))
		}
	}
	return v, nil
}

// needsNoFile reports whether there is no file, and no key that calls for one.
func (r resource) needsNoFile(v survey) bool {
	return (r.absent || len(r.keys) == 0) && (v.file.Path == "" || !v.file.Exists())
}

func (r resource) Compare(h *host.State) (c kind.Comparison, err error) {
	v, err := r.survey(h)
	switch {
	case err != nil:
		return c, err
	case r.needsNoFile(v):
		if v.account == nil {
			c.Missing = "the user " + r.user
		}
		return c, nil
	case v.obstacle != nil:
		c.Differ(kind.StateDimension, v.obstacle.Error(), "a file of keys")
		return c, nil
	}
	for _, k := range v.added {
		c.Differ("keys", "absent", k.label)
	}
	for _, k := range v.removed {
		c.Differ("keys", k.label, "absent")
	}
	if len(c.Differences) > 0 {
		c.Contents = []kind.ContentChange{{Old: v.file.Entry, New: change.Bytes(v.text)}}
	}
	for _, k := range v.restricted {
		c.Notes = append(c.Notes, "the key "+k.label+" has options on the host, which stay")
	}
	if !r.absent {
		compareAccess(&c, h, v.dir.Entry, v.account, dirMode)
		compareAccess(&c, h, v.file.Entry, v.account, fileMode)
	}
	return c, nil
}

// compareAccess leaves alone a link, which only the user's own run gets past.
func compareAccess(c *kind.Comparison, h *host.State, e host.Entry, account *host.User, mode host.Mode) {
	if !e.Exists() || e.Type == host.Link {
		return
	}
	if e.UID != account.UID {
		c.Differ("owner", e.Name()+" of "+h.UserName(e.UID), account.Name)
	}
	if e.Mode&^host.Setgid != mode {
		c.Differ("mode", e.Name()+" "+e.Mode.String(), mode.String())
	}
}

func (r resource) Steps(h *host.State, _ kind.Comparison) (steps []change.Step, err error) {
	v, err := r.survey(h)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(v.obstacle, r.lockout(h, v)); err != nil {
		return nil, fmt.Errorf("cannot change the keys of %s: %w", r.user, err)
	}
	access := func(e host.Entry, mode host.Mode) (m host.Metadata, differs bool) {
		var c kind.Comparison
		if compareAccess(&c, h, e, v.account, mode); e.Exists() && (r.absent || c.Differences == nil) {
			return e.Metadata, false
		}
		return host.Metadata{Mode: mode, UID: v.account.UID, GID: v.account.GID}, true
	}
	if m, differs := access(v.dir.Entry, dirMode); differs {
		steps = append(steps, &change.Edit{Old: v.dir.Entry, New: host.Entry{Path: v.dir.Path, Type: host.Directory, Metadata: m}, Exposed: v.dir.Exposed})
	}
	// The file is written anew even for its owner alone: it could be a hard link to somebody else's.
	if m, differs := access(v.file.Entry, fileMode); differs || v.added != nil || v.removed != nil {
		content := change.Bytes(v.text)
		written := host.Entry{Path: v.file.Path, Type: host.File, Metadata: m, Size: content.Size, Digest: content.Digest}
		steps = append(steps, &change.Edit{Old: v.file.Entry, New: written, Content: &content, Exposed: v.file.Exposed})
	}
	return steps, nil
}

// lockout fails if exclusive would take away the way in.
func (r resource) lockout(h *host.State, v survey) error {
	if !r.exclusive || v.account == nil || r.user != h.Self.Login && v.account.Name != h.Self.Login {
		return nil
	}
	for _, k := range v.removed {
		if !v.holds[k.data] && slices.Contains(h.Self.LoginKeys, k.data) {
			return host.Public(fmt.Errorf("exclusive would remove %s, the key that this run logged in with (add it to keys, or log in with one of those)", k.label))
		}
	}
	return nil
}
