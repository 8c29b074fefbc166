package builtin

import (
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var layoutFilters = []definition{
	{"center", "width?", func(c *call) object.Value { return c.in.Like(center(c.printed(), c.intArg(0, 80), " ")) }},
	{"indent", "width? first? blank?", indent},
	{"wordwrap", "width? break_long_words? wrapstring? break_on_hyphens?", yielding(wordwrap)},
	{"comment", "style? : decoration? beginning? end? newline? prefix? prefix_count? postfix? postfix_count?", yielding(comment)},
	{"pprint", "", yielding(func(c *call) string {
		var out object.Buffer
		c.pretty(&out, c.withSortedKeys(c.in), 0, 0)
		return out.String()
	})},
}

func indent(c *call) object.Value {
	margin := c.args[0].Text
	if c.args[0].Kind != object.String {
		margin = object.Repeat(" ", c.intArg(0, 4))
	}
	first, blank := c.flag(1, false), c.flag(2, false)
	var out object.Buffer
	for i, line := range c.lines(c.text()+"\n", false) {
		if i > 0 {
			out.Add("\n")
		}
		if i == 0 && first || i > 0 && (blank || line != "") {
			out.Add(margin)
		}
		out.Add(line)
	}
	return c.in.Like(out.String())
}

// commentStyles has what goes before each line, before all lines, and after them.
var commentStyles = map[string][3]string{
	"plain": {"# "}, "erlang": {"% "}, "c": {"// "}, "cblock": {" * ", "/*", " */"}, "xml": {" - ", "<!--", "-->"},
}

func comment(c *call) string {
	style := commentStyles[c.oneOf(0, "plain", "erlang", "c", "cblock", "xml")]
	decoration, beginning, end, newline := c.textArg(1, style[0]), c.textArg(2, style[1]), c.textArg(3, style[2]), c.textArg(4, "\n")
	bare := strings.TrimRightFunc(decoration, object.IsSpace)
	if strings.ContainsAny(decoration+newline, `<>&'"`) {
		c.plain()
	}
	var out object.Buffer
	if beginning != "" {
		out.Add(beginning + newline)
	}
	if prefix := c.textArg(5, bare); prefix != "" {
		if prefix != newline {
			prefix += newline
		}
		out.Add(object.Repeat(prefix, c.intArg(6, 1)))
	}
	out.Add(replace(decoration+replace(c.text(), newline, newline+decoration, -1), decoration+newline, bare+newline, -1))
	if out.Add(object.Repeat(newline+c.textArg(7, bare), c.intArg(8, 1))); end != "" {
		out.Add(newline + end)
	}
	return out.String()
}

func (c *call) withSortedKeys(v object.Value) object.Value {
	c.Enter()
	defer c.Leave()
	switch {
	case v.Kind == object.Map:
		sorted := &object.Entries{}
		for _, key := range c.sortedKeys(v.Entries()) {
			sorted.Put(key, c.withSortedKeys(v.Entries().Get(key)))
		}
		return sorted.Value()
	case v.Kind == object.List && v.Items().Flavor <= object.Tuple:
		items := &object.Items{Flavor: v.Items().Flavor}
		for _, item := range c.Elements(v) {
			items.Append(c.withSortedKeys(item))
		}
		return items.Value()
	}
	return v
}

// pretty prints v from a column on, and breaks it if it and what must follow would pass column 80.
func (c *call) pretty(out *object.Buffer, v object.Value, column, following int) {
	flat := c.Repr(v)
	isList := v.Kind == object.List && v.Items().Flavor <= object.Tuple
	switch {
	case column+utf8.RuneCountInString(flat)+following <= 80:
	case v.Kind == object.String && strings.ContainsFunc(v.Text, object.IsSpace):
		c.fail("cannot break a long text as Python does (use to_nice_json)")
	case isList || v.Kind == object.Map:
		closer, items := flat[len(flat)-1:], c.Elements(v)
		if closer == ")" && len(items) == 1 {
			closer = ",)"
		}
		out.Add(flat[:1])
		for i, item := range items {
			label, after := "", 1
			if i > 0 {
				out.Add(",\n" + object.Repeat(" ", column+1))
			}
			if i == len(items)-1 {
				after = following + len(closer)
			}
			if !isList {
				label, item = c.Repr(item)+": ", v.Entries().Get(item)
			}
			out.Add(label)
			c.pretty(out, item, column+1+utf8.RuneCountInString(label), after)
		}
		flat = closer
	}
	out.Add(flat)
}
