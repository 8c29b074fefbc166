package builtin

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var regexFilters = []definition{
	{"regex_replace", "pattern? replacement? ignorecase? multiline?", regexReplace},
	{"regex_findall", "regex multiline? ignorecase?", regexFindAll},
	{"regex_search", "regex * **", regexSearch},
	{"regex_escape", "re_type?", func(c *call) object.Value {
		special := "()[]{}?*+-|^$\\.&~# \t\n\r\v\f"
		if c.oneOf(0, "python", "posix_basic") == "posix_basic" {
			special = `].[^$*\`
		}
		var out object.Buffer
		for text, i := c.printed(), 0; i < len(text); i++ {
			if strings.IndexByte(special, text[i]) >= 0 {
				out.Add(`\`)
			}
			out.Add(text[i : i+1])
		}
		return c.in.Like(out.String())
	}},
}

var regexTests = []definition{
	{"match", "pattern? ignorecase? multiline?", deciding(func(c *call) bool { return c.matches("match") })},
	{"search", "pattern? ignorecase? multiline?", deciding(func(c *call) bool { return c.matches("search") })},
	{"regex", "pattern? ignorecase? multiline? match_type?", deciding(func(c *call) bool {
		return c.matches(c.oneOf(3, "search", "match", "fullmatch"))
	})},
}

func (c *call) matches(how string) bool {
	anchors := map[string][2]string{"match": {`\A`}, "fullmatch": {`\A`, `\z`}}[how]
	m := c.compile(c.textArg(0, ""), c.flag(1, false), c.flag(2, false), anchors[0], anchors[1])
	return len(c.find(m, c.printed(), false)) > 0
}

// group returns a group's text, or absent if it took no part in the match.
func group(text string, match []int, n int, absent object.Value) object.Value {
	if match[2*n] < 0 {
		return absent
	}
	return object.Text(text[match[2*n]:match[2*n+1]])
}

var groupReference = pattern(`^\\(?:([1-9]\d?)|g<(\w+)>)`)

// reference reads a \1 or a \g<name> at the start of text. It takes nothing if there is none.
func (c *call) reference(m matcher, text string) (n, taken int) {
	found := groupReference().FindStringSubmatch(text)
	if found == nil {
		return 0, 0
	}
	n, err := strconv.Atoi(found[1] + found[2])
	if err != nil {
		n = m.SubexpIndex(found[2])
	}
	if n < 0 || n > m.NumSubexp() {
		c.fail(`is given a group that its pattern lacks (write \g<1>0 for group 1 and a digit)`)
	}
	return n, len(found[0])
}

// piece is a part of a replacement: text, and then a group unless that is -1.
type piece struct {
	text  string
	group int
}

func (c *call) replacement(m matcher, rest string) (pieces []piece) {
	for {
		i := strings.IndexByte(rest, '\\')
		if i < 0 {
			return append(pieces, piece{rest, -1})
		}
		c.Spend(10)
		p := piece{rest[:i], -1}
		n, taken := c.reference(m, rest[i:])
		r, size := utf8.DecodeRuneInString(rest[i+1:])
		switch escape := strings.IndexRune(`abfnrtv\`, r); {
		case taken > 0:
			p.group = n
		case escape >= 0:
			p.text, taken = p.text+"\a\b\f\n\r\t\v\\"[escape:escape+1], 2
		case size == 0 || r < utf8.RuneSelf && r != '_' && isWord(r):
			c.fail(`cannot read an escape in its replacement (write \\ for a backslash, and \g<0> for the whole match)`)
		default:
			p.text, taken = p.text+`\`, 1
		}
		pieces, rest = append(pieces, p), rest[i+taken:]
	}
}

func regexReplace(c *call) object.Value {
	text, m := c.printed(), c.compile(c.textArg(0, ""), c.flag(2, false), c.flag(3, false), "", "")
	pieces, done := c.replacement(m, c.textArg(1, "")), 0
	matches := c.find(m, text, true)
	if len(matches) == 0 {
		return c.in.Like(text)
	}
	if slices.ContainsFunc(pieces, func(p piece) bool { return p.group >= 0 }) {
		c.plain()
	}
	var out object.Buffer
	for _, match := range matches {
		out.Add(text[done:match[0]])
		c.Spend(len(pieces))
		for _, p := range pieces {
			if out.Add(p.text); p.group >= 0 {
				out.Add(group(text, match, p.group, object.None).Text)
			}
		}
		done = match[1]
	}
	out.Add(text[done:])
	return object.Text(out.String())
}

func regexFindAll(c *call) object.Value {
	text, m, all := c.printed(), c.compile(c.textArg(0, ""), c.flag(2, false), c.flag(1, false), "", ""), &object.Items{}
	for _, match := range c.find(m, text, true) {
		var groups []object.Value
		for n := min(m.NumSubexp(), 1); n <= m.NumSubexp(); n++ {
			groups = append(groups, group(text, match, n, object.Text("")))
		}
		if len(groups) == 1 {
			all.Append(groups[0])
		} else {
			all.Append(object.TupleOf(groups...))
		}
	}
	return all.Value()
}

func regexSearch(c *call) object.Value {
	options := map[string]bool{}
	for _, named := range c.more.Named {
		if options[named.Name] = c.Truth(named.Value); named.Name != "ignorecase" && named.Name != "multiline" {
			c.fail("takes only ignorecase and multiline by name")
		}
	}
	text, m := c.printed(), c.compile(c.textArg(0, ""), options["ignorecase"], options["multiline"], "", "")
	found, groups := c.find(m, text, false), &object.Items{}
	for _, wanted := range c.more.Positional {
		n, taken := c.reference(m, wanted.Text)
		if taken == 0 && wanted.Text != `\0` {
			c.fail(`needs groups such as '\\1' or '\\g<name>' after its pattern`)
		}
		if found != nil {
			groups.Append(group(text, found[0], n, object.None))
		}
	}
	switch {
	case found == nil:
		return object.None
	case groups.Len() == 0:
		return group(text, found[0], 0, object.None)
	}
	return groups.Value()
}
