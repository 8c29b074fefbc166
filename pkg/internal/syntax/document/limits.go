package document

import (
	"bytes"
	"fmt"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

const (
	maxBytes = 16 << 20
	maxDepth = 100
	// maxEntries counts list items and map entries, with aliases expanded.
	maxEntries = 500_000
	// maxExpandedBytes counts text, with aliases expanded.
	maxExpandedBytes = 64 << 20
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB (split it, or move content into source files)", maxBytes>>20)

func tooDeep(at diag.Position) error {
	return diag.Errorf(at, "lists and maps are nested deeper than the limit of %d levels", maxDepth)
}

// checkDensity bounds the entries before a parser allocates for them. Every
// entry needs one of its format's marks, so their number is an upper bound.
func (s *source) checkDensity(punctuation ...string) error {
	marks := 0
	for _, mark := range punctuation {
		marks += bytes.Count(s.text, []byte(mark))
	}
	if marks > maxEntries {
		return diag.Errorf(diag.Position{File: s.name},
			"it has more than the limit of %d entries, counted by their punctuation (split it, or move content into source files)", maxEntries)
	}
	return nil
}

// weight is what a value amounts to once its aliases are expanded.
type weight struct{ entries, bytes, depth int }

// hold adds an entry to a list or a map.
func (w *weight) hold(entry weight, at diag.Position) error {
	w.entries += entry.entries + 1
	w.bytes += entry.bytes
	w.depth = max(w.depth, entry.depth+1)
	switch {
	case w.depth > maxDepth:
		return tooDeep(at)
	case w.entries > maxEntries || w.bytes > maxExpandedBytes:
		return diag.Errorf(at, "aliases expand to more than the limit of %d entries or %d MiB", maxEntries, maxExpandedBytes>>20)
	}
	return nil
}
