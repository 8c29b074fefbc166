package source

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Selection says which entries of a source make the tree, and under which names.
type Selection struct {
	// Strip is how many leading elements each name loses. What has no more is left out.
	Strip   int
	Exclude Patterns
}

// Pattern matches names from the top of a tree. * stays within one element, and ** spans any number.
type Pattern string

// ParseField also takes /name, ./name and name/.
func (p *Pattern) ParseField(text string) error {
	clean := strings.TrimPrefix(path.Clean("/"+text), "/")
	switch {
	case clean == "" || slices.Contains(strings.Split(text, "/"), ".."):
		return errors.New("it must name something inside the tree, such as uploads/**")
	case !doublestar.ValidatePattern(clean):
		return errors.New(`it is not a pattern: close each [ and {, or write \ before it`)
	}
	*p = Pattern(clean)
	return nil
}

// Patterns is a list of which any may match.
type Patterns []Pattern

// Match reports whether the name, or a directory above it, matches.
func (patterns Patterns) Match(name string) bool {
	for _, p := range patterns {
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
			if doublestar.MatchUnvalidated(string(p), name[:end]) {
				return true
			}
		}
	}
	return false
}
