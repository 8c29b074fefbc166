package shell

import (
	"regexp"
	"strings"
)

// errorNumber is what uutils adds to the system's words for an error.
var errorNumber = regexp.MustCompile(` \(os error \d+\)$`)

// Cause drops from a tool's complaint its name and the paths that it was given.
// It is for explaining a failure. Tools word them differently, so nothing may be decided by it.
func Cause(complaints string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(complaints), "\n")
	if colon := strings.LastIndex(first, ": "); colon >= 0 {
		first = first[colon+2:]
	}
	if first == "" {
		return "the target gave no cause"
	}
	return errorNumber.ReplaceAllString(first[:min(len(first), 1000)], "")
}
