package survey

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

// Keys is one user's authorized_keys.
type Keys struct {
	User      string
	File, Dir Entry
	Keys      []Key
	Content   []byte
	// Irregular says that the file or its directory is a link, or that a line is no key.
	Irregular bool
}

// Key is one line of such a file.
type Key struct {
	Line, Fingerprint string
	HasOptions        bool
	// HasText says that an option holds a command or a variable, in which there may be a password.
	HasText bool
}

var textOption = lazy.Regexp(`(?i)^(command|environment)=`)

// keyHolders returns the accounts that may have keys.
func (s *Survey) keyHolders() []User {
	return slices.DeleteFunc(slices.Clone(s.everyone), func(u User) bool {
		// Many accounts of the base system have one of these in place of a home.
		return !path.IsAbs(u.Home) || u.Home != path.Clean(u.Home) || slices.Contains([]string{"/", "/bin", "/sbin", "/dev", "/nonexistent"}, u.Home)
	})
}

func (s *Survey) findKeys() {
	seen := map[string]bool{}
	for _, u := range s.keyHolders() {
		home, dir, file := s.entries[u.Home], s.entries[path.Dir(u.keyFile())], s.entries[u.keyFile()]
		switch {
		case seen[u.Home]:
		case file != nil && dir != nil:
			s.readKeys(Keys{User: u.Name, File: *file, Dir: *dir})
		case dir != nil && !dir.Readable, home != nil && !home.Readable:
			s.omit(u.keyFile(), Unreadable)
		}
		seen[u.Home] = true
	}
	slices.SortFunc(s.Keys, func(a, b Keys) int { return strings.Compare(a.User, b.User) })
}

func (s *Survey) readKeys(k Keys) {
	if s.excludes("key", k.User) {
		return
	} else if s.exclusion(k.File.Path) != "" {
		s.omit(k.File.Path, Excluded)
		return
	}
	if k.Irregular = k.File.Type != Regular || k.Dir.Type != Directory || k.File.Size > MaxFile; !k.Irregular {
		var err error
		if _, k.Content, err = s.state.Content(k.File.Path); err != nil {
			s.omit(k.File.Path, Unreadable)
			return
		}
	}
	for line := range strings.Lines(string(k.Content)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
		if err != nil {
			k.Irregular = true
			continue
		}
		k.Keys = append(k.Keys, Key{line, ssh.FingerprintSHA256(key), len(options) > 0, slices.ContainsFunc(options, textOption().MatchString)})
	}
	if len(k.Keys) > 0 || k.Irregular {
		s.Keys = append(s.Keys, k)
	}
}
