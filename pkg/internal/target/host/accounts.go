package host

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// User is a line of /etc/passwd.
type User struct {
	Name        string
	UID, GID    int
	Home, Shell string
	Comment     string
}

// Group is a line of /etc/group.
type Group struct {
	Name    string
	GID     int
	Members []string
}

// accounts holds the local databases by name, and the answers for names that are not in them.
type accounts struct {
	users  map[string]*User
	groups map[string]*Group
	// A nil entry is a name that nobody knows.
	remoteUsers  map[string]*User
	remoteGroups map[string]*Group
	// userNames and groupNames give the first name for each id.
	userNames, groupNames map[int]string
}

// predictedAccounts has a nil entry for an account that will be removed.
type predictedAccounts struct {
	users  map[string]*User
	groups map[string]*Group
	lastID int
}

// ErrNoAccount is in the chain of the error for a name that the host does not know.
var ErrNoAccount = errors.New("does not exist")

func (s *State) localAccounts() (*accounts, error) {
	if s.seen.accounts == nil {
		s.wanted.Accounts()
		return nil, ErrUnobserved
	}
	return s.seen.accounts, nil
}

// User returns a local user, or nil if there is none of that name.
func (s *State) User(name string) (*User, error) {
	seen, err := s.localAccounts()
	if err != nil {
		return nil, err
	}
	return layered(s.predicted.accounts.users, seen.users, name), nil
}

// Group returns a local group, or nil if there is none of that name.
func (s *State) Group(name string) (*Group, error) {
	seen, err := s.localAccounts()
	if err != nil {
		return nil, err
	}
	return layered(s.predicted.accounts.groups, seen.groups, name), nil
}

func layered[T any](predicted, seen map[string]*T, name string) *T {
	if account, ok := predicted[name]; ok {
		return account
	}
	return seen[name]
}

// Users returns every local user, by name. The accounts must have been observed.
func (s *State) Users() []*User { return flattened(s.predicted.accounts.users, s.seen.accounts.users) }

// Groups returns every local group, by name. The accounts must have been observed.
func (s *State) Groups() []*Group {
	return flattened(s.predicted.accounts.groups, s.seen.accounts.groups)
}

func flattened[T any](predicted, seen map[string]*T) []*T {
	table := maps.Clone(seen)
	maps.Copy(table, predicted)
	var all []*T
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if table[name] != nil {
			all = append(all, table[name])
		}
	}
	return all
}

// Account returns a user, local or not, or nil if the host knows none of that name. A number stands for a local user.
func (s *State) Account(name string) (*User, error) {
	user, err := s.account(name)
	if err != nil {
		s.wanted.Owner(name)
	}
	return user, err
}

func (s *State) account(name string) (*User, error) {
	if id, numeric := parseID(name); numeric && s.seen.accounts != nil {
		return s.User(s.UserName(id))
	}
	user, err := s.User(name)
	if _, removed := s.predicted.accounts.users[name]; user == nil && err == nil && !removed {
		var asked bool
		if user, asked = s.seen.accounts.remoteUsers[name]; !asked {
			err = ErrUnobserved
		}
	}
	return user, err
}

// UserID resolves a name, local or not, or a number.
func (s *State) UserID(name string) (int, error) {
	if id, ok := parseID(name); ok {
		return id, nil
	}
	switch user, err := s.Account(name); {
	case err != nil:
		return 0, err
	case user == nil:
		return 0, Public(fmt.Errorf("the user %s %w (add a user resource before this one)", name, ErrNoAccount))
	default:
		return user.UID, nil
	}
}

// GroupID resolves a name, local or not, or a number.
func (s *State) GroupID(name string) (int, error) {
	if id, ok := parseID(name); ok {
		return id, nil
	}
	group, err := s.Group(name)
	if _, removed := s.predicted.accounts.groups[name]; group == nil && err == nil && !removed {
		var asked bool
		if group, asked = s.seen.accounts.remoteGroups[name]; !asked {
			err = ErrUnobserved
		}
	}
	switch {
	case err != nil:
		s.wanted.Group(name)
		return 0, err
	case group == nil:
		return 0, Public(fmt.Errorf("the group %s %w (add a group resource before this one)", name, ErrNoAccount))
	}
	return group.GID, nil
}

// UserName returns the local name of an id if it has been observed, or else the number.
func (s *State) UserName(id int) string {
	if seen := s.seen.accounts; seen != nil && seen.userNames[id] != "" {
		return seen.userNames[id]
	}
	return strconv.Itoa(id)
}

// GroupName returns the local name of an id if it has been observed, or else the number.
func (s *State) GroupName(id int) string {
	if seen := s.seen.accounts; seen != nil && seen.groupNames[id] != "" {
		return seen.groupNames[id]
	}
	return strconv.Itoa(id)
}

// PredictUser records a user as it will be, or with nil that it will be gone.
func (s *State) PredictUser(name string, user *User) {
	put(&s.predicted.accounts.users, name, user)
}

// PredictGroup records a group as it will be, or with nil that it will be gone.
func (s *State) PredictGroup(name string, group *Group) {
	put(&s.predicted.accounts.groups, name, group)
}

// UnassignedID stands for an id that the host has yet to choose. It is negative, so it equals no real one.
func (s *State) UnassignedID() int {
	s.predicted.accounts.lastID--
	return s.predicted.accounts.lastID
}

func parseID(text string) (int, bool) {
	id, err := strconv.ParseUint(text, 10, 32)
	return int(id), err == nil
}
