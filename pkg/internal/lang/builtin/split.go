package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var splitMethods = []definition{
	{"split", "sep? maxsplit?", split},
	{"rsplit", "sep? maxsplit?", split},
	{"splitlines", "keepends?", func(c *call) object.Value { return object.Texts(c.lines(c.in.Text, c.switchArg(0))) }},
	{"partition", "sep /", func(c *call) object.Value {
		if before, after, found := strings.Cut(c.in.Text, c.separator()); found {
			return object.TupleOf(object.Text(before), object.Text(c.separator()), object.Text(after))
		}
		return object.TupleOf(object.Text(c.in.Text), object.Text(""), object.Text(""))
	}},
	{"rpartition", "sep /", func(c *call) object.Value {
		if before, after, found := cutLast(c.in.Text, c.separator()); found {
			return object.TupleOf(object.Text(before), object.Text(c.separator()), object.Text(after))
		}
		return object.TupleOf(object.Text(""), object.Text(""), object.Text(c.in.Text))
	}},
}

func (c *call) separator() string {
	separator := c.textArg(0, "")
	if separator == "" {
		c.fail("needs a separator that is not empty")
	}
	return separator
}

// cutLast gives all of text as what is after a separator that is not there.
func cutLast(text, separator string) (before, after string, found bool) {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[:i], text[i+len(separator):], true
	}
	return "", text, false
}

func isNotSpace(r rune) bool { return !object.IsSpace(r) }

// split is also rsplit, which works from the end. With no separator, any run of white space is one.
func split(c *call) object.Value {
	rest, limit, fromEnd := c.text(), c.intArg(1, -1), c.name == "rsplit"
	var parts []string
	for more := true; more; {
		var part string
		switch bySpace := !c.given(0); {
		case bySpace && fromEnd:
			rest = strings.TrimRightFunc(rest, object.IsSpace)
			before := strings.TrimRightFunc(rest, isNotSpace)
			part, more = rest[len(before):], before != ""
			if len(parts) != limit {
				rest = before
			}
		case bySpace:
			rest = strings.TrimLeftFunc(rest, object.IsSpace)
			after := strings.TrimLeftFunc(rest, isNotSpace)
			part, more = rest[:len(rest)-len(after)], after != ""
			if len(parts) != limit {
				rest = after
			}
		case len(parts) == limit:
			c.separator()
		case fromEnd:
			rest, part, more = cutLast(rest, c.separator())
		default:
			part, rest, more = strings.Cut(rest, c.separator())
		}
		if len(parts) == limit {
			part, more = rest, false
		}
		if part != "" || c.given(0) {
			parts = append(parts, part)
		}
		object.CheckItems(len(parts))
	}
	if c.Spend(len(parts)); fromEnd {
		slices.Reverse(parts)
	}
	return object.Texts(parts)
}

// lines is Python's splitlines, for which a form feed and some others end a line too.
func (c *call) lines(text string, keepEnds bool) (lines []string) {
	for text != "" {
		end := strings.IndexFunc(text, func(r rune) bool {
			return r >= '\n' && r <= '\r' || r >= 0x1c && r <= 0x1e || r == 0x85 || r == 0x2028 || r == 0x2029
		})
		if end < 0 {
			end = len(text)
		}
		_, size := utf8.DecodeRuneInString(text[end:])
		if strings.HasPrefix(text[end:], "\r\n") {
			size = 2
		}
		line := text[:end]
		if keepEnds {
			line = text[:end+size]
		}
		lines, text = append(lines, line), text[end+size:]
		object.CheckItems(len(lines))
	}
	c.Spend(len(lines))
	return lines
}
