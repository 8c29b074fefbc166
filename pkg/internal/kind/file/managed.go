package file

import (
	"errors"
	"fmt"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Managed is a regular file as another kind puts it together: a cron job, say, or a line of fstab.
// It is a [kind.Resource], with the guarantees and the undo of the type file.
type Managed struct {
	Path    string
	Absent  bool
	Parents bool
	// Owner, Group and Mode are kept as they are, or get their defaults, where they are not set.
	Owner, Group kind.Account
	Mode         *kind.Mode
	Sensitive    bool

	// Content is the whole of the file, unless Rewrite is set.
	Content change.Content
	// Rewrite returns what the file should hold, given what it does. That is nil if it does not
	// exist, and then a result of nil leaves it so. An error shows as drift, and fails an apply.
	Rewrite func(old []byte) ([]byte, error)
}

func (m Managed) fields() fileFields {
	f := fileFields{located: located{Path: kind.Path(m.Path)}, access: access{Owner: m.Owner, Group: m.Group, Mode: m.Mode}}
	if m.Absent {
		f.State = "absent"
	}
	return f
}

// Claim owns the file, or shares one that is only rewritten.
func (m Managed) Claim() kind.Claim {
	claim := kind.PathClaim(m.Path, host.File)
	if m.Rewrite != nil {
		claim.Hold = kind.Shared
	}
	return claim
}

// Observe asks what Compare needs.
func (m Managed) Observe(q *host.Query) {
	if m.fields().observeSized(q, true, m.Content.Size); m.Rewrite != nil {
		q.Content(m.Path)
	}
}

// unmergeable is a file that can be read, but that a change cannot be merged into.
type unmergeable struct{ error }

func (u unmergeable) Unwrap() error { return u.error }

func (m Managed) whole(s *host.State) (regular, error) {
	r := regular{fileFields: m.fields(), parents: m.Parents, sensitive: m.Sensitive}
	if m.Absent {
		return r, nil
	}
	if r.content = &m.Content; m.Rewrite == nil {
		return r, nil
	}
	r.content = nil
	place, old, err := s.Content(m.Path)
	if err != nil || place.Exists() && place.Type != host.File {
		return r, err
	}
	rewritten, err := m.Rewrite(old)
	switch {
	case err != nil:
		return r, unmergeable{fmt.Errorf("cannot edit %s: %w", m.Path, err)}
	case rewritten == nil && !place.Exists():
		r.State = "absent"
	default:
		r.content = new(change.Bytes(rewritten))
	}
	return r, nil
}

// Compare implements [kind.Resource].
func (m Managed) Compare(s *host.State) (kind.Comparison, error) {
	r, err := m.whole(s)
	return compareRewritten(s, r, err, "a file that can be edited")
}

// compareRewritten takes the result of rewriting a file, and turns a refusal into a difference, with what is desired instead.
func compareRewritten(s *host.State, r regular, err error, desired string) (kind.Comparison, error) {
	refusal, refused := errors.AsType[unmergeable](err)
	if err != nil && !refused {
		return kind.Comparison{}, err
	}
	c, err := r.Compare(s)
	if refused && !c.Differs(kind.StateDimension) {
		c.Differ("merge", refusal.Error(), desired)
	}
	return c, err
}

// Steps implements [kind.Resource]. It compares again, so the comparison may be that of a larger resource.
func (m Managed) Steps(s *host.State, _ kind.Comparison) ([]change.Step, error) {
	r, err := m.whole(s)
	if err != nil {
		return nil, err
	}
	c, err := r.Compare(s)
	if err != nil || len(c.Differences) == 0 {
		return nil, err
	}
	return r.Steps(s, c)
}

// Symlink returns a link as another kind puts it together. It replaces whatever is at its path.
func Symlink(path, to string, absent bool) kind.Resource {
	return &linkSpec{located: Managed{Path: path, Absent: absent}.fields().located, Target: target(to), Force: true}
}

// NewDirectory returns a directory that is made with those above it.
func NewDirectory(path string) kind.Resource {
	return &directory{located: located{Path: kind.Path(path)}, parentage: parentage{Parents: true}}
}
