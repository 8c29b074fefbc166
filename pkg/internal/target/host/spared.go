package host

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// KeysFile is where a user's authorized keys are, below the home.
const KeysFile = ".ssh/authorized_keys"

// Declarations is what a run declares on a host, besides the paths that the recipe at hand names.
type Declarations struct {
	Paths []string
	// KeysOf lists the users whose authorized keys are managed.
	KeysOf []string
	Trees  []DeclaredTree
}

// DeclaredTree is a directory that another recipe fills.
type DeclaredTree struct {
	Recipe, Path string
	// Holds says whether the tree has a name. Where that is not known, it may.
	Holds func(name string) (held, known bool)
}

// spared is [Declarations], with the paths by their last element.
type spared struct {
	Declarations
	byName map[string][]string
}

// Spare declares what else no purge may remove.
func (s *State) Spare(d Declarations) { s.spared = spared{d, byLastElement(d.Paths)} }

// Spares reports whether a purge must leave e, because the run declares it.
// If it stays only because that cannot be ruled out, the note says so.
func (s *State) Spares(e Entry) (spares bool, note string, err error) {
	paths := slices.Concat(s.managed[e.Name()], s.spared.byName[e.Name()])
	var unobserved error
	if e.Name() == path.Base(KeysFile) {
		for _, user := range s.spared.KeysOf {
			if account, err := s.Account(user); errors.Is(err, ErrUnobserved) {
				unobserved = err
			} else if account != nil && path.IsAbs(account.Home) {
				paths = append(paths, path.Join(account.Home, KeysFile))
			}
		}
	}
	if named, err := s.anyLeadsTo(paths, e); named {
		return true, "", nil
	} else if err != nil {
		unobserved = err
	}
	for _, t := range s.spared.Trees {
		top, err := s.Locate(t.Path)
		if errors.Is(err, ErrUnobserved) {
			unobserved = err
		}
		if err != nil || !Within(e.Path, top.Path) {
			continue
		}
		if held, known := t.Holds(strings.TrimPrefix(e.Path[len(top.Path):], "/")); held {
			return true, "", nil
		} else if !known {
			note = "not purged, since it may belong to the tree " + t.Path + " of the recipe " + t.Recipe + ": " + e.Path
		}
	}
	return note != "", note, unobserved
}

func byLastElement(paths []string) map[string][]string {
	byName := map[string][]string{}
	for _, p := range paths {
		byName[path.Base(p)] = append(byName[path.Base(p)], p)
	}
	return byName
}

// anyLeadsTo reports whether one of the paths names e, as it stands or through a link.
func (s *State) anyLeadsTo(paths []string, e Entry) (bool, error) {
	var unobserved error
	for _, named := range paths {
		place, err := s.Locate(named)
		if errors.Is(err, ErrUnobserved) {
			unobserved = err
		} else if err == nil && place.Path == e.Path {
			return true, nil
		}
	}
	return false, unobserved
}
