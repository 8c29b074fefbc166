package capture

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
	"github.com/sinter/sinter/pkg/internal/syntax/pattern"
)

var leftoverPaths = pattern.List{
	"**/*{~,.bak,.orig,.old,.swp,.save,.dpkg-*,.ucf-*,.rpmnew,.rpmsave,.rpmorig,.distUpgrade}", "**/.git", "/etc/{.etckeeper,.gitignore}",
}

func hasContent(f survey.File) bool { return f.Type == survey.Regular && f.Change != survey.Deleted }

// obstacle says what to leave out and why, if a file cannot be taken whatever it holds.
func (c *capture) obstacle(f survey.File) (what string, why survey.Reason) {
	switch leftover := leftoverPaths.Covering(f.Path); {
	case !utf8.ValidString(f.Path + f.Target), f.Type != survey.Regular && f.Type != survey.Directory && f.Type != survey.Link:
		return f.Path, undeclarable
	case f.Change == survey.Deleted:
	case leftover != "" && !slices.ContainsFunc(c.scope.Paths, func(p string) bool { return p == leftover || survey.Inside(p, leftover) }):
		return leftover, leftovers
	case !f.Readable && !f.IsParent:
		return f.Path, survey.Unreadable
	case hasContent(f) && f.Size > survey.MaxFile:
		return f.Path, tooLarge
	}
	return "", ""
}

var (
	privateKey   = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY|AGE-SECRET-KEY-|PuTTY-User-Key-File|BEGIN OpenVPN Static key|(?m)^\s*PrivateKey\s*=`)
	passwordHash = regexp.MustCompile(`\$(1|apr1|2[abxy]?|5|6|7|y|gy|argon2i?d?)\$[\w./$=,+]{20,}|\{S?SHA\d*\}[\w+/=]{20,}|SCRAM-SHA-256\$\d|grub\.pbkdf2\.sha512\.\d+\.\w{20}`)
	keyStore     = regexp.MustCompile(`\.(key|p12|pfx|jks|keytab)$|htpasswd$|htdigest$`)
	urlPassword  = regexp.MustCompile(`://[^\s/:@]+:[^\s/@]+@`)
	// cronPassword matches a word that suggests one, or mysql's way of giving it.
	cronPassword = regexp.MustCompile(`(?im)^[^#\n]*(passw|secret|token|api_?key|mysql.* -p\S|://[^\s/:@]+:[^\s/@]+@)`)
)

// isSecret reports whether a file's content may reach the disk only encrypted.
func (c *capture) isSecret(f survey.File) bool {
	content := c.contents[f.Path]
	switch {
	case privateKey.Match(content), passwordHash.Match(content), keyStore.MatchString(f.Path), isRepositoryFile(f.Path) && urlPassword.Match(content):
		return true
	case survey.IsCrontab(f.Path):
		// Cron demands the mode, so it says nothing about the content.
		return cronPassword.Match(content)
	}
	return f.Private
}

// grantsLoginSudo reports whether a file is the login account's own rule for sudo. Another host has one that suits its way of logging in.
func (c *capture) grantsLoginSudo(f survey.File) bool {
	if path.Dir(f.Path) != "/etc/sudoers.d" {
		return false
	}
	rules := 0
	for line := range strings.Lines(string(c.contents[f.Path])) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || strings.HasPrefix(words[0], "#"):
		case words[0] == c.state.Self.Login || words[0] == "Defaults:"+c.state.Self.Login:
			rules++
		default:
			return false
		}
	}
	return rules > 0
}

var repositoryPaths = pattern.List{"/etc/{apt,dnf,yum.repos.d}", "/etc/pki/rpm-gpg", survey.Keyrings}

func isRepositoryFile(file string) bool { return repositoryPaths.Covering(file) != "" }

// isSSH reports whether a unit is the one that lets Sinter in.
func isSSH(unit string) bool {
	return slices.Contains([]string{"ssh", "sshd"}, stem(unit))
}

// stem returns a file's or a unit's name up to its first dot or @.
func stem(name string) string {
	if end := strings.IndexAny(name, ".@"); end > 0 {
		return name[:end]
	}
	return name
}
