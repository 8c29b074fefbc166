package tree

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// stage does all that leaves the tree as it is. When it returns, what is new
// and what must be kept are on the disk, and the tree is still as it was observed.
func (b *batch) stage() error {
	sent := filter(b.items, item.sends)
	private := ""
	if len(sent) > 0 || slices.ContainsFunc(b.items, b.mustHold) {
		private = "yes"
	}
	begun, err := b.call(shell.Request{Function: "tree_begin", Args: []string{b.path(b.base), private}})()
	if err := b.outcome(begun, err); err != nil {
		return err
	}
	if len(sent) > 0 {
		if err := b.fill(sent); err != nil {
			return err
		}
		if _, selinux := begun.Part("selinux"); selinux {
			if err := b.label(sent); err != nil {
				return err
			}
		}
		b.checkStaged(sent)
		b.step("tree_flush", stagedIn)
	}
	if b.target.Saved != "" {
		b.save()
	}
	b.checkUntouched()
	return cmp.Or(b.wait(), b.target.Interrupted())
}

// staged returns an entry's name in the private directory.
func (b *batch) staged(name string) string { return b.below(b.base, name) }

// stays reports whether the directory of that name is there, so that something can land in it.
func (b *batch) stays(dir string) bool { return dir == "" || b.entries[dir] != nil }

// fill puts the new entries in the private directory.
func (b *batch) fill(sent []item) error {
	dirs := map[string]bool{}
	for _, it := range sent {
		if dir := parent(it.name); b.stays(dir) {
			dirs[b.staged(dir)] = true
		}
	}
	b.makeDirectories(stagedIn, dirs)
	if b.files != nil {
		b.byAnchor(filter(sent, func(it item) bool { return it.old.is(host.File) && it.new.is(host.File) }), func(from string, names []string) {
			b.step("tree_carry", append([]string{b.path(from), b.staged(from)}, names...)...)
		})
	} else if slices.ContainsFunc(sent, func(it item) bool { return needsCopy(it.new) }) {
		from := cmp.Or(b.base, top)
		b.step("tree_restore", path.Join(b.saved, from), b.staged(from))
	}
	b.send(withNames(nameList(maps.Keys(dirs)).String(), "tree_inherit"))
	return b.unpack(filter(sent, func(it item) bool { return b.files != nil || !needsCopy(it.new) }))
}

// needsCopy reports whether it takes more than a description to make an entry again.
func needsCopy(e *entry) bool { return !e.isDir() && !e.is(host.Link) }

// save keeps for a revert what the batch replaces or removes.
func (b *batch) save() {
	copied, dirs := filter(b.items, func(it item) bool { return it.destroys() && needsCopy(it.old) }), map[string]bool{}
	for _, it := range copied {
		dirs[parent(it.name)] = true
	}
	b.makeDirectories(savedFiles(b.target.Saved), dirs)
	b.byAnchor(copied, func(dir string, names []string) {
		b.step("tree_save", append([]string{b.path(dir), path.Join(savedFiles(b.target.Saved), dir)}, names...)...)
	})
	b.step("tree_flush", b.target.Saved)
}

// check describes the items below dir, and fails for the first that is not right.
func (b *batch) check(dir string, items []item, limit int64, verdict func(it item, found *entry) error) {
	// Each reply is let go before the next but one is asked for.
	const atOnce = 20_000
	var previous func() error
	for some := range slices.Chunk(items, atOnce) {
		reply := b.call(describeRequest(dir, func(yield func(string) bool) {
			for i := 0; i < len(some) && yield(b.staged(some[i].name)); i++ {
			}
		}, limit, ""))
		if previous != nil {
			err := previous()
			b.pending = append(b.pending, func() error { return err })
		}
		previous = func() error {
			r, err := reply()
			if err != nil {
				return err
			}
			l, err := listingOf(r)
			for i := 0; i < len(some) && err == nil; i++ {
				err = verdict(some[i], l.entries[b.staged(some[i].name)])
			}
			return err
		}
	}
	if previous != nil {
		b.pending = append(b.pending, previous)
	}
}

func (b *batch) checkStaged(sent []item) {
	largest := slices.MaxFunc(sent, func(a, b item) int { return cmp.Compare(a.new.Size, b.new.Size) })
	b.check(stagedIn, sent, largest.new.Size+1, func(it item, found *entry) error {
		switch {
		case !it.new.holdsSame(found):
			return fmt.Errorf("what arrived for %s is not what was sent", b.path(it.name))
		case found.Metadata != it.new.Metadata:
			return fmt.Errorf("its file system gives %s the mode %s and the owner %d:%d (declare those)", b.path(it.name), found.Mode, found.UID, found.GID)
		}
		return nil
	})
}

func (b *batch) checkUntouched() {
	b.check(b.path(b.base), filter(b.items, func(it item) bool { return b.stays(parent(it.name)) }), 0, func(it item, found *entry) error {
		if !it.old.untouched(found) {
			return fmt.Errorf("%s: %w", b.path(it.name), change.ErrMoved)
		}
		return nil
	})
}
