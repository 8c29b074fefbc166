package host

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/shell"
)

// User is a line of /etc/passwd.
type User struct {
	Name        string
	UID, GID    int
	Home, Shell string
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

// UserID resolves a name, local or not, or a number.
func (s *State) UserID(name string) (int, error) {
	if id, ok := parseID(name); ok {
		return id, nil
	}
	user, err := s.User(name)
	if _, removed := s.predicted.accounts.users[name]; user == nil && err == nil && !removed {
		var asked bool
		if user, asked = s.seen.accounts.remoteUsers[name]; !asked {
			err = ErrUnobserved
		}
	}
	switch {
	case err != nil:
		s.wanted.Owner(name)
		return 0, err
	case user == nil:
		return 0, fmt.Errorf("the user %s %w (add a user resource before this one)", name, ErrNoAccount)
	}
	return user.UID, nil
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
		return 0, fmt.Errorf("the group %s %w (add a group resource before this one)", name, ErrNoAccount)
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
	if s.predicted.accounts.users == nil {
		s.predicted.accounts.users = map[string]*User{}
	}
	s.predicted.accounts.users[name] = user
}

// PredictGroup records a group as it will be, or with nil that it will be gone.
func (s *State) PredictGroup(name string, group *Group) {
	if s.predicted.accounts.groups == nil {
		s.predicted.accounts.groups = map[string]*Group{}
	}
	s.predicted.accounts.groups[name] = group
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

func (o *Observer) askAccounts(q *Query) []answer {
	seen := o.state.seen.accounts
	if !q.accounts {
		return nil
	}
	if seen == nil {
		return []answer{o.send(shell.Request{Function: "accounts", Limit: 32 << 20}, o.recordAccounts)}
	}
	predicted := o.state.predicted.accounts
	return slices.Concat(
		askRemote(o, "passwd", q.owners, parseUser, seen.remoteUsers, seen.users, predicted.users),
		askRemote(o, "group", q.groups, parseGroup, seen.remoteGroups, seen.groups, predicted.groups),
	)
}

// askRemote looks up in the directory service those names that no table holds.
func askRemote[T any](o *Observer, database string, names []string, parse func(string) (string, *T), remote map[string]*T, local ...map[string]*T) []answer {
	unknown := map[string]*T{}
	for _, name := range names {
		_, numeric := parseID(name)
		if !numeric && !slices.ContainsFunc(append(local, remote), func(table map[string]*T) bool { _, ok := table[name]; return ok }) {
			unknown[name] = nil
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	request := shell.Request{Function: "directory_service", Args: append([]string{database}, slices.Sorted(maps.Keys(unknown))...)}
	return []answer{o.send(request, func(r shell.Reply) error {
		maps.Copy(remote, unknown)
		for line := range strings.Lines(r.Text("")) {
			if name, account := parse(line); account != nil {
				remote[name] = account
			}
		}
		return nil
	})}
}

func (o *Observer) recordAccounts(r shell.Reply) error {
	if r.Status != 0 {
		return errors.New("cannot read /etc/passwd and /etc/group on the target: check their permissions")
	}
	a := &accounts{
		users: map[string]*User{}, remoteUsers: map[string]*User{}, userNames: map[int]string{},
		groups: map[string]*Group{}, remoteGroups: map[string]*Group{}, groupNames: map[int]string{},
	}
	// The first line for a name or an id counts, as it does for the C library.
	for _, line := range slices.Backward(strings.Split(r.Text("passwd"), "\n")) {
		if name, user := parseUser(line); user != nil {
			a.users[name], a.userNames[user.UID] = user, name
		}
	}
	for _, line := range slices.Backward(strings.Split(r.Text("group"), "\n")) {
		if name, group := parseGroup(line); group != nil {
			a.groups[name], a.groupNames[group.GID] = group, name
		}
	}
	o.state.seen.accounts = a
	return nil
}

func parseUser(line string) (string, *User) {
	words := strings.Split(strings.TrimSuffix(line, "\n"), ":")
	if len(words) != 7 {
		return "", nil
	}
	uid, ok1 := parseID(words[2])
	gid, ok2 := parseID(words[3])
	if !ok1 || !ok2 {
		return "", nil
	}
	return words[0], &User{Name: words[0], UID: uid, GID: gid, Home: words[5], Shell: words[6]}
}

func parseGroup(line string) (string, *Group) {
	words := strings.Split(strings.TrimSuffix(line, "\n"), ":")
	if len(words) != 4 {
		return "", nil
	}
	gid, ok := parseID(words[2])
	if !ok {
		return "", nil
	}
	return words[0], &Group{Name: words[0], GID: gid, Members: strings.FieldsFunc(words[3], func(r rune) bool { return r == ',' })}
}
