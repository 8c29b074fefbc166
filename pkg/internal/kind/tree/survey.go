package tree

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
)

// survey is a tree as it is on the host, or as earlier steps will leave it.
type survey struct {
	host.Place
	self host.Identity
	// entries holds the names that were asked about and exist. Each one's directory is there too.
	entries map[string]*entry
	mounts  map[string]bool
}

// look puts together what the probes say of the tree at a path.
func look(s *host.State, declared string, probes ...*host.Probe[listing]) (*survey, error) {
	place, err := s.Locate(declared)
	if err != nil {
		return nil, err
	}
	v := &survey{Place: place, self: s.Self, entries: map[string]*entry{}, mounts: map[string]bool{}}
	if place.Type != host.Directory {
		return v, nil
	}
	mounts, err := s.MountsWithin(place.Path)
	for _, mount := range mounts {
		name, _ := nameIn(place.Path, mount)
		v.mounts[name] = true
	}
	for _, probe := range probes {
		if !place.IsNew() {
			// The loop goes on, so that one round asks all the open questions.
			if failed := v.add(s, declared, probe); failed != nil && (err == nil || errors.Is(err, host.ErrUnobserved)) {
				err = failed
			}
		}
	}
	if err != nil {
		return nil, err
	}
	if v.entries[top] == nil {
		v.entries[top] = &entry{Type: host.Directory, Metadata: place.Metadata}
	}
	v.predict(s.PredictedWithin(place.Path))
	v.dropOrphans()
	return v, nil
}

// add takes in one probe's answer. It was first asked by the declared path, on the bet that that leads here.
func (v *survey) add(s *host.State, declared string, probe *host.Probe[listing]) error {
	l, err := probe.Get(s, declared)
	if l.real != v.Path && !errors.Is(err, host.ErrUnobserved) {
		l, err = probe.Get(s, v.Path)
	}
	switch {
	case errors.Is(err, host.ErrUnobserved):
		return err
	case err != nil:
		return v.cannotRead(top, err.Error())
	case l.real == "":
		return v.cannotRead(top, "Permission denied")
	case l.real != v.Path:
		return v.cannotRead(top, "it changed while it was being read (run again)")
	}
	maps.Copy(v.entries, l.entries)
	return nil
}

func (v *survey) cannotRead(name, cause string) error {
	if strings.HasSuffix(cause, "Permission denied") && v.self.UID != 0 {
		cause += " (run with --sudo)"
	}
	return fmt.Errorf("cannot read %s: %s", v.path(name), cause)
}

func (v *survey) path(name string) string { return pathOf(v.Path, name) }

// predict lays the work of earlier steps over what was observed.
func (v *survey) predict(predicted []host.Entry) {
	for _, p := range predicted {
		name, _ := nameIn(v.Path, p.Path)
		old, e := v.entries[name], &entry{Type: p.Type, Metadata: p.Metadata, Target: p.Target}
		if old.isDir() && p.IsNew() {
			maps.DeleteFunc(v.entries, func(other string, _ *entry) bool { return strings.HasPrefix(other, name+"/") })
		}
		if p.Type == host.File {
			e.Size = p.Size
			if n, _ := hex.Decode(e.Digest[:], []byte(p.Digest)); n == 0 && old.is(host.File) {
				e.Digest = old.Digest // only its owner or mode changes
			}
		}
		if v.entries[name] = e; !p.Exists() {
			delete(v.entries, name)
		}
	}
}

// dropOrphans forgets what was found through a link, or below a directory that will be gone.
func (v *survey) dropOrphans() {
	holds := map[string]bool{"": true}
	var isDir func(name string) bool
	isDir = func(name string) bool {
		is, known := holds[name]
		if !known {
			is = v.entries[name].isDir() && isDir(parent(name))
			holds[name] = is
		}
		return is
	}
	maps.DeleteFunc(v.entries, func(name string, _ *entry) bool { return !isDir(parent(name)) })
}

func (v *survey) names() []string { return slices.SortedFunc(maps.Keys(v.entries), compareNames) }

// isMount reports whether another mount, or a subvolume, begins at a name below the top.
func (v *survey) isMount(name string) bool {
	e, above := v.entries[name], v.entries[parent(name)]
	return name != top && (v.mounts[name] || e.isDir() && e.device != 0 && above.device != 0 && e.device != above.device)
}
