package object

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Str is Python's str. The strict dialect has it for scalars only, and spells a boolean as YAML does.
func (e *Env) Str(v Value) string {
	switch {
	case v.Kind == String:
		return v.Text
	case v.Kind == Int || v.Kind == Float:
		return v.numberText()
	case v.Mark == Blank:
		return ""
	case e.Dialect == Strict && v.Kind == Bool:
		return cmp.Or(v.Text, strconv.FormatBool(v.bits != 0))
	case e.Dialect == Strict:
		Fail("cannot put %s into text: it is not text, a number or a boolean%s", v.Describe(), conversions[v.Kind])
	case v.Mark == Unset:
		Fail("this value is null (use the default filter, or test it first)")
	}
	return e.Repr(v)
}

var conversions = map[Kind]string{Null: " (use the default filter)", List: " (use join or to_json)", Map: " (use to_json)"}

func (v Value) numberText() string {
	switch {
	case v.Text != "":
		return v.Text
	case v.Kind == Float:
		return FloatText(v.Float())
	}
	return strconv.FormatInt(v.Int(), 10)
}

// FloatText prints f as Python does.
func FloatText(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(f), "+"))
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', -1, 64) + ".0"
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// Repr is Python's repr.
func (e *Env) Repr(v Value) string {
	var out Buffer
	e.repr(&out, v)
	return out.String()
}

var brackets = [...][2]string{
	Plain: {"[", "]"}, Tuple: {"(", ")"}, Group: {"(", ")"}, Generator: {"[", "]"},
	Keys: {"dict_keys([", "])"}, Values: {"dict_values([", "])"}, Pairs: {"dict_items([", "])"},
}

func (e *Env) repr(out *Buffer, v Value) {
	e.Enter()
	defer e.Leave()
	switch v.Kind {
	case Null:
		out.Add("None")
	case Bool:
		out.Add([...]string{"False", "True"}[v.bits])
	case Int, Float:
		out.Add(v.numberText())
	case String:
		if e.Scan(len(v.Text)); v.Mark == Safe {
			out.Add("Markup(")
			defer out.Add(")")
		}
		quote(out, v.Text)
	case List:
		e.reprList(out, v.Items())
	case Map:
		out.Add("{")
		values := v.Entries().Values()
		for i, key := range v.Entries().Keys() {
			if i > 0 {
				out.Add(", ")
			}
			e.repr(out, key)
			out.Add(": ")
			e.repr(out, values[i])
		}
		out.Add("}")
	default:
		Fail("cannot print %s", v.Describe())
	}
}

func (e *Env) reprList(out *Buffer, list *Items) {
	if b := list.bounds; b != nil {
		out.Add(strings.TrimSuffix(fmt.Sprintf("range(%d, %d, %d", b[0], b[1], b[2]), ", 1") + ")")
		return
	}
	out.Add(brackets[list.Flavor][0])
	for i := range list.Len() {
		if i > 0 {
			out.Add(", ")
		}
		e.repr(out, list.At(i))
	}
	if list.IsTuple() && list.Len() == 1 {
		out.Add(",")
	}
	out.Add(brackets[list.Flavor][1])
}

func quote(out *Buffer, text string) {
	mark := "'"
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		mark = `"`
	}
	out.Add(mark)
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch letter := text[:size]; {
		case letter == mark || r == '\\':
			out.Add(`\` + letter)
		case r == '\n' || r == '\r' || r == '\t':
			out.Add(strings.Trim(strconv.Quote(letter), `"`))
		case r == utf8.RuneError && size == 1:
			out.Add(fmt.Sprintf(`\udc%02x`, text[0]))
		case unicode.IsPrint(r):
			out.Add(letter)
		case r < 0x100:
			out.Add(fmt.Sprintf(`\x%02x`, r))
		case r < 0x10000:
			out.Add(fmt.Sprintf(`\u%04x`, r))
		default:
			out.Add(fmt.Sprintf(`\U%08x`, r))
		}
		text = text[size:]
	}
	out.Add(mark)
}

var entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "'", "&#39;", `"`, "&#34;")

// Escape returns v as text that is safe in HTML.
func (e *Env) Escape(v Value) Value {
	if v.Mark == Safe {
		return v
	}
	return Markup(e.Substitute(entities, e.Str(v)))
}

// Substitute replaces single bytes, and stops as soon as the text is past the limit.
func (e *Env) Substitute(r *strings.Replacer, text string) string {
	const chunk = 1 << 16
	e.Scan(len(text))
	var out Buffer
	for ; len(text) > chunk; text = text[chunk:] {
		out.Add(r.Replace(text[:chunk]))
	}
	out.Add(r.Replace(text))
	return out.String()
}

// IsSpace is Python's idea of white space, which takes in the four ASCII separators.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }
