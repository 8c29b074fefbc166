package builtin

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var regexFilters = []definition{
	{"regex_replace", "pattern? replacement? ignorecase? multiline?", yielding(regexReplace)},
	{"regex_findall", "regex multiline? ignorecase?", regexFindAll},
	{"regex_search", "regex * **", regexSearch},
	{"regex_escape", "re_type?", yielding(func(c *call) string {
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
		return out.String()
	})},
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

// find returns the offsets of the groups of the first match, or of all.
func (c *call) find(m matcher, text string, all bool) [][]int {
	if m.hasBoundary && (text == "" && strings.Contains(m.String(), `\B`) || strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && isWord(r) })) {
		c.fail(`cannot use \b on letters outside ASCII, or \B on empty text, since patterns are RE2`)
	}
	search := func(re *regexp.Regexp) [][]int {
		if c.Spend(len(text) * m.steps / 100); all {
			return c.findAll(re, text)
		}
		return re.FindAllStringSubmatchIndex(text, 1)
	}
	// Python's $ also matches before a newline that ends the text. RE2 has $ for the very end, or for every line.
	body, ended := strings.CutSuffix(text, "\n")
	if m.anyLine == nil || !ended {
		return search(m.Regexp)
	}
	found := search(m.anyLine)
	if strings.Contains(body, "\n") && !slices.EqualFunc(found, search(m.Regexp), slices.Equal) {
		c.fail(`cannot use $ on several lines that end in a newline (set multiline=true, write \Z, or trim the text)`)
	}
	return found
}

// findAll adds the empty matches that come right after another, which Python reports and Go drops.
func (c *call) findAll(re *regexp.Regexp, text string) (all [][]int) {
	// at matches only at an offset. The letter before it goes along, for ^ and \b to see.
	at := func(offset int, longest bool) []int {
		_, size := utf8.DecodeLastRuneInString(text[:offset])
		c.Spend(30)
		match := c.compileRE2(`\A`+strings.Repeat(`(?s:.)`, min(size, 1))+`(?:`+re.String()+`)`, longest).FindStringSubmatchIndex(text[offset-size:])
		for i := range match {
			if match[i] >= 0 {
				match[i] = max(match[i]+offset-size, offset)
			}
		}
		return match
	}
	found := re.FindAllStringSubmatchIndex(text, object.MaxItems/(re.NumSubexp()+1)+1)
	object.CheckItems(len(found) * (re.NumSubexp() + 1))
	for i, match := range found {
		all = append(all, match)
		end := match[1]
		if match[0] < end {
			if i+1 < len(found) && found[i+1][0] == end {
				continue
			}
			if match = at(end, false); match == nil {
				continue
			}
			all = append(all, match)
		}
		if at(end, true)[1] > end {
			c.fail("cannot use a pattern that prefers to match nothing, as a*? does: Python and RE2 differ on it")
		}
	}
	return all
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

func regexReplace(c *call) string {
	text, m := c.printed(), c.compile(c.textArg(0, ""), c.flag(2, false), c.flag(3, false), "", "")
	pieces, done := c.replacement(m, c.textArg(1, "")), 0
	var out object.Buffer
	for _, match := range c.find(m, text, true) {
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
	return out.String()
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
