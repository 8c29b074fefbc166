package tree

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// A report names so many entries under each dimension, and shows the diffs of so many files up to that size.
const maxListed, maxDiffs, maxDiffed = 20, 5, 64 << 10

// describe adds the items to a comparison. Those of a sensitive resource are not listed, since each line would be redacted.
func (d *delta) describe(c *kind.Comparison, s *host.State, declared Access, sensitive bool) {
	listed := maxListed
	if sensitive {
		listed = 0
	}
	c.Notes = append(c.Notes, d.notes[:min(len(d.notes), listed)]...)
	if len(d.items) == 0 {
		return
	}
	for _, list := range []struct {
		dimension, counted string
		has                func(item) bool
	}{
		{"add", "missing", func(it item) bool { return it.old == nil }},
		{"change", "different", func(it item) bool { return it.old != nil && it.new != nil }},
		{"remove", "unwanted", func(it item) bool { return it.new == nil }},
	} {
		total := 0
		for _, it := range d.items {
			// The top's coming and going is the tree's state.
			if !list.has(it) || it.name == top && !it.adjusts() {
				continue
			}
			if total++; total <= listed {
				c.Differ(list.dimension, text.Escape(d.path(it.name)), text.Escape(it.outcome(s, declared)))
			}
		}
		if total > listed {
			c.Differ(list.dimension, fmt.Sprintf("and %d more", total-listed), "")
		}
		c.Lists = append(c.Lists, kind.List{Dimension: list.dimension, Counted: list.counted, Total: total, Explained: list.dimension == "change"})
	}
	c.Pins = append(c.Pins, stream.Difference{Dimension: "tree", Observed: d.fingerprint(), Desired: d.Path})
}

// outcome says what becomes of an entry.
func (it item) outcome(s *host.State, declared Access) string {
	switch {
	case it.new == nil:
		return string(host.Absent)
	case it.old == nil:
		return string(it.new.Type)
	case it.old.Type != it.new.Type:
		return fmt.Sprintf("%s -> %s", it.old.Type, it.new.Type)
	}
	var changes []string
	differ := func(differs bool, what, from, to string) {
		if differs {
			changes = append(changes, what+" "+from+" -> "+to)
		}
	}
	if !it.adjusts() && it.new.is(host.File) {
		changes = append(changes, kind.ContentDimension)
	}
	differ(it.old.Target != it.new.Target, "target", it.old.Target, it.new.Target)
	differ(it.old.UID != it.new.UID, "owner", s.UserName(it.old.UID), string(declared.Owner))
	differ(it.old.GID != it.new.GID, "group", s.GroupName(it.old.GID), string(declared.Group))
	differ(it.old.Mode != it.new.Mode, "mode", it.old.Mode.String(), it.new.Mode.String())
	return strings.Join(changes, ", ")
}

// fingerprint holds a saved plan to every item, listed or not. What goes counts by its inode and
// change time, since a digest would let a reader test a guess at its content. The run's inputs fix what comes.
func (d *delta) fingerprint() string {
	sum := sha256.New()
	for _, it := range d.items {
		before, after := it.old.at(it.name), it.new.at("")
		fmt.Fprintf(sum, "%q %s %v %s %v", it.name, before.Type, before.Metadata, after.Type, after.Metadata)
		if it.destroys() && !it.old.isDir() {
			fmt.Fprintf(sum, " %d %d", it.old.inode, it.old.changed)
		}
		fmt.Fprintln(sum)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// contents returns the first text files whose content changes.
func (d *delta) contents(files *source.Tree) (shown []kind.ContentChange) {
	tried := 0
	for _, it := range d.items {
		// A file that only a plan has made, or that was too large to digest, cannot be read back.
		if !it.sends() || !it.new.is(host.File) || !it.old.is(host.File) || !it.old.digested() || it.old.inode == 0 || max(it.old.Size, it.new.Size) > maxDiffed {
			continue
		}
		var content bytes.Buffer
		i, _ := files.Find(it.name)
		if files.Copy(&content, files.Entries[i]) == nil && utf8.Valid(content.Bytes()) && !bytes.Contains(content.Bytes(), []byte{0}) {
			old := it.old.at(d.path(it.name))
			old.Stamp = fmt.Sprint(it.old.inode) // to be read, it must have been observed
			shown = append(shown, kind.ContentChange{Old: old, New: change.Bytes(content.Bytes())})
		}
		if tried++; len(shown) == maxDiffs || tried == maxListed {
			break
		}
	}
	return shown
}
