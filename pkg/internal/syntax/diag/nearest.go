package diag

import (
	"fmt"
	"strings"
)

// maxListed is the most names that a hint spells out.
const maxListed = 24

// Hint tells someone who typed name what is valid instead. It is meant to be
// appended to a message, and is empty when it has nothing to offer.
func Hint(name string, valid []string) string {
	if nearest, ok := Nearest(name, valid); ok {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	if len(valid) == 0 || len(valid) > maxListed {
		return ""
	}
	return " (use one of: " + strings.Join(valid, ", ") + ")"
}

// Nearest returns the valid name that name most likely is a misspelling of.
func Nearest(name string, valid []string) (string, bool) {
	const longest = 256 // the comparison is quadratic, and nobody mistypes more
	if len(name) > longest {
		return "", false
	}
	best, least := "", max(2, len(name)/3)+1
	for _, candidate := range valid {
		if gap := len(candidate) - len(name); gap >= least || -gap >= least {
			continue
		}
		// Two slips make any short word another: int is no misspelling of list.
		d, length := distance(strings.ToLower(name), strings.ToLower(candidate)), max(len(name), len(candidate))
		if d < least && d < length && (d < 2 || length > 4) {
			best, least = candidate, d
		}
	}
	return best, best != ""
}

// NearMiss is [Nearest] for a name that may well be meant as it is, and so allows one slip for every five letters.
func NearMiss(name string, valid []string) (string, bool) {
	meant, near := Nearest(name, valid)
	return meant, near && distance(strings.ToLower(name), meant) <= max(1, len(meant)/5)
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b string) int {
	before, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		before, previous, row = previous, row, before
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], before[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
