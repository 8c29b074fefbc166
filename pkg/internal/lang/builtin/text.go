package builtin

import (
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var textFilters = []definition{
	{"string", "", func(c *call) object.Value { return c.in.Like(c.printed()) }},
	{"upper", "", changing(upper)},
	{"lower", "", changing(lower)},
	{"capitalize", "", changing(capitalize)},
	{"title", "", yielding(func(c *call) string {
		return mapRuns(c.printed(), func(r rune) bool { return !object.IsSpace(r) && !strings.ContainsRune("-({[<", r) }, func(word string) string {
			_, size := utf8.DecodeRuneInString(word)
			return upper(word[:size]) + lower(word[size:])
		})
	})},
	{"trim", "chars?", stripping(strings.TrimFunc)},
	{"split", "sep? maxsplit?", func(c *call) object.Value {
		c.plain()
		return split(c)
	}},
	{"replace", "old new count?", func(c *call) object.Value {
		in, old, with := object.Text(c.printed()), c.args[0], c.args[1]
		if c.Escaping && (c.in.Mark == object.Safe || old.Mark == object.Safe || with.Mark == object.Safe) {
			in, old, with = c.Escape(c.in), c.Escape(old), c.Escape(with)
		}
		return in.Like(replace(in.Text, c.Str(old), c.Str(with), c.optionalInt(2, -1)))
	}},
	{"format", "* **", func(c *call) object.Value {
		values := object.TupleOf(c.more.Positional...)
		if len(c.more.Named) > 0 {
			if len(c.more.Positional) > 0 {
				c.fail("takes arguments with names or without, not both")
			}
			values = object.MapOf(c.more.Named...)
		}
		return c.Percent(c.in.Like(c.printed()), values)
	}},
	{"wordcount", "", func(c *call) object.Value {
		count := 0
		for range strings.FieldsFuncSeq(c.printed(), func(r rune) bool { return !isWord(r) }) {
			count++
		}
		return object.Integer(count)
	}},
	{"truncate", "length? killwords? end? leeway?", truncate},
	{"quote", "", yielding(quote)},
}

func truncate(c *call) object.Value {
	text, length, end, leeway := c.text(), c.intArg(0, 255), c.textArg(2, "..."), c.optionalInt(3, 5)
	room := length - utf8.RuneCountInString(end)
	if room < 0 || leeway < 0 {
		c.fail("needs a length that holds its end, and a leeway of 0 or more")
	}
	if c.Len(c.in) <= length+leeway {
		return c.in
	}
	text = text[:object.Offset(text, room)]
	if before, _, found := cutLast(text, " "); found && !c.flag(1, false) {
		text = before
	}
	return c.Arithmetic(c.in.Like(text), "+", c.valueArg(2, object.Text(end)))
}

var shellQuotes = strings.NewReplacer(`'`, `'"'"'`)

func quote(c *call) string {
	if c.in.Kind == object.Null {
		return "''"
	}
	text := c.printed()
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || !isWord(r) && !strings.ContainsRune("@%+=:,./-", r) }) {
		return text
	}
	c.plain()
	return "'" + c.Substitute(shellQuotes, text) + "'"
}
