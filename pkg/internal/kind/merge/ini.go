package merge

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

// iniKey is a line that sets a key, in its parts.
type iniKey struct {
	index                         int
	indent, key, separator, value string
	// end is the index after its last line. Deeper lines continue its value, as they do for Python.
	end int
}

// spansLines reports whether the value goes on below its first line, or has yet to begin there.
func (k iniKey) spansLines() bool { return k.end > k.index+1 || k.separator != "" && k.value == "" }

var (
	iniHeader = lazy.Regexp(`^[ \t]*\[(.*?)\][ \t]*([;#].*)?$`)
	// iniValue captures the blanks and the comment that follow a value. None starts inside quotes.
	iniValue = lazy.Regexp(`^(?:'[^']*')?(?:"[^"]*"|.)*?((?:[ \t]+(?:[;#].*)?)?)$`)
)

func commentAfter(value string) string { return iniValue().FindStringSubmatch(value)[1] }

// iniAssignment captures a line's indent, key, separator and value.
func (p Part) iniAssignment() *regexp.Regexp {
	separator := `[ \t]*[=:][ \t]*`
	if sign := strings.Trim(string(p.Separator), blanks); sign != "" {
		separator = `[ \t]*` + regexp.QuoteMeta(sign) + `[ \t]*`
	} else if p.Separator != "" {
		separator = `[ \t]+`
	}
	return regexp.MustCompile(`^([ \t]*)(.*?)(?:(` + separator + `)(.*))?$`)
}

// iniKeys returns the keys of the part's section, and the index after its last header. That is -1 if it has none.
func (p Part) iniKeys(t *text) (keys []iniKey, start int, err error) {
	assignment, inside := p.iniAssignment(), p.Section == ""
	if start = -1; inside {
		start = 0
	}
	var previous *iniKey
	for i, l := range t.lines {
		body := strings.TrimLeft(l.body, blanks)
		parts := assignment.FindStringSubmatch(l.body)
		switch header := iniHeader().FindStringSubmatch(l.body); {
		case body == "" || body[0] == '#' || body[0] == ';':
		case previous != nil && len(parts[1]) > len(previous.indent) && (header == nil || previous.spansLines()):
			if inside && parts[3] != "" && (p.isKey(parts[2]) || p.isKey(previous.key)) {
				return nil, 0, fmt.Errorf("line %d may be a key, or go on with the value of line %d (indent the two alike)", i+1, previous.index+1)
			}
			previous.end = i + 1
		case header != nil:
			if inside, previous = strings.Trim(header[1], blanks) == string(p.Section), nil; inside {
				start = i + 1
			}
		case body[0] == '[':
			return nil, 0, fmt.Errorf("line %d is not understood: its [ is not closed (mend it by hand)", i+1)
		default:
			previous = &iniKey{index: i, end: i + 1, indent: parts[1], key: parts[2], separator: parts[3], value: parts[4]}
			if inside {
				keys = append(keys, *previous)
				previous = &keys[len(keys)-1]
			}
		}
	}
	return keys, start, nil
}

// isKey ignores case, since a file in which two keys differ only by that is one that many programs refuse.
func (p Part) isKey(key string) bool {
	return strings.EqualFold(strings.Trim(key, blanks), string(p.Key))
}

func (p Part) ini(t *text, present bool) error {
	keys, start, err := p.iniKeys(t)
	if err != nil {
		return err
	}
	var own *iniKey
	for i, k := range keys {
		if p.isKey(k.key) && own != nil {
			return ambiguous([]int{own.index, k.index}, "set the key")
		} else if p.isKey(k.key) {
			own = &keys[i]
		}
	}
	switch {
	case own != nil && strings.HasSuffix(t.lines[own.end-1].body, `\`):
		return fmt.Errorf("line %d ends in a backslash, so the value may go on below it (put it on one line by hand)", own.end)
	case own != nil && present:
		p.setKey(t, *own)
	case own != nil:
		t.replace(own.index, own.end)
	case present:
		p.addKey(t, keys, start)
	}
	return nil
}

func (p Part) setKey(t *text, k iniKey) {
	want := strings.Trim(p.text(), blanks)
	if k.end == k.index+1 && strings.Trim(k.value, blanks) == want {
		return
	}
	// After an empty value, or one that looks as if it had a comment, the old comment would be read as part of it.
	comment := ""
	if want != "" && commentAfter(want) == "" {
		comment = commentAfter(k.value)
	}
	t.lines[k.index].body = k.indent + k.key + cmp.Or(k.separator, string(p.Separator), "=") + want + comment
	if k.end > k.index+1 {
		t.replace(k.index+1, k.end)
	}
}

// addKey spaces a new key as the last of its section is.
func (p Part) addKey(t *text, keys []iniKey, start int) {
	like := iniKey{end: start, separator: string(cmp.Or(p.Separator, " = "))}
	if len(keys) > 0 {
		last := keys[len(keys)-1]
		if like.end, like.indent = max(start, last.end), last.indent; last.value != "" && p.Separator == "" {
			like.separator = last.separator
		}
	}
	added := like.indent + string(p.Key) + like.separator + strings.Trim(p.text(), blanks)
	switch {
	case start >= 0:
		t.replace(like.end, like.end, added)
	case len(t.lines) > 0 && strings.Trim(t.lines[len(t.lines)-1].body, blanks) != "":
		t.add("", "["+string(p.Section)+"]", added)
	default:
		t.add("["+string(p.Section)+"]", added)
	}
}
