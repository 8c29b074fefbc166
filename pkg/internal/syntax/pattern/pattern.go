// Package pattern owns the patterns that name things on a host, for capture to
// exclude and for an audit to ignore: a path, or a sort and a name, as in user:ana.
package pattern

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Sorts are what may stand before the colon.
var Sorts = []string{"package", "user", "group", "key", "unit", "alternative"}

// Pattern matches a path with all below it, or things of one sort by name.
type Pattern string

// ParseField checks a pattern.
func (p *Pattern) ParseField(text string) error {
	sort, name, _ := strings.Cut(text, ":")
	switch {
	case strings.HasPrefix(text, "/"), strings.HasPrefix(text, "**/"):
		text = path.Clean(text)
	case !slices.Contains(Sorts, sort) || name == "":
		return fmt.Errorf("it must be a path that starts with / or **/, or SORT:NAME, where the sort is one of %s", strings.Join(Sorts, ", "))
	}
	if !doublestar.ValidatePattern(text) {
		return fmt.Errorf(`it has an unclosed [ or {, or ends in \: write \ before one that is part of a name`)
	}
	*p = Pattern(text)
	return nil
}

// IsPlainPath reports whether the pattern is a path with no wildcard.
func (p Pattern) IsPlainPath() bool {
	return strings.HasPrefix(string(p), "/") && !strings.ContainsAny(string(p), `*?[{\`)
}

// List is any number of patterns.
type List []Pattern

// Covering returns the nearest of a path and the directories above it that a pattern matches, or "".
func (l List) Covering(file string) string {
	for ; len(l) > 0; file = path.Dir(file) {
		if l.match(file) {
			return file
		} else if len(file) <= 1 {
			break
		}
	}
	return ""
}

// Names reports whether a pattern matches the thing of that sort and name.
func (l List) Names(sort, name string) bool { return l.match(sort + ":" + name) }

func (l List) match(text string) bool {
	return slices.ContainsFunc(l, func(p Pattern) bool { return doublestar.MatchUnvalidated(string(p), text) })
}
