package repository

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/facts"
)

// layout is where one manager looks for a repository, and how it is written there.
type layout struct {
	definitionDir, ending, keyDir string
	text                          func(s *spec, keyPath string, f facts.Facts) (string, error)
}

var layouts = map[string]layout{
	"apt": {"/etc/apt/sources.list.d", ".sources", "/etc/apt/keyrings", aptSource},
	"dnf": {"/etc/yum.repos.d", ".repo", "/etc/pki/rpm-gpg", dnfRepo},
}

func (l layout) definition(n name) string { return l.definitionDir + "/" + string(n) + l.ending }

// key has a prefix, so that it never takes the place of a key that other sources name.
func (l layout) key(n name) string { return l.keyDir + "/sinter-" + string(n) + ".asc" }

func (s *spec) enabled() bool { return s.Enabled == nil || *s.Enabled }

// aptSource writes the deb822 form of sources.list(5).
func aptSource(s *spec, keyPath string, f facts.Facts) (string, error) {
	suites, components := s.Suites, s.Components
	if len(suites) == 0 {
		if suites = []word{word(f.Codename)}; f.Codename == "" {
			return "", errors.New("cannot choose a suite: the host's os-release has no codename (set suites)")
		}
	}
	if len(components) == 0 && !slices.ContainsFunc(suites, word.isFlat) {
		components = []word{"main"}
	}
	var text strings.Builder
	field := func(name string, words ...word) {
		if len(words) > 0 {
			text.WriteString(name + ":")
			for _, w := range words {
				text.WriteString(" " + string(w))
			}
			text.WriteString("\n")
		}
	}
	field("Types", "deb")
	field("URIs", word(s.URL))
	field("Suites", suites...)
	field("Components", components...)
	field("Architectures", s.Architectures...)
	if s.Trusted {
		field("Trusted", "yes")
	} else {
		field("Signed-By", word(keyPath))
	}
	if !s.enabled() {
		field("Enabled", "no")
	}
	return text.String(), nil
}

// dnfRepo writes a section of dnf.conf(5). It forbids dnf to pass over the repository, and take a package from another.
func dnfRepo(s *spec, keyPath string, _ facts.Facts) (string, error) {
	enabled, check := 0, "gpgcheck=1\ngpgkey=file://"+keyPath
	if s.enabled() {
		enabled = 1
	}
	if s.Trusted {
		check = "gpgcheck=0"
	}
	return fmt.Sprintf("[%s]\nname=%[1]s\nbaseurl=%s\nenabled=%d\nskip_if_unavailable=0\n%s\n", s.Name, s.URL, enabled, check), nil
}
