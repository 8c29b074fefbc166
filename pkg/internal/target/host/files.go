package host

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// maxContent is the largest file whose bytes a resource may ask for, and that is digested whatever its size should be.
const maxContent = 16 << 20

type listing struct {
	names      []string
	unreadable string
}

// Content returns the entry at a path and, if it is a file, its bytes.
func (s *State) Content(p string) (Place, []byte, error) {
	place, err := s.ask(pathQuestion{p, withContent, 0})
	return place, place.content, err
}

// AlwaysDigest makes a comparison digest the file at a path, which has no link in it, whatever its size.
func (s *State) AlwaysDigest(p string) {
	if s.digested == nil {
		s.digested = map[string]bool{}
	}
	s.digested[p] = true
}

func (s *State) completeFile(e Entry, q pathQuestion, g *gaps) error {
	large := e.Size > maxContent
	switch {
	case large && q.detail == comparison && e.Size != q.size && !s.digested[e.Path]:
		return nil
	case large && q.detail == withContent && e.content == nil:
		return fmt.Errorf("cannot edit %s: it is larger than %d MiB (manage the whole file instead)", e.Path, maxContent>>20)
	case e.digestError != "":
		return s.cannotRead(e.Path, e.digestError)
	case e.Digest == "" && large:
		g.largeDigest(e.Path, e.Size)
		return ErrUnobserved
	case e.Digest == "":
		g.entry(e.Path, true)
		return ErrUnobserved
	case q.detail != withContent || e.content != nil:
		return nil
	case e.Stamp == "":
		return fmt.Errorf("cannot read %s before it is written", e.Path)
	}
	if g != nil {
		g.contents[e.Path] = s.seen.entries[e.Path]
	}
	return ErrUnobserved
}

// Children returns the entries in the directory at a path, by name.
func (s *State) Children(p string) ([]Entry, error) {
	place, err := s.ask(pathQuestion{p, withListing, 0})
	if err != nil || place.Type != Directory {
		return nil, err
	}
	return s.children(place.Entry, nil)
}

func (s *State) children(dir Entry, g *gaps) ([]Entry, error) {
	names := slices.Collect(maps.Keys(s.predicted.entries[dir.Path]))
	if !dir.fresh {
		listed, known := s.seen.listings[dir.Path]
		if !known {
			if g != nil {
				g.listings[dir.Path] = true
			}
			return nil, ErrUnobserved
		}
		if listed.unreadable != "" {
			return nil, s.cannotRead(dir.Path, listed.unreadable)
		}
		names = append(names, listed.names...)
	}
	slices.Sort(names)
	var entries []Entry
	var unobserved error
	for _, name := range slices.Compact(names) {
		switch e, known := s.lookup(dir, path.Join(dir.Path, name)); {
		case !known:
			g.entry(path.Join(dir.Path, name), false)
			unobserved = ErrUnobserved
		case e.unreadable != "":
			return nil, s.cannotRead(e.Path, e.unreadable)
		case e.Exists():
			entries = append(entries, e)
		}
	}
	return entries, unobserved
}

// MountWithin returns a mount point at or below dir, or "" if there is none.
func (s *State) MountWithin(dir string) (string, error) {
	mounts, err := s.MountsWithin(dir)
	return cmp.Or(mounts...), err
}

// MountsWithin returns all the mount points at or below dir.
func (s *State) MountsWithin(dir string) ([]string, error) {
	if s.seen.mounts == nil {
		s.wanted.mounts = true
		return nil, ErrUnobserved
	}
	return slices.DeleteFunc(slices.Clone(s.seen.mounts), func(mount string) bool { return !Within(mount, dir) }), nil
}

// Within reports whether p is dir or lies below it.
func Within(p, dir string) bool {
	return p == dir || strings.HasPrefix(p, strings.TrimSuffix(dir, "/")+"/")
}

// Predict records that e will take the place of what is at its path.
// Content is the bytes of a file, where they are at hand.
func (s *State) Predict(e Entry, content []byte) {
	e.Stamp, e.Version, e.content, e.fresh = "", "", content, e.Type == Directory
	if old, _ := s.lookup(Entry{}, e.Path); old.Type == Directory {
		maps.DeleteFunc(s.predicted.entries, func(dir string, _ map[string]*Entry) bool { return Within(dir, e.Path) })
	}
	s.predict(e)
}

// PredictsWithin reports whether a change is predicted to anything in dir.
func (s *State) PredictsWithin(dir string) bool {
	for parent := range s.predicted.entries {
		if Within(parent, dir) {
			return true
		}
	}
	return false
}

// PredictMetadata records that e, as it was located, will get other metadata.
func (s *State) PredictMetadata(e Entry, m Metadata) {
	e.Metadata, e.Guessed = m, false
	s.predict(e)
}

// PredictedWithin returns what is predicted at or below dir, by path.
func (s *State) PredictedWithin(dir string) (predicted []Entry) {
	if e := s.predicted.entries[path.Dir(dir)][path.Base(dir)]; e != nil && dir != "/" {
		predicted = append(predicted, *e)
	}
	for holder, entries := range s.predicted.entries {
		if Within(holder, dir) {
			for _, e := range entries {
				predicted = append(predicted, *e)
			}
		}
	}
	slices.SortFunc(predicted, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return predicted
}

// IsNew reports whether the entry is a directory that is predicted, and holds only what is predicted in it.
func (e Entry) IsNew() bool { return e.fresh }

func (s *State) predict(e Entry) {
	if s.predicted.entries == nil {
		s.predicted.entries = map[string]map[string]*Entry{}
	}
	if s.predicted.entries[e.Dir()] == nil {
		s.predicted.entries[e.Dir()] = map[string]*Entry{}
	}
	s.predicted.entries[e.Dir()][e.Name()] = &e
}
