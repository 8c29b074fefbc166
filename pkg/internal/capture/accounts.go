package capture

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
)

var (
	accountName = regexp.MustCompile(`^[A-Za-z_][\w.@-]{0,30}[\w.@$-]?$`)
	usableHash  = regexp.MustCompile(`^\$[6y]\$`)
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
	case !accountName.MatchString(g.Name):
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
	case !accountName.MatchString(u.Name) || u.SharesUID || !utf8.ValidString(u.Comment+u.Home+u.Shell):
		m.omit("user "+u.Name, undeclarable)
		return false
	case m.isLogin(u.Name):
		// It only ever gains: a captured rule may admit it by a group, and captured files may be its own.
		m.omit("user "+u.Name+" (its number, shell and password)", survey.LoginAccess)
		if u.Packaged || len(u.Groups) == 0 && !m.hasFiles(u.Name) {
			return u.Packaged
		}
		with = with.list("groups", u.Groups).flag("create_home", true)
	case u.Packaged:
		if with = m.withPassword(with.list("groups", u.Groups), u); len(with) == 1 {
			return true
		}
	default:
		if with = with.flag("system", u.System); !u.System {
			with = with.yaml("uid", strconv.Itoa(u.UID))
		}
		if !slices.ContainsFunc(m.Groups, func(g survey.Group) bool { return g.Private && g.Name == u.Name }) {
			with = with.text("group", u.Group)
		}
		with = with.list("groups", u.Groups).text("comment", u.Comment).text("shell", u.Shell)
		if u.Home != "/home/"+u.Name {
			with = with.text("home", u.Home)
		}
		home := m.Entry(u.Home)
		with = m.withPassword(with.flag("create_home", home != nil && home.Owner == u.Name), u)
	}
	m.recipe.add(resource{ids: []string{u.Name + "-user"}, typeName: "user", with: with})
	return true
}

func (m *composer) hasFiles(user string) bool {
	return slices.ContainsFunc(m.files, func(f survey.File) bool { return f.Owner == user || f.Group == user }) ||
		slices.ContainsFunc(m.Keys, func(k survey.Keys) bool { return k.User == user && isUsual(k) })
}

func (m *composer) withPassword(with fields, u survey.User) fields {
	switch hash := strings.TrimLeft(u.Password, "!"); {
	case !u.HasPassword():
	case !usableHash.MatchString(hash):
		m.omit("the password of "+u.Name, undeclarable)
	case !m.folder.canEncrypt():
		m.omit("the password of "+u.Name, noRecipients)
	default:
		file := m.folder.addSecret("/passwords/"+u.Name, []byte(hash+"\n"))
		return with.yaml("password_hash", fields{}.text("secret", file).inline()).flag("locked", hash != u.Password)
	}
	return with
}

// isUsual reports whether a file of keys is as the type authorized_keys would have it.
func isUsual(k survey.Keys) bool {
	return !k.Irregular && utf8.Valid(k.Content) && k.File.Mode == 0o600 && k.Dir.Mode == 0o700 && k.File.Owner == k.User && k.Dir.Owner == k.User
}

func (m *composer) addKeys(k survey.Keys) {
	var lines []string
	for _, key := range k.Keys {
		// Options would replace those that the key has on another host.
		if key.HasOptions && m.isLogin(k.User) {
			m.omit("key "+k.User+" "+key.Fingerprint, survey.LoginAccess)
		} else {
			lines = append(lines, key.Line)
		}
	}
	switch {
	case isUsual(k) && len(lines) > 0:
		m.recipe.add(resource{ids: []string{k.User + "-keys"}, typeName: "authorized_keys", with: fields{}.text("user", k.User).list("keys", lines)})
	case k.Irregular || m.isLogin(k.User):
		m.omit(k.File.Path, m.whyNot(k.User))
	default:
		delete(m.unwritten, k.Dir.Path)
		source := m.folder.add(k.File.Path, k.Content, 0o644)
		m.recipe.add(resource{ids: []string{k.User + "-ssh-dir"}, typeName: "directory", with: withAccess(fields{}.text("path", k.Dir.Path), k.Dir)})
		m.recipe.add(resource{ids: []string{k.User + "-keys"}, typeName: "file", with: withAccess(fields{}.text("path", k.File.Path).text("source", source), k.File)})
	}
}
