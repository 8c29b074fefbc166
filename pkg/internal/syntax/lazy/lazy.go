// Package lazy puts off the compiling of patterns, which every start of every stage would otherwise pay for.
package lazy

import (
	"os"
	"regexp"
	"strings"
	"sync"
)

// inTest makes a package's tests find a pattern that does not compile, even one that they never use.
var inTest = len(os.Args) > 0 && strings.HasSuffix(os.Args[0], ".test")

// Regexp is [regexp.MustCompile], at first use.
func Regexp(pattern string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if inTest {
		compiled()
	}
	return compiled
}
