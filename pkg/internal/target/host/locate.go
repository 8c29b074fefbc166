package host

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// maxLinks is Linux's own bound on the links in one path.
const maxLinks = 40

// Place is an entry, and what the way to it showed.
type Place struct {
	Entry
	// Parent is the nearest directory above it that exists.
	Parent Entry
	// Missing lists the directories between Parent and the entry, from the top.
	Missing []string
	// Obstacle is set when Missing cannot be created, because something else is in the way.
	Obstacle error
	// Exposed says that another account can rename or replace things on the way.
	Exposed bool
}

// Locate finds what is at an absolute path, following the links in its directories.
func (s *State) Locate(p string) (Place, error) { return s.ask(pathQuestion{p, entryOnly, 0}) }

// LocateFile is Locate, with the digest of a file.
func (s *State) LocateFile(p string) (Place, error) { return s.ask(pathQuestion{p, withDigest, 0}) }

// LocateToCompare is LocateFile for a file that should hold content of some
// size. A large file of another size is not read, and has no digest.
func (s *State) LocateToCompare(p string, size int64) (Place, error) {
	return s.ask(pathQuestion{p, comparison, size})
}

// Exists reports whether a path leads to anything, as `test -e` does.
func (s *State) Exists(p string) (bool, error) {
	place, err := s.ask(pathQuestion{p, followed, 0})
	return err == nil && place.Exists(), err
}

func (s *State) ask(q pathQuestion) (Place, error) {
	place, err := s.answer(q, nil)
	if errors.Is(err, ErrUnobserved) {
		s.wanted.paths = append(s.wanted.paths, q)
	}
	return place, err
}

// answer also notes in g what it would need to get further.
func (s *State) answer(q pathQuestion, g *gaps) (Place, error) {
	place, err := s.walk(q, g)
	switch {
	case err != nil:
		return Place{}, err
	case place.Type == File && q.digests():
		return place, s.completeFile(place.Entry, q, g)
	case place.Type == Directory && q.detail == withListing:
		_, err = s.children(place.Entry, g)
	}
	return place, err
}

// walk resolves a path one element at a time, as the kernel would.
func (s *State) walk(q pathQuestion, g *gaps) (Place, error) {
	root, known := s.lookup(Entry{}, "/")
	if !known {
		g.entry("/", false)
		g.guess("/", elements(q.path), q)
		return Place{}, ErrUnobserved
	}
	// Places are large, and each resource asks several times, so a path of the usual depth keeps them off the heap.
	const usualDepth = 8
	trail := append(make([]Place, 0, usualDepth), Place{Entry: root, Parent: root})
	rest, links := elements(q.path), 0
	for len(rest) > 0 {
		dir, name := trail[len(trail)-1], rest[0]
		if name == ".." {
			trail, rest = trail[:max(1, len(trail)-1)], rest[1:]
			continue
		}
		e, known := s.lookup(dir.Entry, path.Join(dir.Path, name))
		if !known {
			g.guess(dir.Path, rest, q)
			return Place{}, ErrUnobserved
		}
		if e.unreadable != "" {
			return Place{}, s.cannotRead(e.Path, e.unreadable)
		}
		here := Place{Entry: e, Parent: dir.Entry, Exposed: dir.Exposed || s.othersCanReplace(dir.Entry, e)}
		rest = rest[1:]
		switch {
		case e.Type == Link && (len(rest) > 0 || q.detail == followed):
			if links++; links > maxLinks {
				return Place{}, fmt.Errorf("cannot reach %s: its links form a loop (remove one of them)", q.path)
			}
			if here.Exposed && s.Self.UID == 0 && q.detail != followed {
				return Place{}, fmt.Errorf("cannot reach %s: %s is a symlink that another account could have placed, and root does not follow those (name the real path instead)", q.path, e.Path)
			}
			if path.IsAbs(e.Target) {
				trail = trail[:1]
			}
			rest = slices.Concat(elements(e.Target), rest)
		case len(rest) > 0 && e.Type != Directory:
			return beyond(here, rest), nil
		default:
			trail = append(trail, here)
		}
	}
	return trail[len(trail)-1], nil
}

// beyond describes a path whose way ends at stop, with rest still to go.
func beyond(stop Place, rest []string) Place {
	place := Place{Entry: Entry{Path: stop.Path, Type: Absent}, Parent: stop.Parent, Exposed: stop.Exposed}
	if stop.Exists() {
		place.Obstacle = fmt.Errorf("%s is a %s, not a directory (remove it, or choose another path)", stop.Path, stop.Type)
	} else if slices.Contains(rest, "..") {
		place.Obstacle = fmt.Errorf("a symlink leads through %s, which does not exist (create it first)", stop.Path)
	}
	for _, name := range rest {
		place.Missing = append(place.Missing, place.Path)
		place.Path = path.Join(place.Path, name)
	}
	return place
}

func elements(p string) []string {
	return slices.DeleteFunc(strings.Split(p, "/"), func(name string) bool { return name == "" || name == "." })
}

// guess asks for everything on the rest of the way at once, on the bet that no link is in it.
func (g *gaps) guess(dir string, rest []string, q pathQuestion) {
	for i, name := range rest {
		if name == ".." {
			return
		}
		dir = path.Join(dir, name)
		g.entry(dir, q.digests() && i == len(rest)-1)
	}
	if g != nil && q.detail == withContent {
		g.peeks[dir] = true
	}
	if q.size > maxContent {
		g.largeDigest(dir, q.size)
	}
}

func (g *gaps) largeDigest(p string, size int64) {
	if g == nil {
		return
	}
	if g.large == nil {
		g.large = map[string]int64{}
	}
	g.large[p] = size
}

func (q pathQuestion) digests() bool {
	return q.detail == withDigest || q.detail == comparison || q.detail == withContent
}

func (s *State) lookup(dir Entry, p string) (Entry, bool) {
	if e := s.predicted.entries[path.Dir(p)][path.Base(p)]; e != nil && !e.accessOnly {
		return *e, true
	} else if seen := s.seen.entries[p]; e != nil && seen != nil {
		adjusted := *seen
		adjusted.Metadata = e.Metadata
		return adjusted, true
	}
	if dir.fresh {
		return Entry{Path: p, Type: Absent}, true
	}
	if e := s.seen.entries[p]; e != nil {
		return *e, true
	}
	return Entry{}, false
}

// othersCanReplace reports whether an account other than root and our own controls the name e in dir.
// Write access for the group counts, whichever group it is, because an ACL shows only there.
func (s *State) othersCanReplace(dir, e Entry) bool {
	foreign := func(e Entry) bool { return e.UID != 0 && e.UID != s.Self.UID }
	if dir.Mode&0o022 == 0 || foreign(dir) {
		return foreign(dir)
	}
	return dir.Mode&sticky == 0 || foreign(e)
}

func (s *State) cannotRead(p, cause string) error {
	if cause == denied && s.Self.UID != 0 {
		return fmt.Errorf("cannot read %s: permission denied (run with --sudo)", p)
	}
	return fmt.Errorf("cannot read %s: %s", p, cause)
}
