package tree

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// land changes the tree. What is merely unwanted goes after the new has come, and
// owners and modes change last, so that until then each directory is as safe as it was observed to be.
func (b *batch) land() error {
	inTheWay := map[string]bool{}
	removed := filter(b.items, item.removes)
	for _, it := range removed {
		if it.new != nil || inTheWay[parent(it.name)] {
			inTheWay[it.name] = true
		}
	}
	b.remove(filter(removed, func(it item) bool { return inTheWay[it.name] }))
	// A new directory brings along all that is in it.
	b.byDirectory(filter(b.items, func(it item) bool { return it.sends() && b.stays(parent(it.name)) }), func(dir string, names []string) {
		for i, name := range names {
			names[i] = stagedIn + "/" + b.staged(dir) + name[1:]
		}
		b.step("tree_move", append([]string{b.path(dir)}, names...)...)
	})
	b.remove(filter(removed, func(it item) bool { return !inTheWay[it.name] }))
	b.adjust(filter(b.items, item.adjusts))
	b.send(shell.Request{Function: "tree_end", Args: []string{"yes"}})
	return b.wait()
}

// shared reports whether an account other than root can swap the names in a directory while root is at work.
// Write access for the group counts, whichever group it is, because an ACL shows only there.
func (b *batch) shared(dir string) bool {
	e := b.entries[dir]
	return b.self.UID == 0 && (e == nil || e.UID != 0 || e.Mode&0o022 != 0)
}

// anchor returns the highest directory from which root can safely reach dir by name.
// Where no other account has a say, one process so serves the whole tree.
func (b *batch) anchor(dir string) string {
	for dir != b.base && dir != top && !b.shared(parent(dir)) {
		dir = parent(dir)
	}
	return dir
}

// byAnchor sends the items in their order, each by its way from an anchor.
func (b *batch) byAnchor(items []item, send func(from string, names []string)) {
	inRuns(items, func(it item) (string, string) {
		from := b.anchor(parent(it.name))
		return from, "./" + b.below(from, it.name)
	}, func(from string, names []string, _ []item) { send(from, names) })
}

func (b *batch) remove(items []item) {
	slices.Reverse(items)
	b.byAnchor(items, func(from string, names []string) { b.step("tree_remove", append([]string{b.path(from)}, names...)...) })
}

// mustHold reports whether an entry's owner and mode can be set only through a hard link in the private directory.
func (b *batch) mustHold(it item) bool {
	return it.adjusts() && !it.old.isDir() && b.shared(parent(it.name))
}

// adjustment is one call of tree_adjust.
type adjustment struct {
	// turn orders the calls from the bottom up: first all that is no directory, and then the directories level by level.
	turn              int
	from, owner, mode string
	hold, identify    bool
	// opened is the name of a file that must be worked on through a descriptor.
	opened string
}

func (b *batch) adjustment(it item) (a adjustment, name string) {
	a = adjustment{from: parent(it.name), hold: b.mustHold(it), identify: it.name == top || b.shared(parent(it.name)) || !utf8.ValidString(it.name)}
	if it.old.is(host.File) && !utf8.ValidString(path.Base(it.name)) {
		a.opened = it.name
	}
	if !a.identify {
		a.from = b.anchor(a.from)
	} else if it.old.isDir() {
		a.from = it.name
	}
	if it.old.UID != it.new.UID || it.old.GID != it.new.GID {
		a.owner = fmt.Sprintf("+%d:+%d", it.new.UID, it.new.GID)
	}
	// Chown clears setuid and setgid. With four digits, chmod would leave a directory's setgid bit alone.
	if it.old.Mode != it.new.Mode || it.new.Mode&0o6000 != 0 {
		a.mode = fmt.Sprintf("%05o", uint32(it.new.Mode))
	}
	if a.turn = math.MinInt; it.old.isDir() {
		a.turn = -strings.Count(strings.TrimSuffix(b.path(it.name), "/"), "/")
	}
	return a, "./" + b.below(a.from, it.name)
}

func (b *batch) adjust(items []item) {
	calls := map[adjustment][]item{}
	for _, it := range items {
		a, _ := b.adjustment(it)
		calls[a] = append(calls[a], it)
	}
	items = items[:0]
	for _, a := range slices.SortedFunc(maps.Keys(calls), func(a, b adjustment) int { return cmp.Compare(a.turn, b.turn) }) {
		items = append(items, calls[a]...)
	}
	inRuns(items, b.adjustment, func(a adjustment, names []string, run []item) {
		var identities strings.Builder
		for _, it := range run {
			if a.identify && it.old.inode != 0 {
				identities.WriteString(letterOf(it.old.Type) + strconv.FormatUint(it.old.inode, 10))
			}
		}
		function, hold := "tree_adjust", ""
		if a.opened != "" {
			function = "tree_adjust_opened"
		} else if a.hold {
			hold = "yes"
		}
		b.step(function, append([]string{b.path(a.from), a.owner, a.mode, hold, identities.String()}, names...)...)
	})
}

func letterOf(t host.Type) string {
	for letter, named := range types {
		if named == t {
			return letter
		}
	}
	return ""
}
