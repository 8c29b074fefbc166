// Package pin owns the proof that a host stage reads what resolve read.
//
// A public file is pinned by its digest. A digest of something sensitive would
// let whoever reads the stream test a guess at it, so that is pinned by a seal:
// a digest under a [Key] that stays on the controller. Where the two stages do
// not share a key, the file's modification time must be the same instead.
package pin

import (
	"fmt"
	"time"
)

// Changed is the error for an input that is not, or may not be, as resolve read it.
type Changed struct {
	// User is the resource, handler or var that needs it.
	User string
	// Cause names the input, and holds nothing of its content.
	Cause string
}

func (c *Changed) Error() string { return c.User + " would change in another way: " + c.Cause }

// Hidden pins something sensitive. Either part may be missing.
type Hidden struct {
	Seal, Modified string
}

// Check returns nil if content, from a file that was last modified at the given time, is what was pinned.
// The name must be the one that it was sealed under, and what describes it in a message.
func (h Hidden) Check(key *Key, name string, content []byte, modified time.Time, what string) error {
	switch seal := key.Seal(name, content); {
	case h == Hidden{}, seal != "" && seal == h.Seal:
		return nil
	case seal != "" && keyOf(seal) == keyOf(h.Seal):
		return fmt.Errorf("%s has changed since it was resolved", what)
	case h.Modified == Stamp(modified):
		return nil
	}
	return fmt.Errorf("%s may have changed: the file was written again since it was resolved, and the content can be compared only with the same %s in both stages", what, KeyVariable)
}

// Stamp spells a modification time for the stream.
func Stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}
