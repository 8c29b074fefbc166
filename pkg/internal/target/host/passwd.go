package host

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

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
	asked := slices.Sorted(maps.Keys(unknown))
	request := shell.Request{Function: "directory_service", Args: append([]string{database}, asked...)}
	return []answer{o.send(request, func(r shell.Reply) error {
		maps.Copy(remote, unknown)
		// Answers go by position: the service may spell a name its own way, as in another case.
		for i, part := range r.Parts[1:min(len(r.Parts), len(asked)+1)] {
			_, remote[asked[i]] = parse(string(part.Data))
		}
		return nil
	})}
}

func (o *Observer) recordAccounts(r shell.Reply) error {
	passwd, group, both := strings.Cut(r.Text(""), "\n==> /etc/group <==")
	if r.Status != 0 || !both {
		return errors.New("cannot read /etc/passwd and /etc/group on the target: check their permissions")
	}
	o.state.seen.accounts = parseAccounts(passwd, group)
	return nil
}

func parseAccounts(passwd, group string) *accounts {
	a := &accounts{
		users: map[string]*User{}, remoteUsers: map[string]*User{}, userNames: map[int]string{},
		groups: map[string]*Group{}, remoteGroups: map[string]*Group{}, groupNames: map[int]string{},
	}
	// The first line for a name or an id counts, as it does for the C library.
	for _, line := range slices.Backward(strings.Split(passwd, "\n")) {
		if name, user := parseUser(line); user != nil {
			a.users[name], a.userNames[user.UID] = user, name
		}
	}
	for _, line := range slices.Backward(strings.Split(group, "\n")) {
		if name, group := parseGroup(line); group != nil {
			a.groups[name], a.groupNames[group.GID] = group, name
		}
	}
	return a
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
	return words[0], &User{Name: words[0], UID: uid, GID: gid, Home: words[5], Shell: words[6], Comment: words[4]}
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
