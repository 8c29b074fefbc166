package tree

import (
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/target/host"
)

// addRemovals adds what a purge, or the absence of the tree, takes away.
func (t *tree) addRemovals(s *host.State, d *delta) (unobserved error) {
	// kept holds what stays with all below it, and occupied says for a directory what stays in it.
	kept, occupied := map[string]bool{}, map[string]string{}
	var removed []string
	for _, name := range d.names() {
		e, held := d.entries[name], t.holds(name)
		switch {
		case kept[parent(name)], !held && t.exclude.Match(name):
			kept[name] = true
		case d.isMount(name):
			if kept[name] = true; t.absent && (held || t.purge) {
				d.refuse("cannot remove %s: %s is a mount point (unmount it first)", t.path, d.path(name))
			} else if !held {
				d.notes = append(d.notes, "not purged, since it is a mount point: "+d.path(name))
			}
		case !held && !t.ignoresOwners:
			spared, note, err := s.Spares(host.Entry{Path: d.path(name)})
			if errors.Is(err, host.ErrUnobserved) {
				unobserved = err // the loop goes on, so that one round asks all the open questions
			}
			if kept[name] = spared || !t.purge; note != "" && t.purge {
				d.notes = append(d.notes, note)
			}
		}
		switch {
		case kept[name]:
			for dir := parent(name); dir != "" && occupied[dir] == ""; dir = parent(dir) {
				occupied[dir] = name
			}
		case e.closed && unobserved == nil:
			return d.cannotRead(name, "Permission denied")
		case !held || t.absent:
			removed = append(removed, name)
		}
	}
	for _, it := range d.items {
		if it.removes() && occupied[it.name] != "" {
			d.refuse("cannot make %s a %s: it holds %s, which a purge leaves alone (move that away)", d.path(it.name), it.new.Type, d.path(occupied[it.name]))
		}
	}
	removed = slices.DeleteFunc(removed, func(name string) bool { return occupied[name] != "" })
	if len(removed) > 0 && removed[0] == top && d.mounts[top] {
		d.refuse("cannot remove %s: it is a mount point (unmount it first)", t.path)
	}
	for _, name := range removed {
		d.items = append(d.items, item{name: name, old: d.entries[name]})
	}
	return unobserved
}
