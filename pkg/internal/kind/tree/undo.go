package tree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// undo is the [change.Undo] of an update. Its items are too many for a record, and are kept in the saved folder.
type undo struct {
	Path []byte `json:"path"`

	// applied holds the items once they have been read, so that verifying needs no second copy.
	applied []item
	// named describes the names of the items, and walk all else that is in a directory which has to go.
	named, walk *host.Probe[listing]
}

// Traits implements [change.Undo].
func (u *undo) Traits() change.UndoTraits {
	return change.UndoTraits{Name: "tree", Thing: host.Thing{Class: host.PathClass, Name: string(u.Path)}}
}

// Observe implements [change.Undo].
func (u *undo) Observe(q *host.Query, r change.Revert) {
	observe(q, string(u.Path))
	if u.applied == nil {
		records.Ask(q, r.Saved)
	}
}

// Reverse implements [change.Undo].
func (u *undo) Reverse(s *host.State, r change.Revert) (change.Reversal, error) {
	reversal, err := u.reverse(s, r)
	if err != nil {
		return change.Reversal{}, fmt.Errorf("cannot revert %s: %w", u.Path, err)
	}
	return reversal, nil
}

func (u *undo) prepare(applied []item) {
	var limit int64
	for _, it := range applied {
		for _, e := range []*entry{it.old, it.new} {
			if e.is(host.File) && !it.adjusts() {
				limit = max(limit, e.Size+1)
			}
		}
	}
	u.applied = applied
	u.walk = walkProbe(nil, func(dir, below string) bool {
		name, _ := nameIn(string(u.Path), pathOf(dir, below))
		it, found := findItem(applied, name)
		return found && it.old == nil
	})
	u.named = describeProbe(func(yield func(string) bool) {
		// Each name's directories are wanted too, to show that none is a link.
		given := map[string]bool{"": true}
		for _, it := range applied {
			for name := it.name; !given[name]; name = parent(name) {
				if given[name] = true; !yield(name) {
					return
				}
			}
		}
	}, limit)
}

func (u *undo) reverse(s *host.State, r change.Revert) (reversal change.Reversal, err error) {
	if u.applied == nil {
		applied, err := records.Get(s, r.Saved)
		if err != nil || len(applied) == 0 {
			return reversal, err
		}
		u.prepare(applied)
	}
	var d delta
	saved, savedErr := u.named.Get(s, savedFiles(r.Saved))
	if d.survey, err = look(s, string(u.Path), u.named); cmp.Or(err, savedErr) != nil {
		return reversal, cmp.Or(err, savedErr)
	}
	switch {
	case d.Path != string(u.Path):
		return reversal, fmt.Errorf("the way to it now leads to %s", d.Path)
	case d.Exists() && d.Type != host.Directory:
		return reversal, errors.New("it is no longer a directory (move that away and revert again)")
	}
	edited := d.reverseItems(u.applied, saved)
	added, err := d.clearDirectories(s, u.walk)
	switch since := cmp.Or(edited, added); {
	case err != nil || len(d.items) == 0:
		return reversal, cmp.Or(err, d.obstacle)
	case d.obstacle != nil:
		return reversal, fmt.Errorf("%w (former content stays in %s; put that right and revert again)", d.obstacle, savedFiles(r.Saved))
	case since != "" && !r.Force:
		return reversal, fmt.Errorf("%w: see %s (former content stays in %s; revert --force restores over the change, and keeps what it replaces)",
			change.ErrChangedSince, d.path(since), savedFiles(r.Saved))
	default:
		reversal.Overwrites = since != ""
	}
	back := newUpdate(d)
	back.saved = savedFiles(r.Saved)
	if reversal.Steps, reversal.Did = []change.Step{back}, "restored "+d.Path; d.items[0].name == top && d.items[0].new == nil {
		reversal.Did = "removed " + d.Path
	}
	return reversal, nil
}

// reverseItems adds the items that take the applied ones back. It returns a name that has been changed since, if there is one.
func (d *delta) reverseItems(applied []item, saved listing) (edited string) {
	restored := map[string]bool{"": len(d.Missing) == 0}
	for _, it := range applied {
		now, was, left := d.entries[it.name], it.old, it.new
		kept := saved.entries[it.name]
		switch {
		case was.is("socket") && !now.is(was.Type):
			was = nil // only the program that listened on it can make it again
		case it.adjusts() && now == nil:
			continue // there is no owner or mode left to restore
		case it.adjusts() && !now.is(was.Type):
			d.refuse("%s is no longer a %s", d.path(it.name), was.Type)
			continue
		case it.adjusts():
			was, left = now.with(was.Metadata), now.with(left.Metadata)
			if now.UID == left.UID && now.GID == left.GID && now.Mode == was.Mode {
				left = now // it was stopped between chown and chmod
			}
		case was.is(host.File) && !was.digested() && kept.is(host.File):
			was = kept.with(was.Metadata)
		case was.is(host.File) && !was.digested() && now.is(host.File) && now.Size == was.Size:
			was = now.with(was.Metadata) // it was never copied, so it was never replaced
		}
		if now.equals(was) {
			continue
		}
		// An entry that changes its type is gone for a moment, in which the apply may have been stopped.
		if !now.equals(left) && (now != nil || !it.removes() && !restored[parent(it.name)]) {
			edited = cmp.Or(edited, it.name)
		}
		back := item{it.name, now, was}
		if dir := parent(it.name); was != nil && !d.entries[dir].isDir() && !restored[dir] {
			d.refuse("%s is no longer a directory", d.path(dir))
		} else if back.sends() && needsCopy(was) && !was.equals(kept) {
			d.refuse("the former content of %s has not been kept", d.path(it.name))
		}
		if d.items = append(d.items, back); was.isDir() && back.sends() {
			restored[it.name] = true
		}
	}
	return edited
}

func (e *entry) with(m host.Metadata) *entry {
	changed := *e
	changed.Metadata = m
	return &changed
}

// clearDirectories adds the removal of what has since been put in the directories that must go, and returns one such name.
func (d *delta) clearDirectories(s *host.State, walk *host.Probe[listing]) (added string, unobserved error) {
	listed := map[string]bool{}
	var outermost []string
	for _, it := range d.items {
		if it.removes() {
			if listed[it.name] = true; it.old.isDir() && !listed[parent(it.name)] {
				outermost = append(outermost, it.name)
			}
		}
	}
	for _, dir := range outermost {
		l, err := walk.Get(s, d.path(dir))
		if errors.Is(err, host.ErrUnobserved) {
			unobserved = err
		} else if err != nil {
			return "", err
		}
		for below, e := range l.entries {
			if name, _ := nameIn(d.Path, pathOf(d.path(dir), below)); !listed[name] {
				d.items, d.entries[name] = append(d.items, item{name: name, old: e}), e
				added = min(cmp.Or(added, name), name)
			}
		}
	}
	for _, it := range d.items {
		if it.removes() && (d.mounts[it.name] || d.isMount(it.name)) {
			d.refuse("%s is a mount point", d.path(it.name))
		}
	}
	slices.SortFunc(d.items, func(a, b item) int { return compareNames(a.name, b.name) })
	return added, unobserved
}
