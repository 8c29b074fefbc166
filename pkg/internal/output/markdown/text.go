package markdown

import (
	"html"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// All text from recipes and hosts goes through one of these three. Inside code,
// Markdown has no tags, emphasis or links, and GitHub mentions nobody.

// code returns s as a code span.
func code(s string) string {
	s = text.Escape(s)
	if strings.TrimSpace(s) == "" {
		return "` `"
	}
	ticks := fenceFor(s, 1)
	// A renderer drops one space from each end, if both have one.
	if strings.ContainsAny(s[:1]+s[len(s)-1:], "` ") {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// codeInCell is code for a table, which is cut into cells before its code spans are found.
func codeInCell(s string) string { return strings.ReplaceAll(code(s), "|", `\|`) }

// codeInHTML is code for a line of raw HTML, where Markdown is not read.
func codeInHTML(s string) string { return "<code>" + html.EscapeString(text.Escape(s)) + "</code>" }

// block returns lines as a fenced block and the blank line after it, or nothing if there are none.
func block(language string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	var body strings.Builder
	for _, line := range lines {
		body.WriteString(text.Escape(line) + "\n")
	}
	fence := fenceFor(body.String(), 3)
	return fence + language + "\n" + body.String() + fence + "\n\n"
}

// fenceFor returns more backticks than s has in a row.
func fenceFor(s string, least int) string {
	run := 0
	for i := range len(s) {
		if run++; s[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
