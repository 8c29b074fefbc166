package packages

import (
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// LockedByDnf returns the packages that the version locks of dnf 4 and dnf 5 hold, given the text of their files.
func LockedByDnf(list4, toml5 string) []string {
	return append(lockedByDnf4(list4), lockedByDnf5(toml5)...)
}

// lockEntry is NAME-[EPOCH:]VERSION-RELEASE.ARCH, or yum's EPOCH:NAME-VERSION-RELEASE.ARCH. One that starts with ! bans a version.
var lockEntry = regexp.MustCompile(`(?m)^[ \t]*(?:\d+:)?([^\s#!]\S*)-[^\s-]+-[^\s-]+\s*$`)

// lockedByDnf4 returns the names in the list of the versionlock plugin.
func lockedByDnf4(list string) (names []string) {
	for _, entry := range lockEntry.FindAllStringSubmatch(list, -1) {
		names = append(names, entry[1])
	}
	return names
}

// lockedByDnf5 returns the names that versionlock.toml keeps at one version.
// Dnf itself reports a file that is not TOML, at the next change.
func lockedByDnf5(text string) (names []string) {
	type condition struct{ Key, Comparator string }
	var file struct {
		Packages []struct {
			Name       string
			Conditions []condition
		}
	}
	if toml.Unmarshal([]byte(text), &file) != nil {
		return nil
	}
	for _, p := range file.Packages {
		if slices.Contains(p.Conditions, condition{"evr", "="}) {
			names = append(names, p.Name)
		}
	}
	return names
}
