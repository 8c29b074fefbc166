package merge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const blanks = " \t"

func ambiguous(found []int, what string) error {
	return fmt.Errorf("lines %d and %d both %s (remove one of them, or describe the part more narrowly)", found[0]+1, found[1]+1, what)
}

// add puts new lines where before or after says, or at the end if no line matches.
func (p Part) add(t *text, bodies ...string) {
	at := len(t.lines)
	if p.Before != nil {
		at = append(t.find(p.Before.compiled.MatchString), at)[0]
	} else if p.After != nil {
		if found := t.find(p.After.compiled.MatchString); found != nil {
			at = found[len(found)-1] + 1
		}
	}
	t.replace(at, at, bodies...)
}

func (p Part) line(t *text, present bool) error {
	var matched []int
	if p.Match != nil {
		matched = t.find(p.Match.compiled.MatchString)
	}
	same := func(body string) bool { return body == string(p.Line) }
	switch {
	case len(matched) > 1:
		return ambiguous(matched, "match the pattern")
	case !present:
		if matched != nil {
			t.replace(matched[0], matched[0]+1)
		}
		if p.Match == nil || p.Line != "" {
			t.lines = slices.DeleteFunc(t.lines, func(l line) bool { return same(l.body) })
		}
	case matched != nil && p.Line == "" && t.lines[matched[0]].ending == "":
		// Without an ending, an empty last line would be no line.
		t.replace(matched[0], matched[0]+1, "")
	case matched != nil:
		t.lines[matched[0]].body = string(p.Line)
	case t.find(same) == nil:
		p.add(t, string(p.Line))
	}
	return nil
}

func (p Part) block(t *text, present bool) error {
	marker := func(word string) string {
		return fmt.Sprintf("%s %s SINTER MANAGED BLOCK %s", cmp.Or(p.CommentPrefix, "#"), word, p.Marker)
	}
	is := func(word string) func(string) bool {
		want := marker(word)
		return func(body string) bool { return strings.Trim(body, blanks) == want }
	}
	content := split(p.Content)
	if content.find(is("BEGIN")) != nil || content.find(is("END")) != nil {
		return errors.New("the block's content holds one of its own marker lines (remove that line)")
	}
	wanted := content.bodies(0, len(content.lines))
	begin, end := t.find(is("BEGIN")), t.find(is("END"))
	switch {
	case begin == nil && end == nil:
		if present {
			p.add(t, slices.Concat([]string{marker("BEGIN")}, wanted, []string{marker("END")})...)
		}
	case len(begin) > 1:
		return ambiguous(begin, "begin the block")
	case len(end) > 1:
		return ambiguous(end, "end the block")
	case begin == nil || end == nil || end[0] < begin[0]:
		return fmt.Errorf("the marker on line %d has no partner (repair the BEGIN and END lines by hand)", slices.Concat(begin, end)[0]+1)
	case slices.ContainsFunc(t.bodies(begin[0]+1, end[0]), isMarker) && !slices.Equal(t.bodies(begin[0]+1, end[0]), wanted):
		return fmt.Errorf("the block that begins on line %d holds a marker of another block (move that one out by hand)", begin[0]+1)
	case !present:
		t.replace(begin[0], end[0]+1)
	case !slices.Equal(t.bodies(begin[0]+1, end[0]), wanted):
		t.replace(begin[0]+1, end[0], wanted...)
	}
	return nil
}

func isMarker(body string) bool {
	return strings.Contains(body, " BEGIN SINTER MANAGED BLOCK ") || strings.Contains(body, " END SINTER MANAGED BLOCK ")
}

func (p Part) keyValue(t *text, present bool) error {
	separator := string(cmp.Or(p.Separator, "="))
	found := t.find(func(body string) bool { _, ok := p.valueIn(body, separator); return ok })
	found = slices.DeleteFunc(found, p.nestedBelowBefore(t))
	switch {
	case len(found) > 1:
		return ambiguous(found, "set the key")
	case len(found) == 0 && present:
		p.add(t, string(p.Key)+separator+p.text())
	case len(found) == 0:
	case !present:
		t.replace(found[0], found[0]+1)
	default:
		l := &t.lines[found[0]]
		old, _ := p.valueIn(l.body, separator)
		if strings.Trim(old, blanks) == strings.Trim(p.text(), blanks) {
			return nil
		}
		if l.body = strings.TrimSuffix(l.body, old); strings.TrimLeft(l.body, blanks) == string(p.Key) {
			l.body += separator
		}
		l.body += p.text()
	}
	return nil
}

// nestedBelowBefore returns the test for a line that follows the one which before matches, and is indented deeper.
// Such a line belongs to a block, as in sshd's Match, and sets a key for that block alone.
func (p Part) nestedBelowBefore(t *text) func(index int) bool {
	var anchors []int
	if p.Before != nil {
		anchors = t.find(p.Before.compiled.MatchString)
	}
	indent := func(i int) int { return len(t.lines[i].body) - len(strings.TrimLeft(t.lines[i].body, blanks)) }
	return func(i int) bool { return anchors != nil && i > anchors[0] && indent(i) > indent(anchors[0]) }
}

// valueIn returns the rest of a line that sets the key. Blanks around the separator do not count.
func (p Part) valueIn(body, separator string) (string, bool) {
	rest, ok := strings.CutPrefix(strings.TrimLeft(body, blanks), string(p.Key))
	after := strings.TrimLeft(rest, blanks)
	if sign := strings.Trim(separator, blanks); sign != "" {
		after, signed := strings.CutPrefix(after, sign)
		return strings.TrimLeft(after, blanks), ok && signed
	}
	return after, ok && (rest == "" || after != rest)
}
