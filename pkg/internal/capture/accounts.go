package capture

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

var (
	accountName = lazy.Regexp(`^[A-Za-z_][\w.@-]{0,30}[\w.@$-]?$`)
	usableHash  = lazy.Regexp(`^\$[6y]\$`)
)

// addAccounts declares groups before users, and in both those with a fixed number first, so that no other takes it.
func (m *composer) addAccounts() {
	for _, system := range []bool{false, true} {
		for _, g := range m.Groups {
			if g.System == system {
				m.addGroup(g)
			}
		}
	}
	declared := map[string]bool{}
	for _, system := range []bool{false, true} {
		for _, u := range m.Users {
			if u.System == system {
				declared[u.Name] = m.addUser(u)
			}
		}
	}
	for _, k := range m.Keys {
		if isDeclared, isListed := declared[k.User]; isDeclared || !isListed {
			m.addKeys(k)
		} else {
			m.omit(k.File.Path, m.whyNot(k.User))
		}
	}
}

func (m *composer) isLogin(user string) bool { return user == m.state.Self.Login }

func (m *composer) whyNot(user string) survey.Reason {
	if m.isLogin(user) {
		return survey.LoginAccess
	}
	return undeclarable
}

func (m *composer) addGroup(g survey.Group) {
	isShared := slices.ContainsFunc(m.Users, func(u survey.User) bool {
		return u.Name != g.Name && u.Group == g.Name || slices.Contains(u.Groups, g.Name)
	})
	with := fields{}.text("name", g.Name).flag("system", g.System)
	switch {
	case g.Private && !isShared:
		return // it comes with its user
	case !accountName().MatchString(g.Name):
		m.omit("group "+g.Name, undeclarable)
		return
	case !g.System && !m.isLogin(g.Name):
		with = with.yaml("gid", strconv.Itoa(g.GID))
	}
	m.recipe.add(resource{ids: []string{g.Name + "-group"}, typeName: "group", with: with})
}

// addUser reports whether the account will exist.
func (m *composer) addUser(u survey.User) bool {
	with := fields{}.text("name", u.Name)
	switch {
	case !accountName().MatchString(u.Name) || u.SharesUID || !utf8.ValidString(u.Comment+u.Home+u.Shell):
		m.omit("user "+u.Name, undeclarable)
		return false
	case u.Packaged && m.lacksAccount(u.Name):
		m.omit("user "+u.Name, withoutMaker)
		return false
	case m.isLogin(u.Name):
		// It only ever gains: a captured rule may admit it by a group, and captured files may be its own.
		m.omit("user "+u.Name+" (its number, shell and password)", survey.LoginAccess)
		if u.Packaged || len(u.Groups) == 0 && !m.hasFiles(u.Name) {
			return u.Packaged
		}
		with = m.withGroups(with, u).flag("create_home", true)
	case u.Packaged:
		if u.HasOwnShell {
			with = with.text("shell", u.Shell)
		}
		if with = m.withPassword(m.withGroups(with, u), u); len(with) == 1 {
			return true
		}
	default:
		if !u.Expires.IsZero() {
			m.omit("the expiry date of "+u.Name, undeclarable)
		}
		if with = with.flag("system", u.System); !u.System {
			with = with.yaml("uid", strconv.Itoa(u.UID))
		}
		if !slices.ContainsFunc(m.Groups, func(g survey.Group) bool { return g.Private && g.Name == u.Name }) && m.canJoin(u, u.Group) {
			with = with.text("group", u.Group)
		}
		with = m.withGroups(with, u).text("comment", u.Comment).text("shell", u.Shell)
		if u.Home != "/home/"+u.Name {
			with = with.text("home", u.Home)
		}
		home := m.Entry(u.Home)
		with = m.withPassword(with.flag("create_home", home != nil && home.Owner == u.Name), u)
	}
	m.recipe.add(resource{ids: []string{u.Name + "-user"}, typeName: "user", with: with})
	return true
}

func (m *composer) withGroups(with fields, u survey.User) fields {
	return with.list("groups", slices.DeleteFunc(slices.Clone(u.Groups), func(group string) bool { return !m.canJoin(u, group) }))
}

// canJoin reports whether the recipe will have a group of a user's, and notes it if not.
func (m *composer) canJoin(u survey.User, group string) bool {
	if m.lacksAccount(group) {
		m.omit("user "+u.Name+" in the group "+group, withoutMaker)
	}
	return !m.lacksAccount(group)
}

// hasExpired reports whether a user can no longer log in. No type sets that, so its password and keys would work again on another host.
func (m *composer) hasExpired(user string) bool {
	return slices.ContainsFunc(m.Users, func(u survey.User) bool { return u.Name == user && !u.Expires.IsZero() && u.Expires.Before(time.Now()) })
}

func (m *composer) hasFiles(user string) bool {
	return slices.ContainsFunc(m.files, func(f survey.File) bool { return f.Owner == user || f.Group == user }) ||
		slices.ContainsFunc(m.Keys, func(k survey.Keys) bool { return k.User == user && isUsual(k) })
}

func (m *composer) withPassword(with fields, u survey.User) fields {
	switch hash := strings.TrimLeft(u.Password, "!"); {
	case !u.HasPassword():
	case m.hasExpired(u.Name):
		m.omit("the password of "+u.Name, expired)
	case !usableHash().MatchString(hash):
		m.omit("the password of "+u.Name, undeclarable)
	case !m.folder.canEncrypt():
		m.omit("the password of "+u.Name, noRecipients)
	default:
		file := m.folder.addSecret("/passwords/"+u.Name, []byte(hash+"\n"))
		return with.yaml("password_hash", fields{}.text("secret", file).inline()).flag("locked", hash != u.Password)
	}
	return with
}
