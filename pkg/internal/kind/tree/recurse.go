package tree

import (
	"cmp"
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Recursive is the part of a directory resource that lies below the directory.
type Recursive interface {
	kind.Resource
	kind.Observing
}

// Removal returns the resource that removes a directory with all that is in it.
func Removal(path string) Recursive {
	t := &tree{path: path, files: &source.Tree{}, purge: true, absent: true, ignoresOwners: true}
	t.prepare(nil)
	return t
}

// recursion gives all that is below a directory an owner and modes.
type recursion struct {
	path   string
	access Access
	// purged says that the files and links at the top are about to be removed, unless the run declares them.
	purged    bool
	sensitive bool
	// guards holds the paths that other resources name without managing them.
	guards map[string]bool
	probes []*host.Probe[listing]
}

// Recursion returns the resource that applies an Access below a directory.
// It follows no link, enters no mount, and leaves to other resources the paths that they manage, with all below those.
func Recursion(path string, access Access, purged bool, in kind.Inputs) Recursive {
	r := &recursion{path: path, access: access, purged: purged, sensitive: in.Sensitive(), guards: map[string]bool{}}
	var skipped []string
	for claim := range in.OtherClaims() {
		if name, inside := nameIn(path, claim.Name); claim.Class == host.PathClass && inside {
			if r.guards[name] = true; claim.Writes() {
				skipped = append(skipped, name)
			}
		}
	}
	for _, name := range skipped {
		delete(r.guards, name)
	}
	r.probes = append(r.probes, describeProbe(slices.Values([]string{top}), 0), walkProbe(skipped, nil))
	return r
}

// Observe implements [kind.Observing].
func (r *recursion) Observe(q *host.Query) {
	observe(q, r.path)
	for _, probe := range r.probes {
		probe.Ask(q, r.path)
	}
}

func (r *recursion) delta(s *host.State) (d delta, unobserved error) {
	if err := need(s, readingTools); err != nil {
		return d, err
	}
	access, err := r.access.resolve(s)
	if err != nil {
		return d, err
	}
	if d.survey, err = look(s, r.path, r.probes...); err != nil {
		return d, err
	}
	d.obstacle = access.missing
	kept := map[string]bool{}
	for _, name := range d.names() {
		if name == top {
			continue
		}
		managed, err := s.IsManaged(host.Entry{Path: d.path(name)})
		if errors.Is(err, host.ErrUnobserved) {
			unobserved = err
		}
		old := d.entries[name]
		if kept[parent(name)] || d.isMount(name) || managed && !r.guards[name] {
			kept[name] = true
			continue
		}
		if r.purged && parent(name) == top && (old.is(host.File) || old.is(host.Link)) {
			spared, _, err := s.Spares(host.Entry{Path: d.path(name)})
			if unobserved = cmp.Or(err, unobserved); !spared {
				continue
			}
		}
		if old.closed && unobserved == nil {
			return d, d.cannotRead(name, "Permission denied")
		}
		if m := access.over(old.Type, old.Metadata); m != old.Metadata {
			// As with chown, a program does not gain the rights of its new owner.
			if !old.isDir() && r.access.FileMode == nil {
				m.Mode &^= 0o6000
			}
			want := *old
			want.Metadata = m
			d.items = append(d.items, item{name, old, &want})
		}
	}
	return d, unobserved
}

// Compare implements [kind.Resource].
func (r *recursion) Compare(s *host.State) (c kind.Comparison, err error) {
	d, err := r.delta(s)
	if err == nil {
		d.describe(&c, s, r.access, r.sensitive)
	}
	return c, err
}

// Steps implements [kind.Resource].
func (r *recursion) Steps(s *host.State, _ kind.Comparison) ([]change.Step, error) {
	d, err := r.delta(s)
	if err = cmp.Or(err, d.obstacle); err != nil || len(d.items) == 0 {
		return nil, err
	}
	return []change.Step{newUpdate(d)}, nil
}
