package capture

import (
	"slices"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

// isUsual reports whether a file of keys is as the type authorized_keys would have it.
func isUsual(k survey.Keys) bool {
	return !k.Irregular && utf8.Valid(k.Content) && k.File.Mode == 0o600 && k.Dir.Mode == 0o700 && k.File.Owner == k.User && k.Dir.Owner == k.User
}

var commentLine = lazy.Regexp(`(?m)^\s*#`)

// addKeys lists a user's keys where it can, and otherwise takes the whole file.
// Public keys are no secret, but any other text in so private a file may be one.
func (m *composer) addKeys(k survey.Keys) {
	hasText := slices.ContainsFunc(k.Keys, func(key survey.Key) bool { return key.HasText })
	switch isSecret := hasText || commentLine().Match(k.Content); {
	case m.hasExpired(k.User):
		m.omit(k.File.Path, expired)
	case isUsual(k) && (!hasText || m.isLogin(k.User) || !m.folder.canEncrypt()):
		m.addKeyList(k)
	case k.Irregular || m.isLogin(k.User):
		m.omit(k.File.Path, m.whyNot(k.User))
	case isSecret && !m.folder.canEncrypt():
		m.omit(k.File.Path, noRecipients)
	default:
		delete(m.unwritten, k.Dir.Path)
		with := m.withContent(fields{}.text("path", k.File.Path), k.File.Path, k.Content, isSecret)
		m.recipe.add(resource{ids: []string{k.User + "-ssh-dir"}, typeName: "directory", with: withAccess(fields{}.text("path", k.Dir.Path), k.Dir)})
		m.recipe.add(resource{ids: []string{k.User + "-keys"}, typeName: "file", with: withAccess(with, k.File)})
	}
}

func (m *composer) addKeyList(k survey.Keys) {
	var lines []string
	for _, key := range k.Keys {
		switch what := "key " + k.User + " " + key.Fingerprint; {
		case key.HasOptions && m.isLogin(k.User):
			// They would replace those that the key has on another host.
			m.omit(what, survey.LoginAccess)
		case key.HasText:
			m.omit(what, noRecipients)
		default:
			lines = append(lines, key.Line)
		}
	}
	if len(lines) > 0 {
		m.recipe.add(resource{ids: []string{k.User + "-keys"}, typeName: "authorized_keys", with: fields{}.text("user", k.User).list("keys", lines)})
	}
}
