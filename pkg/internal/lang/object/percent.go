package object

import (
	"strings"
	"unicode/utf8"
)

// Percent is Python's text % values.
func (e *Env) Percent(format, values Value) Value {
	args := []Value{values}
	if values.Kind == List && values.Items().IsTuple() {
		args = values.Items().all()
	}
	var out Buffer
	for rest := format.Text; ; {
		before, after, found := strings.Cut(rest, "%")
		if out.Add(before); !found {
			break
		}
		if strings.HasPrefix(after, "%") {
			out.Add("%")
			rest = after[1:]
			continue
		}
		if strings.HasPrefix(after, "(") && values.Kind == Map {
			var key string
			key, after, _ = strings.Cut(after[1:], ")")
			if args = []Value{values.Entries().Get(Text(key))}; args[0].Kind == Missing {
				Fail("the format names the key %s, which the map lacks", e.Show(key))
			}
		}
		if len(args) == 0 {
			Fail("the format has more placeholders than arguments")
		}
		var l layout
		l, rest = percentLayout(after)
		e.Spend(4)
		out.Add(e.percentOne(l, args[0], format.Mark == Safe))
		args = args[1:]
	}
	if len(args) > 0 && values.Kind != Map {
		Fail("the format has more arguments than placeholders")
	}
	e.Scan(out.Len())
	return format.Like(out.String())
}

func percentLayout(text string) (l layout, rest string) {
	rest = strings.TrimLeft(text, "-+ #0")
	flags := text[:len(text)-len(rest)]
	l.alternate, l.precision = strings.Contains(flags, "#"), -1
	if strings.Contains(flags, "+") {
		l.sign = '+'
	} else if strings.Contains(flags, " ") {
		l.sign = ' '
	}
	l.width, rest = leadingNumber(rest, 0)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		l.precision, rest = leadingNumber(after, 0)
	}
	if rest == "" || strings.IndexByte("srdiuoxXeEfFgGc", rest[0]) < 0 {
		Fail("the format has a placeholder other than %%s, %%r, %%c, %%d, %%i, %%o, %%x, %%e, %%f and %%g (write %%%% for a percent sign)")
	}
	if l.verb = rest[0]; strings.Contains(flags, "-") {
		l.align = '<'
	} else if strings.Contains(flags, "0") && strings.IndexByte("src", l.verb) < 0 {
		l.fill, l.align = "0", '='
	}
	return l, rest[1:]
}

func (e *Env) percentOne(l layout, v Value, escape bool) string {
	if l.verb != 's' && l.verb != 'r' {
		v = v.Fraction()
	}
	switch {
	case l.verb == 'r':
		v = Text(e.Repr(v))
		fallthrough
	case l.verb == 's':
		if escape {
			v = e.Escape(v)
		}
		return l.text(e.Str(v))
	case l.verb == 'c' && v.IsWhole() && v.Int() == int64(rune(v.Int())) && utf8.ValidRune(rune(v.Int())) && !escape:
		return l.pad("", string(rune(v.Int())))
	case l.verb == 'c' && v.Kind == String && e.Len(v) == 1 && !escape:
		return l.pad("", v.Text)
	case l.verb == 'c' || !v.IsNumber():
	case strings.IndexByte("eEfFgG", l.verb) >= 0:
		return l.real(v.Float())
	case v.IsWhole():
		return l.whole(v.Int())
	case strings.IndexByte("diu", l.verb) >= 0:
		return l.whole(Truncate(v.Float()).Int())
	}
	Fail("the format has a placeholder for a number that does not fit %s (use %%s, or convert with | int)", v.Describe())
	return ""
}
