package capture

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/pattern"
)

var leftoverPaths = pattern.List{
	"**/*{~,.bak,.orig,.old,.swp,.save,.dpkg-*,.ucf-*,.rpmnew,.rpmsave,.rpmorig,.distUpgrade}", "**/.git", "/etc/{.etckeeper,.gitignore}",
}

func hasContent(f survey.File) bool {
	return f.Type == survey.Regular && f.Change != survey.Deleted && !f.OnlyAccess
}

// obstacle says what to leave out and why, if a file cannot be taken whatever it holds.
func (c *capture) obstacle(f survey.File) (what string, why survey.Reason) {
	switch leftover, orphan := leftoverPaths.Covering(f.Path), c.orphanAbove(f.Path); {
	case !utf8.ValidString(f.Path + f.Target), f.Type != survey.Regular && f.Type != survey.Directory && f.Type != survey.Link:
		return f.Path, undeclarable
	case f.Change == survey.Deleted:
	case leftover != "" && !slices.ContainsFunc(c.scope.Paths, func(p string) bool { return p == leftover || survey.Inside(p, leftover) }):
		return leftover, leftovers
	case survey.IsCrontab(f.Path) && c.IsExcluded("user", path.Base(f.Path)):
		return f.Path, survey.Excluded
	case orphan != "":
		return orphan, withoutMaker
	case !f.Readable && !f.IsParent:
		return f.Path, survey.Unreadable
	case hasContent(f) && f.Size > survey.MaxFile:
		return f.Path, tooLarge
	}
	return "", ""
}

// lacksAccount reports whether a user or a group is made by a package that the recipe will not install.
func (c *capture) lacksAccount(name string) bool { return c.LeavesOut(c.Maker(name)) }

// orphanAbove returns the highest of a path and its directories that belongs to such an account, or "".
func (c *capture) orphanAbove(file string) (orphan string) {
	for ; file != "/"; file = path.Dir(file) {
		if e := c.Entry(file); e != nil && e.Type != survey.Link && (c.lacksAccount(e.Owner) || c.lacksAccount(e.Group)) {
			orphan = file
		}
	}
	return orphan
}

// obstacleIn says why a file cannot be taken for what it holds, or gives "".
func (c *capture) obstacleIn(f survey.File) survey.Reason {
	switch {
	case c.grantsLoginSudo(f):
		return survey.LoginAccess
	case bindsSSH(f.Path, c.contents[f.Path]) && !slices.Contains(c.scope.Paths, f.Path):
		return ownAddress
	case c.isSecret(f) && !c.folder.canEncrypt():
		return noRecipients
	}
	return ""
}

var (
	sshPaths   = pattern.List{"/etc/ssh/sshd_config*", unitDir + "/ssh{,d}.socket*"}
	listenLine = lazy.Regexp(`(?im)^[ \t]*Listen(?:Address|Stream)[ \t=]+"?([^\s"]+)`)
	anyHostHas = lazy.Regexp(`^(\d+|::1?|(0\.0\.0\.0|127\.[\d.]+|localhost|\[::1?\])(:\d+)?)$`)
)

// bindsSSH reports whether a file has sshd listen on an address that another host lacks, where it would then not start.
func bindsSSH(file string, content []byte) bool {
	return sshPaths.Covering(file) != "" && slices.ContainsFunc(listenLine().FindAllSubmatch(content, -1), func(line [][]byte) bool { return !anyHostHas().Match(line[1]) })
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
