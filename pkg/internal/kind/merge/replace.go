package merge

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// reference finds what is special in a replacement: a group as Python names it, an escape, and the dollar that Go would read.
var reference = regexp.MustCompile(`\\([1-9][0-9]?)|\\g<(\w+)>|\\([\\nt])|\$`)

// template turns a replacement into one for [regexp.Regexp.Expand].
func template(replacement string, match *regexp.Regexp) (expanded string, err error) {
	expanded = reference.ReplaceAllStringFunc(replacement, func(special string) string {
		parts := reference.FindStringSubmatch(special)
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

// replaceAll works on the whole text, in which each line ends in a plain newline, and ^ and $ match at every line.
func (p Part) replaceAll(t *text, present bool) error {
	match := regexp.MustCompile("(?m)" + p.Match.compiled.String())
	replacement, err := template(strings.TrimSuffix(p.Replacement, "\n"), match)
	if err != nil || len(t.lines) == 0 {
		return err
	}
	if !present {
		replacement = ""
	}
	bodies := t.bodies(0, len(t.lines))
	once := match.ReplaceAllString(strings.Join(bodies, "\n"), replacement)
	replaced := strings.Split(once, "\n")
	if twice := strings.Split(match.ReplaceAllString(once, replacement), "\n"); !slices.Equal(replaced, twice) {
		line := 0
		for line < min(len(replaced), len(twice))-1 && replaced[line] == twice[line] {
			line++
		}
		return fmt.Errorf("the replacement would never converge: match finds something to change again on line %d (anchor it, or leave out what is replaced already)", line+1)
	}
	lines := make([]line, len(replaced))
	for i, body := range replaced {
		if lines[i] = (line{body, cmp.Or(t.lines[0].ending, "\n")}); len(replaced) == len(bodies) {
			lines[i].ending = t.lines[i].ending
		}
	}
	lines[len(lines)-1].ending, t.lines = t.lines[len(bodies)-1].ending, lines
	return nil
}
