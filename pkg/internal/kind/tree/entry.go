package tree

import (
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// top is the name of a tree's own directory. All other names are relative to it.
const top = "."

// entry is what is, or should be, under one name of a tree. Nil is nothing.
// It is a small [host.Entry], since a tree may have half a million.
type entry struct {
	Type host.Type
	host.Metadata
	Size int64
	// Digest is zero for a file that was not read.
	Digest source.Digest
	Target string

	// The rest is known only of what was observed.
	device, inode uint64
	// changed is the change time in nanoseconds, which no account can set back.
	changed int64
	// closed marks a directory that may not be read.
	closed bool
}

func (e *entry) is(t host.Type) bool { return e != nil && e.Type == t }

func (e *entry) isDir() bool { return e.is(host.Directory) }

func (e *entry) digested() bool { return e.Digest != source.Digest{} }

// holdsSame reports whether both exist and differ at most in owner and mode.
// A file that neither side has read can only be the same file.
func (e *entry) holdsSame(other *entry) bool {
	if e == nil || !other.is(e.Type) {
		return false
	}
	return e.Target == other.Target && (e.Type != host.File || e.Size == other.Size && e.Digest == other.Digest)
}

func (e *entry) equals(other *entry) bool {
	return e == other || e.holdsSame(other) && e.Metadata == other.Metadata
}

// untouched reports whether a second look shows the very entry that the first did.
func (e *entry) untouched(again *entry) bool {
	if e == nil || again == nil {
		return e == again
	}
	// A directory's change time moves with all that happens in it.
	return e.Type == again.Type && e.Metadata == again.Metadata && (e.isDir() || e.inode == again.inode && e.changed == again.changed)
}

// at returns the entry as the rest of Sinter knows one.
func (e *entry) at(path string) host.Entry {
	if e == nil {
		return host.Entry{Path: path, Type: host.Absent}
	}
	whole := host.Entry{Path: path, Type: e.Type, Metadata: e.Metadata, Size: e.Size, Target: e.Target}
	if e.digested() {
		whole.Digest = e.Digest.String()
	}
	return whole
}

// item is one name whose entry has to change.
type item struct {
	name     string
	old, new *entry
}

// adjusts reports whether only the owner or the mode changes.
func (it item) adjusts() bool { return it.old.holdsSame(it.new) }

// sends reports whether a new entry takes the name.
func (it item) sends() bool { return it.new != nil && !it.adjusts() }

// destroys reports whether what is there goes.
func (it item) destroys() bool { return it.old != nil && !it.adjusts() }

// removes reports whether what is there must go by itself, because no rename will replace it.
func (it item) removes() bool {
	return it.destroys() && (it.new == nil || it.old.isDir() || it.new.isDir())
}

// compareNames puts the top first, and each directory before what it holds.
func compareNames(a, b string) int {
	switch {
	case a == b:
		return 0
	case a == top:
		return -1
	case b == top:
		return 1
	}
	return strings.Compare(a, b)
}

// findItem searches items that are in the order of [compareNames].
func findItem(items []item, name string) (item, bool) {
	i, found := slices.BinarySearchFunc(items, name, func(it item, name string) int { return compareNames(it.name, name) })
	if !found {
		return item{}, false
	}
	return items[i], true
}

// parent returns the name of the directory that holds a name, or "" for the top.
func parent(name string) string {
	if name == top {
		return ""
	}
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
		return name[:slash]
	}
	return top
}

// nameIn returns the name of a path in the tree at dir, if it is there.
func nameIn(dir, p string) (string, bool) {
	if p == dir {
		return top, true
	}
	return strings.CutPrefix(p, strings.TrimSuffix(dir, "/")+"/")
}

// pathOf is the reverse of nameIn. The parent of the top has a path too.
func pathOf(dir, name string) string {
	if name == "" {
		return path.Dir(dir)
	}
	return path.Join(dir, name)
}
