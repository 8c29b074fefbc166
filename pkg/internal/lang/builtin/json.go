package builtin

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var jsonFilters = []definition{
	{"tojson", "indent?", func(c *call) object.Value {
		w := &jsonWriter{call: c, sortKeys: true, ascii: true}
		return object.Markup(c.Substitute(htmlInJSON, w.dump()))
	}},
	{"to_json", ": indent? sort_keys? ensure_ascii? separators?", yielding(func(c *call) string {
		w := &jsonWriter{call: c, sortKeys: c.flag(1, false), ascii: c.flag(2, true)}
		if c.given(3) {
			comma, colon := c.pair(c.args[3])
			w.separators = []string{c.Str(comma), c.Str(colon)}
		}
		return w.dump()
	})},
	{"to_nice_json", "indent? sort_keys? : ensure_ascii?", yielding(func(c *call) string {
		c.args[0] = c.valueArg(0, object.Integer(4))
		return (&jsonWriter{call: c, sortKeys: c.flag(1, true), ascii: c.flag(2, true), separators: []string{",", ": "}}).dump()
	})},
	{"from_json", "", fromJSON},
}

var htmlInJSON = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "'", `\u0027`)

// jsonWriter has the spacing, order, numbers and escapes of Python's json.dumps, which encoding/json cannot be set to.
type jsonWriter struct {
	*call
	out             object.Buffer
	sortKeys, ascii bool
	separators      []string
	// indent is nil for all on one line.
	indent *string
}

func (w *jsonWriter) dump() string {
	comma := ", "
	if w.args[0].Kind == object.String && w.args[0].Mark != object.Safe {
		w.indent, comma = &w.args[0].Text, ","
	} else if w.given(0) {
		w.indent, comma = new(object.Repeat(" ", w.intArg(0, 0))), ","
	}
	if w.separators == nil {
		w.separators = []string{comma, ": "}
	}
	w.value(w.in, 0)
	return w.out.String()
}

func (w *jsonWriter) newline(level int) {
	if w.indent != nil {
		w.out.Add("\n")
		w.out.Add(object.Repeat(*w.indent, level))
	}
}

// members returns the items of a list or the keys of a map, to be written as JSON or YAML.
func (c *call) members(v object.Value, sortKeys bool) []object.Value {
	switch {
	case v.Kind == object.Map && sortKeys:
		return c.sortedKeys(v.Entries())
	case v.Kind == object.List:
		return c.list(v)
	}
	return c.Elements(v)
}

func (w *jsonWriter) value(v object.Value, level int) {
	w.Enter()
	defer w.Leave()
	if v.Kind == object.String {
		w.quote(v.Text)
		return
	} else if v.Kind != object.List && v.Kind != object.Map {
		w.out.Add(w.scalar(v))
		return
	}
	brackets, members := "[]", w.members(v, w.sortKeys)
	if v.Kind == object.Map {
		brackets = "{}"
	}
	w.out.Add(brackets[:1])
	for i, member := range members {
		if i > 0 {
			w.out.Add(w.separators[0])
		}
		if w.newline(level + 1); v.Kind == object.Map {
			w.quote(w.scalar(member))
			w.out.Add(w.separators[1])
			member = v.Entries().Get(member)
		}
		w.value(member, level+1)
	}
	if len(members) > 0 {
		w.newline(level)
	}
	w.out.Add(brackets[1:])
}

// scalar spells what JSON and YAML spell alike.
func (c *call) scalar(v object.Value) string {
	switch {
	case v.Kind == object.String, v.Mark == object.Numeral:
		return v.Text
	case v.Kind == object.Null:
		return "null"
	case v.Kind == object.Bool:
		return fmt.Sprint(v.Int() != 0)
	case v.Kind == object.Int:
		return fmt.Sprint(v.Int())
	case v.Kind != object.Float:
		c.fail("cannot write %s here", v.Describe())
	case math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0):
		c.fail("cannot write a number that is not finite")
	}
	return object.FloatText(v.Float())
}

func (w *jsonWriter) quote(text string) {
	if w.Spend(len(text) / 4); !utf8.ValidString(text) {
		w.fail("needs text in UTF-8")
	}
	w.out.Add(`"`)
	for _, r := range text {
		switch i := strings.IndexRune("\"\\\b\f\n\r\t", r); {
		case i >= 0:
			w.out.Add(`\` + `"\bfnrt`[i:i+1])
		case r < ' ' || r > '~' && w.ascii:
			for _, unit := range utf16.AppendRune(nil, r) {
				w.out.Add(fmt.Sprintf(`\u%04x`, unit))
			}
		default:
			w.out.Add(string(r))
		}
	}
	w.out.Add(`"`)
}

func fromJSON(c *call) object.Value {
	c.Spend(len(c.text()))
	decoder := json.NewDecoder(strings.NewReader(c.text()))
	decoder.UseNumber()
	v := c.readJSON(decoder)
	if _, err := decoder.Token(); err != io.EOF {
		c.fail("finds more after the end of the JSON")
	}
	return v
}

func (c *call) readJSON(decoder *json.Decoder) object.Value {
	c.Enter()
	defer c.Leave()
	next := func() json.Token {
		token, err := decoder.Token()
		if err != nil {
			c.fail("is given text that is not JSON") // the library's message may quote it
		}
		return token
	}
	switch token := next().(type) {
	case bool:
		return object.Boolean(token)
	case string:
		return object.Text(token)
	case json.Number:
		n := object.Typed(token.String())
		if n.IsLong() {
			return object.Whole(n.Big())
		}
		n.Text = ""
		return n
	case json.Delim:
		list, m := &object.Items{}, &object.Entries{}
		for decoder.More() {
			if first := c.readJSON(decoder); token == '[' {
				list.Append(first)
			} else {
				m.Put(first, c.readJSON(decoder))
			}
		}
		if next(); token == '[' {
			return list.Value()
		}
		return m.Value()
	}
	return object.None
}
