package account

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

type userSpec struct {
	Name name `field:"name,required,identifier" doc:"The local user."`
	kind.Presence
	UID          *int           `field:"uid" range:"0,4294967294" doc:"Its number. An existing user with another is a failure."`
	Group        kind.Account   `field:"group,identifier" doc:"Its primary group. For a new user the default is the group of the same name."`
	Groups       []kind.Account `field:"groups,identifier" doc:"Local groups to add it to. It is removed from none, unless groups_exact is set."`
	GroupsExact  bool           `field:"groups_exact,public" doc:"Remove it from the local groups that are not listed."`
	Comment      *comment       `field:"comment" doc:"The comment in its record, usually a full name."`
	Locked       *bool          `field:"locked,public" doc:"Whether its password is locked. SSH keys still work. It needs --sudo."`
	Shell        recordPath     `field:"shell" doc:"Its login shell."`
	Home         recordPath     `field:"home" doc:"The home in its record. No files are moved."`
	CreateHome   bool           `field:"create_home,public" doc:"Whether a new user's home is created. The default is false."`
	System       bool           `field:"system,public" doc:"Whether a new user gets a number from the system range."`
	PasswordHash *kind.Secret   `field:"password_hash" doc:"A secret that holds a $6$ or $y$ hash. It needs --sudo."`
}

// User is the type user.
var User = kind.Kind{
	Name: "user", Functions: []string{"user.present", "user.absent"},
	New: func(string) kind.Spec { return &userSpec{} }, NewUndo: func() change.Undo { return new(userUndo) },
}

func (u *userSpec) Check(value.Value) error { return nil }

func (u *userSpec) Claims() []kind.Claim {
	return []kind.Claim{{Thing: host.Thing{Class: "user", Name: string(u.Name)}}}
}

func (u *userSpec) Observe(q *host.Query) {
	q.Accounts()
	if u.Absent() {
		return
	}
	if u.Group != "" {
		q.Group(string(u.Group))
	}
	if u.CreateHome {
		q.Entry(u.newHome())
		q.Home(string(u.Name))
	}
	if u.PasswordHash != nil || u.Locked != nil {
		passwords.Ask(q, string(u.Name))
	}
}

// newHome is the home that useradd is expected to choose.
func (u *userSpec) newHome() string { return cmp.Or(string(u.Home), "/home/"+string(u.Name)) }

func (u *userSpec) Bind(in kind.Inputs) (kind.Resource, error) {
	if u.PasswordHash == nil || u.Absent() {
		return user{userSpec: u}, nil
	}
	text, err := in.Secret(u.PasswordHash.Path)
	if err != nil {
		return nil, err
	}
	hash, err := parseHash(text)
	return user{u, hash}, err
}

type user struct {
	*userSpec
	hash string
}

// memberships is the declared groups, as the host knows them.
type memberships struct {
	// primary is the id of the declared primary group, if there is one.
	primary *int
	// joining names the groups that do not have the user yet.
	joining []string
	// leaving names the groups that groups_exact takes it out of.
	leaving []string
	// missing is the first group that does not exist.
	missing string
}

func (u user) memberships(h *host.State, have *host.User) (memberships, error) {
	var m memberships
	if u.Group != "" {
		gid, err := h.GroupID(string(u.Group))
		if errors.Is(err, host.ErrNoAccount) {
			m.missing = string(u.Group)
		} else if err != nil {
			return m, err
		} else {
			m.primary = &gid
		}
	}
	listed := map[string]bool{}
	for _, declared := range u.Groups {
		g, err := h.Group(string(declared))
		if err != nil {
			return m, err
		}
		if gid, err := strconv.Atoi(string(declared)); err == nil {
			g = groupWithID(h, gid)
		}
		if g != nil {
			listed[g.Name] = true
		}
		switch {
		case g == nil && have == nil && u.Group == "" && string(declared) == string(u.Name):
			// Useradd creates this one, as the primary group.
		case g == nil:
			m.missing, m.joining = cmp.Or(m.missing, string(declared)), append(m.joining, string(declared))
		case have != nil && g.GID == *cmp.Or(m.primary, &have.GID):
		case !slices.Contains(g.Members, string(u.Name)):
			m.joining = append(m.joining, g.Name)
		}
	}
	if u.GroupsExact && have != nil {
		for _, g := range h.Groups() {
			if !listed[g.Name] && g.GID != *cmp.Or(m.primary, &have.GID) && slices.Contains(g.Members, have.Name) {
				m.leaving = append(m.leaving, g.Name)
			}
		}
	}
	return m, nil
}

func (u user) Compare(h *host.State) (kind.Comparison, error) {
	var c kind.Comparison
	have, err := h.User(string(u.Name))
	if err != nil {
		return c, err
	}
	exists := comparePresence(&c, u.Presence, have != nil, "the user "+string(u.Name))
	if u.Absent() {
		return c, nil
	}
	m, err := u.memberships(h, have)
	if err != nil {
		return c, err
	}
	if m.missing != "" {
		c.Missing = "the group " + m.missing
	}
	if exists {
		u.compareRecord(h, have, m, &c)
		if err := u.noteMissingHome(h, have, &c); err != nil {
			return c, err
		}
	}
	c.HasSideEffects = !exists && u.CreateHome // the home is filled from /etc/skel
	return c, u.comparePassword(h, exists, &c)
}

func (u user) compareRecord(h *host.State, have *host.User, m memberships, c *kind.Comparison) {
	if u.UID != nil && *u.UID != have.UID {
		c.Differ("uid", describeID(have.UID), describeID(*u.UID))
	}
	if u.Group != "" && (m.primary == nil || *m.primary != have.GID) {
		c.Differ("group", h.GroupName(have.GID), string(u.Group))
	}
	if len(m.joining) > 0 {
		names := strings.Join(m.joining, ", ")
		c.Differ("groups", "not in "+names, "in "+names)
	}
	if len(m.leaving) > 0 {
		names := strings.Join(m.leaving, ", ")
		c.Differ("groups", "in "+names, "not in "+names)
	}
	if u.Comment != nil && string(*u.Comment) != have.Comment {
		c.Differ("comment", have.Comment, string(*u.Comment))
	}
	if u.Shell != "" && string(u.Shell) != have.Shell {
		c.Differ("shell", have.Shell, string(u.Shell))
	}
	if u.Home != "" && string(u.Home) != have.Home {
		c.Differ("home", have.Home, string(u.Home))
	}
}

// noteMissingHome says nothing of a home that cannot be looked at.
func (u user) noteMissingHome(h *host.State, have *host.User, c *kind.Comparison) error {
	home := cmp.Or(string(u.Home), have.Home)
	if !u.CreateHome || !path.IsAbs(home) {
		return nil
	}
	exists, err := h.Exists(path.Clean(home))
	if errors.Is(err, host.ErrUnobserved) {
		return err
	}
	if err == nil && !exists {
		c.Notes = append(c.Notes, "its home "+home+" does not exist, and create_home makes one only for a new user (add a directory resource)")
	}
	return nil
}
