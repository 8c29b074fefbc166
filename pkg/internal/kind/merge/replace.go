package merge

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

// reference finds what is special in a replacement: a group as Python names it, an escape, and the dollar that Go would read.
var reference = lazy.Regexp(`\\([1-9][0-9]?)|\\g<(\w+)>|\\([\\nt])|\$`)

// template turns a replacement into one for [regexp.Regexp.Expand].
func template(replacement string, match *regexp.Regexp) (expanded string, err error) {
	expanded = reference().ReplaceAllStringFunc(replacement, func(special string) string {
		parts := reference().FindStringSubmatch(special)
		group := cmp.Or(parts[1], parts[2])
		if group == "" {
			return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", "$", "$$").Replace(special)
		}
		if n, notNumber := strconv.Atoi(group); notNumber == nil && n > match.NumSubexp() || notNumber != nil && match.SubexpIndex(group) < 0 {
			err = errors.New("the replacement names a group that match does not have")
		}
		return "${" + group + "}"
	})
	return expanded, err
}

// replaceAll works on the whole text, in which ^ and $ match at every line.
func (p Part) replaceAll(t *text, present bool) error {
	match := regexp.MustCompile("(?m)" + p.Match.compiled.String())
	replacement, err := template(strings.TrimSuffix(p.Replacement, "\n"), match)
	if err != nil {
		return err
	}
	if !present {
		replacement = ""
	}
	once := replaceIn(t.lines, match, replacement)
	if twice := replaceIn(once, match, replacement); !slices.Equal(once, twice) {
		line := 0
		for line < min(len(once), len(twice))-1 && once[line] == twice[line] {
			line++
		}
		return fmt.Errorf("the replacement would never converge: match finds something to change again on line %d (anchor it, or leave out what is replaced already)", line+1)
	}
	t.lines = once
	return nil
}

// replaceIn shows the pattern a text in which every line, even the last, ends in a plain newline.
// The lines keep their own endings, and new ones end as the line on which their match began.
func replaceIn(lines []line, match *regexp.Regexp, replacement string) (replaced []line) {
	var whole strings.Builder
	for _, l := range lines {
		whole.WriteString(l.body + "\n")
	}
	text := whole.String()
	var body strings.Builder
	// write adds to the result, and takes the ending of its nth newline from endingOf.
	write := func(s string, endingOf func(n int) string) {
		for n, piece := range strings.Split(s, "\n") {
			if n > 0 {
				replaced = append(replaced, line{body.String(), endingOf(n - 1)})
				body.Reset()
			}
			body.WriteString(piece)
		}
	}
	// The text is done up to the offset at, which is on the line with that index.
	at, index := 0, 0
	ownEnding := func(n int) string { return lines[index+n].ending }
	newEnding := func(int) string { return cmp.Or(lines[index].ending, lines[0].ending, "\n") }
	advance := func(to int) { at, index = to, index+strings.Count(text[at:to], "\n") }
	for _, m := range match.FindAllStringSubmatchIndex(text, -1) {
		// No line begins after the last newline, though ^ and $ match there.
		if expanded := string(match.ExpandString(nil, replacement, text, m)); m[0] < len(text) && expanded != text[m[0]:m[1]] {
			write(text[at:m[0]], ownEnding)
			advance(m[0])
			write(expanded, newEnding)
			advance(m[1])
		}
	}
	if write(text[at:], ownEnding); body.Len() > 0 {
		// A match has taken the last newline, as one of \s*$ does.
		replaced = append(replaced, line{body.String(), lines[len(lines)-1].ending})
	}
	// An empty last line without an ending is no line.
	return slices.DeleteFunc(replaced, func(l line) bool { return l == line{} })
}
