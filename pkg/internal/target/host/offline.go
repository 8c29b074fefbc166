package host

import "github.com/sinter/sinter/pkg/internal/target/facts"

// skeleton holds the directories that even an empty host has.
var skeleton = map[string]bool{
	"/": true, "/etc": true, "/etc/systemd": true, "/etc/systemd/system": true, "/home": true, "/opt": true, "/root": true,
	"/run": true, "/srv": true, "/tmp": true, "/usr": true, "/usr/local": true, "/usr/local/bin": true,
	"/var": true, "/var/lib": true, "/var/log": true,
}

// Offline returns an Observer of an imagined host that has the given facts,
// runs systemd, and holds nothing but root and the usual directories.
func Offline(f facts.Facts) *Observer {
	return &Observer{state: newState(f, Identity{Home: "/root", Login: "root", Sudo: true}, true)}
}

func (s *State) assumeEmpty(q *Query) {
	s.assumeEmptySystem(q)
	s.seen.mounts = []string{}
	for len(q.paths) > 0 {
		g := s.gapsFor(q)
		for p := range g.entries {
			s.seen.entries[p] = &Entry{Path: p, Type: Absent}
			if skeleton[p] {
				s.seen.entries[p] = &Entry{Path: p, Type: Directory, Metadata: Metadata{Mode: 0o755}}
			}
		}
		for dir := range g.listings {
			s.seen.listings[dir] = listing{}
		}
	}
}
