package tree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// tree is a directory as it should be.
type tree struct {
	path    string
	files   *source.Tree
	access  Access
	exclude source.Patterns

	parents, purge, absent, sensitive bool
	// private keeps files from other accounts, unless a mode is declared.
	private bool
	// ignoresOwners removes even what other resources name.
	ignoresOwners bool

	probes []*host.Probe[listing]
}

func (t *tree) holds(name string) bool {
	_, found := t.files.Find(name)
	return found || name == top
}

// prepare makes the probes. Only purging needs to see more than the source names.
func (t *tree) prepare(skipped []string) {
	// A file that is larger than any in the source differs, and is not read unless a diff may show it.
	var limit int64
	for _, e := range t.files.Entries {
		if e.Type == source.File && !t.absent {
			limit = max(limit, e.Size+1, maxDiffed+1)
		}
	}
	t.probes = append(t.probes, describeProbe(func(yield func(string) bool) {
		for i, more := 0, yield(top); more && i < len(t.files.Entries); i++ {
			more = yield(t.files.Entries[i].Name)
		}
	}, limit))
	if t.purge || t.absent {
		t.probes = append(t.probes, walkProbe(skipped, func(_, name string) bool { return t.holds(name) }))
	}
}

// Observe implements [kind.Observing].
func (t *tree) Observe(q *host.Query) {
	for _, probe := range t.probes {
		probe.Ask(q, t.path)
	}
}

// delta is what it takes to bring a tree to where it should be.
type delta struct {
	*survey
	// items are in the order of their names.
	items []item
	// obstacle says why that cannot be done.
	obstacle error
	notes    []string
}

func (d *delta) refuse(format string, args ...any) {
	d.obstacle = cmp.Or(d.obstacle, fmt.Errorf(format, args...))
}

func (t *tree) delta(s *host.State) (d delta, err error) {
	if err := need(s, readingTools); err != nil {
		return d, err
	}
	access, err := t.access.resolve(s)
	if err != nil {
		return d, err
	}
	if d.survey, err = look(s, t.path, t.probes...); err != nil {
		return d, err
	}
	if d.Exists() && d.Type != host.Directory {
		d.refuse("cannot manage %s: it is a %s, not a directory (remove it, or choose another path)", t.path, d.Type)
		return d, nil
	}
	if !t.absent {
		t.addSource(&d, access)
		if err := access.obstacle(s.Self); err != nil {
			d.refuse("cannot manage %s: %w", t.path, err)
		}
	}
	if t.purge || t.absent {
		err = t.addRemovals(s, &d)
	} else {
		err = refuseLosses(s, &d)
	}
	slices.SortFunc(d.items, func(a, b item) int { return compareNames(a.name, b.name) })
	return d, err
}

var sourceTypes = map[source.Type]host.Type{source.File: host.File, source.Directory: host.Directory, source.Link: host.Link}

// addSource adds the entries of the source that the host does not have as they should be.
func (t *tree) addSource(d *delta, access resolvedAccess) {
	dirs := map[string]host.Metadata{"": d.Parent.Metadata}
	if len(d.Missing) > 0 {
		dirs[""] = host.Metadata{}
	}
	add := func(e source.Entry) {
		old, want := d.entries[e.Name], entry{Type: sourceTypes[e.Type], Size: e.Size, Digest: e.Digest, Target: e.Target}
		want.Metadata = access.over(want.Type, t.undeclared(e, old, dirs[parent(e.Name)], d.self))
		if want.isDir() {
			dirs[e.Name] = want.Metadata
		}
		if !old.equals(&want) {
			d.items = append(d.items, item{e.Name, old, new(want)})
		}
	}
	add(source.Entry{Name: top, Type: source.Directory})
	for _, e := range t.files.Entries {
		add(e)
	}
}

// undeclared is the metadata that an entry has if the recipe says nothing.
func (t *tree) undeclared(e source.Entry, old *entry, dir host.Metadata, self host.Identity) host.Metadata {
	m := host.Metadata{Mode: 0o755 | dir.Mode&host.Setgid, UID: self.UID, GID: self.GID}
	if dir.Mode&host.Setgid != 0 {
		m.GID = dir.GID
	}
	if old.is(sourceTypes[e.Type]) {
		m = old.Metadata
	}
	switch {
	case e.Type == source.Link:
		m.Mode = 0o777
	case e.Type == source.File && e.Executable:
		m.Mode = 0o755
	case e.Type == source.File:
		m.Mode = 0o644
	}
	if e.Type == source.File && t.private {
		m.Mode &= 0o700
	}
	return m
}

// refuseLosses keeps a tree that does not purge from taking away more than the names that its source has.
func refuseLosses(s *host.State, d *delta) (unobserved error) {
	for _, it := range d.items {
		p := d.path(it.name)
		if it.old.is(host.Link) && it.new.isDir() {
			d.refuse("cannot make %s a directory: it is a symlink, and what it leads to would drop out of the tree (remove it, exclude it, or set purge: true)", p)
		} else if it.old.isDir() && !it.new.isDir() {
			if children, err := s.Children(p); errors.Is(err, host.ErrUnobserved) {
				unobserved = err
			} else if err != nil {
				return err
			} else if len(children) > 0 {
				d.refuse("cannot make %s a %s: it is a directory that is not empty (remove it, or set purge: true)", p, it.new.Type)
			}
		}
	}
	return unobserved
}

// Compare implements [kind.Resource].
func (t *tree) Compare(s *host.State) (c kind.Comparison, err error) {
	d, err := t.delta(s)
	switch {
	case err != nil:
		return c, err
	case !d.Exists() && t.absent:
	case !d.Exists():
		c.Differ(kind.StateDimension, string(host.Absent), string(host.Directory))
	case t.absent && (d.obstacle != nil || len(d.items) > 0 && d.items[0].name == top):
		c.Differ(kind.StateDimension, string(d.Type), string(host.Absent))
	case d.Type != host.Directory:
		c.Differ("type", string(d.Type), string(host.Directory))
	}
	d.describe(&c, s, t.access, t.sensitive)
	c.Contents = d.contents(t.files)
	return c, nil
}

// Steps implements [kind.Resource].
func (t *tree) Steps(s *host.State, _ kind.Comparison) ([]change.Step, error) {
	d, err := t.delta(s)
	if err = cmp.Or(err, d.obstacle); err != nil {
		return nil, err
	}
	steps, _, err := kind.MakeWay(s, d.Place, t.parents)
	if err == nil && !t.absent {
		err = need(s, writingTools)
	}
	u := newUpdate(d)
	u.files = t.files
	return append(steps, u), err
}
