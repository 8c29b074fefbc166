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

// nobody is the id of an account that does not exist, and so owns nothing.
const nobody = -1

// grant is an Access with the ids that its names have on one host.
type grant struct {
	Access
	uid, gid int
	// missing is set if an account does not exist.
	missing error
}

func (a Access) on(s *host.State) (g grant, err error) {
	g.Access = a
	id := func(name kind.Account, lookUp func(string) (int, error)) int {
		if name == "" {
			return nobody
		}
		id, failed := lookUp(string(name))
		if errors.Is(failed, host.ErrNoAccount) {
			id, g.missing = nobody, failed
		} else if err == nil {
			err = failed
		}
		return id
	}
	g.uid, g.gid = id(a.Owner, s.UserID), id(a.Group, s.GroupID)
	return g, err
}

// over lays what is declared over an entry's metadata.
func (g grant) over(t host.Type, m host.Metadata) host.Metadata {
	if g.Owner != "" {
		m.UID = g.uid
	}
	if g.Group != "" {
		m.GID = g.gid
	}
	if t == host.File && g.FileMode != nil {
		m.Mode = host.Mode(*g.FileMode)
	} else if t == host.Directory && g.DirMode != nil {
		m.Mode = host.Mode(*g.DirMode)
	}
	return m
}

// obstacle says why the account cannot bring this about.
func (g grant) obstacle(self host.Identity) error {
	if self.UID != 0 && g.DirMode != nil && *g.DirMode&0o700 != 0o700 {
		return errors.New("only root can fill directories whose mode denies their owner anything (run with --sudo, or start the mode with 07)")
	}
	return g.missing
}
