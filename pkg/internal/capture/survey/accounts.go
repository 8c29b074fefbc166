package survey

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// User is an account that no package made, or a package's that was given a password, a group or another shell.
type User struct {
	Name, Comment, Home, Shell string
	UID                        int
	// Group is the primary one, and Groups are the others.
	Group  string
	Groups []string
	// Password is its field of /etc/shadow, if that was read.
	Password         string
	System, Packaged bool
	// SharesUID says that an earlier account has its number.
	SharesUID bool
	// HasOwnShell says that it is of Debian's base system, and has another shell there.
	HasOwnShell bool
	// Expires is zero if it never does.
	Expires time.Time
}

// HasPassword reports whether the account has a hash, locked or not.
func (u User) HasPassword() bool { return len(strings.TrimLeft(u.Password, "!*")) > 1 }

func (u User) keyFile() string { return path.Join(u.Home, ".ssh/authorized_keys") }

// Group is one that no package made.
type Group struct {
	Name   string
	GID    int
	System bool
	// Private says that it is the primary group of the user of its name, and has the same number.
	Private bool
}

// isSystem reports whether a number lies outside the range that login.defs keeps for people.
func (s *Survey) isSystem(setting string, id int) bool {
	first := 1000
	for _, row := range rows(s.system, "login.defs", "", 2) {
		if n, err := strconv.Atoi(row[1]); row[0] == setting && err == nil {
			first = n
		}
	}
	const nobody = 65534
	return id < first || id == nobody
}

// isPackaged reports whether the system or a package made an account, and notes which.
func (s *Survey) isPackaged(name string, id int, system bool) bool {
	maker, known := s.makers[name]
	if !known {
		maker, known = s.database.accountWords[name]
	}
	// Red Hat's own accounts have fixed numbers, and no list of them is installed.
	known = known || !s.database.isDpkg && (id < 100 || name == "nobody" || name == "users")
	if !system || !known || id == 0 && name != "root" {
		return false
	}
	s.makers[name] = maker
	return true
}

// Maker returns the package that makes a user or a group, or "".
func (s *Survey) Maker(account string) string { return s.makers[account] }

// joinedByPackage reports whether one package names both a user and a group where it makes accounts.
func (s *Survey) joinedByPackage(user, group string) bool {
	for _, words := range s.database.memberWords {
		if slices.Contains(words, user) && slices.Contains(words, group) {
			return true
		}
	}
	return false
}

func (s *Survey) readSysusers() {
	s.makers = map[string]string{"root": ""}
	for _, row := range rows(s.system, "sysusers", "", 2) {
		file, line, _ := strings.Cut(row[0], ":")
		if line == "m" {
			s.database.memberWords[file] = append(s.database.memberWords[file], row[1:]...)
		} else if s.makers[row[1]] = ""; s.database.paths[file] != nil {
			s.makers[row[1]] = s.database.paths[file].packages[0]
		}
	}
}

func (s *Survey) findAccounts() {
	s.readSysusers()
	groupNames, memberships, handMade := map[string]string{}, map[string][]string{}, map[string]Group{}
	for _, row := range rows(s.system, "group", ":", 4) {
		gid, err := strconv.Atoi(row[2])
		if err != nil {
			continue
		}
		g := Group{Name: row[0], GID: gid, System: s.isSystem("GID_MIN", gid)}
		if !s.isPackaged(g.Name, gid, g.System) {
			if s.excludes("group", g.Name) {
				continue
			}
			handMade[g.Name] = g
		}
		if groupNames[row[2]] == "" {
			groupNames[row[2]] = g.Name
		}
		for member := range strings.SplitSeq(row[3], ",") {
			memberships[member] = append(memberships[member], g.Name)
		}
	}
	passwords, expiries, taken := map[string]string{}, map[string]time.Time{}, map[int]bool{}
	for _, row := range rows(s.system, "shadow", ":", 9) {
		passwords[row[0]] = row[1]
		if day, err := strconv.Atoi(row[7]); err == nil && day >= 0 {
			expiries[row[0]] = time.Unix(0, 0).AddDate(0, 0, day)
		}
	}
	if len(passwords) == 0 {
		s.omit("/etc/shadow", Unreadable)
	}
	for _, row := range rows(s.system, "passwd", ":", 7) {
		uid, err := strconv.Atoi(row[2])
		if err != nil {
			continue
		}
		u := User{
			Name: row[0], UID: uid, Group: groupNames[row[3]], Comment: row[4], Home: row[5], Shell: row[6],
			Groups: slices.Sorted(slices.Values(memberships[row[0]])), Password: passwords[row[0]],
			System: s.isSystem("UID_MIN", uid), SharesUID: taken[uid], Expires: expiries[row[0]],
		}
		taken[uid], u.Packaged = true, s.isPackaged(u.Name, uid, u.System)
		if g, own := handMade[u.Name]; own && u.Group == u.Name && !u.Packaged {
			g.Private = g.GID == uid || g.System && u.System
			handMade[u.Name] = g
		}
		shipped := s.database.baseShells[u.Name]
		u.HasOwnShell = shipped != "" && shipped != u.Shell
		joinedByHand := func(g string) bool { return handMade[g].Name != "" || !s.joinedByPackage(u.Name, g) }
		isPlain := u.Packaged && !u.HasPassword() && !u.HasOwnShell && !slices.ContainsFunc(u.Groups, joinedByHand)
		if s.excludes("user", u.Name) {
			continue
		}
		if s.everyone = append(s.everyone, u); !isPlain {
			s.Users = append(s.Users, u)
		}
	}
	slices.SortFunc(s.Users, func(a, b User) int { return strings.Compare(a.Name, b.Name) })
	for _, name := range sortedKeys(handMade) {
		s.Groups = append(s.Groups, handMade[name])
	}
}
