package tree

import (
	"errors"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Access is the owner and the modes that all of a tree should have. What is left out is not declared.
type Access struct {
	Owner, Group      kind.Account
	FileMode, DirMode *kind.Mode
}

func (a Access) observe(q *host.Query) {
	if a.Owner != "" {
		q.Owner(string(a.Owner))
	}
	if a.Group != "" {
		q.Group(string(a.Group))
	}
}

// noID is the id of an account that does not exist, and so owns nothing.
const noID = -1

// resolvedAccess is an Access with the ids that its names have on one host.
type resolvedAccess struct {
	Access
	uid, gid int
	// missing is set if an account does not exist.
	missing error
}

func (a Access) resolve(s *host.State) (r resolvedAccess, err error) {
	r.Access = a
	id := func(name kind.Account, lookUp func(string) (int, error)) int {
		if name == "" {
			return noID
		}
		id, failed := lookUp(string(name))
		if errors.Is(failed, host.ErrNoAccount) {
			id, r.missing = noID, failed
		} else if err == nil {
			err = failed
		}
		return id
	}
	r.uid, r.gid = id(a.Owner, s.UserID), id(a.Group, s.GroupID)
	return r, err
}

// over lays what is declared over an entry's metadata.
func (r resolvedAccess) over(t host.Type, m host.Metadata) host.Metadata {
	if r.Owner != "" {
		m.UID = r.uid
	}
	if r.Group != "" {
		m.GID = r.gid
	}
	if t == host.File && r.FileMode != nil {
		m.Mode = host.Mode(*r.FileMode)
	} else if t == host.Directory && r.DirMode != nil {
		m.Mode = host.Mode(*r.DirMode)
	}
	return m
}

// obstacle says why the account cannot bring this about.
func (r resolvedAccess) obstacle(self host.Identity) error {
	if self.UID != 0 && r.DirMode != nil && *r.DirMode&0o700 != 0o700 {
		return errors.New("only root can fill directories whose mode denies their owner anything (run with --sudo, or start the mode with 07)")
	}
	return r.missing
}
