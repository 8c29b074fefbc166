package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var searchMethods = []definition{
	{"startswith", "prefix start? end? /", hasAffix(strings.HasPrefix)},
	{"endswith", "suffix start? end? /", hasAffix(strings.HasSuffix)},
	{"find", "sub start? end? /", finding(strings.Index, false)},
	{"rfind", "sub start? end? /", finding(strings.LastIndex, false)},
	{"index", "sub start? end? /", finding(strings.Index, true)},
	{"rindex", "sub start? end? /", finding(strings.LastIndex, true)},
	{"count", "sub start? end? /", func(c *call) object.Value {
		part, _, exists := c.window()
		if sub := c.textArg(0, ""); exists {
			return object.Integer(strings.Count(part, sub))
		}
		return object.Integer(0)
	}},
}

// window returns the part of the input between the arguments start and end, and how many letters are before it.
func (c *call) window() (part string, before int, exists bool) {
	if !c.given(1) && !c.given(2) {
		return c.in.Text, 0, true
	}
	length := c.Len(c.in)
	start, end := c.optionalInt(1, 0), min(c.optionalInt(2, length), length)
	if start < 0 {
		start = max(start+length, 0)
	}
	if end < 0 {
		end = max(end+length, 0)
	}
	return c.Slice(c.in, c.args[1], c.args[2], object.None).Text, start, start <= end
}

func hasAffix(has func(text, affix string) bool) func(*call) object.Value {
	return deciding(func(c *call) bool {
		affixes := c.args[:1]
		if list := c.args[0]; list.Kind == object.List && (list.Items().IsTuple() || c.Dialect != object.Ansible) {
			affixes = c.Elements(list)
		}
		part, _, exists := c.window()
		return slices.ContainsFunc(affixes, func(affix object.Value) bool {
			if affix.Kind != object.String {
				c.wrong(0, "text or a tuple of texts")
			}
			return exists && has(part, affix.Text)
		})
	})
}

func finding(find func(text, sub string) int, must bool) func(*call) object.Value {
	return func(c *call) object.Value {
		part, before, exists := c.window()
		if i := find(part, c.textArg(0, "")); i >= 0 && exists {
			return object.Integer(before + utf8.RuneCountInString(part[:i]))
		}
		if must {
			c.fail("does not find this text")
		}
		return object.Integer(-1)
	}
}

var shapeMethods = []definition{
	{"strip", "chars? /", stripping(strings.TrimFunc)},
	{"lstrip", "chars? /", stripping(strings.TrimLeftFunc)},
	{"rstrip", "chars? /", stripping(strings.TrimRightFunc)},
	{"removeprefix", "prefix /", yielding(func(c *call) string { return strings.TrimPrefix(c.in.Text, c.textArg(0, "")) })},
	{"removesuffix", "suffix /", yielding(func(c *call) string { return strings.TrimSuffix(c.in.Text, c.textArg(0, "")) })},
	{"replace", "old new count? /", yielding(func(c *call) string {
		return replace(c.in.Text, c.textArg(0, ""), c.textArg(1, ""), c.intArg(2, -1))
	})},
	{"center", "width fillchar? /", yielding(func(c *call) string { return center(c.in.Text, c.intArg(0, 0), c.filler()) })},
	{"ljust", "width fillchar? /", yielding(func(c *call) string { return c.in.Text + object.Repeat(c.filler(), c.intArg(0, 0)-c.Len(c.in)) })},
	{"rjust", "width fillchar? /", yielding(func(c *call) string { return object.Repeat(c.filler(), c.intArg(0, 0)-c.Len(c.in)) + c.in.Text })},
	{"zfill", "width /", yielding(func(c *call) string {
		sign, digits := "", c.in.Text
		if strings.HasPrefix(digits, "+") || strings.HasPrefix(digits, "-") {
			sign, digits = digits[:1], digits[1:]
		}
		return sign + object.Repeat("0", c.intArg(0, 0)-c.Len(c.in)) + digits
	})},
	{"join", "iterable /", yielding(func(c *call) string {
		return c.join(c.Elements(c.args[0]), c.in.Text, func(v object.Value) string {
			if v.Kind != object.String {
				c.fail("needs a list of texts, and finds %s (use the join filter)", v.Describe())
			}
			return v.Text
		})
	})},
	{"format", "* **", yielding(func(c *call) string { return (&formatter{call: c}).format(c.in.Text) })},
}

func stripping(trim func(string, func(rune) bool) string) func(*call) object.Value {
	return func(c *call) object.Value {
		if !c.given(0) {
			return c.in.Like(trim(c.printed(), object.IsSpace))
		}
		text, letters := c.printed(), c.textArg(0, "")
		if c.in.Mark == object.Safe {
			letters = c.Escape(c.args[0]).Text
		}
		c.Spend(len(text) * (len(letters) >> 8))
		return c.in.Like(trim(text, func(r rune) bool { return strings.ContainsRune(letters, r) }))
	}
}

func replace(text, old, with string, count int) string {
	found := strings.Count(text, old)
	if count >= 0 {
		found = min(found, count)
	}
	object.CheckText(len(text) + found*(len(with)-len(old)))
	return strings.Replace(text, old, with, found)
}

func (c *call) filler() string {
	fill := c.textArg(1, " ")
	if utf8.RuneCountInString(fill) != 1 {
		c.wrong(1, "one character")
	}
	return fill
}

// center puts the odd space on the left only if width is odd, as Python does.
func center(text string, width int, fill string) string {
	gap := max(width-utf8.RuneCountInString(text), 0)
	object.CheckText(gap * len(fill))
	left := gap/2 + gap&width&1
	margin := object.Repeat(fill, gap-gap/2)
	return margin[:left*len(fill)] + text + margin[:(gap-left)*len(fill)]
}

func (c *call) join(items []object.Value, separator string, print func(object.Value) string) string {
	var out object.Buffer
	c.Spend(len(items))
	for i, item := range items {
		if i > 0 {
			out.Add(separator)
		}
		out.Add(print(item))
	}
	return out.String()
}
