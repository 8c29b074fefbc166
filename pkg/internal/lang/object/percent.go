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
	next := func() (v Value) {
		if len(args) == 0 {
			Fail("the format has more placeholders than arguments")
		}
		v, args = args[0], args[1:]
		return v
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
		var l layout
		l, rest = percentLayout(after, next)
		e.Spend(4)
		out.Add(e.percentOne(l, next(), format.Mark == Safe))
	}
	if len(args) > 0 && values.Kind != Map {
		Fail("the format has more arguments than placeholders")
	}
	e.Scan(out.Len())
	return format.Like(out.String())
}

// percentNumber reads a width or a precision, for which a * takes the next argument.
func percentNumber(text string, next func() Value) (n int, rest string) {
	rest, isGiven := strings.CutPrefix(text, "*")
	if !isGiven {
		return leadingNumber(text, 0)
	}
	v := next()
	if !v.IsWhole() || v.Int() < 0 {
		Fail("a * in a format needs a whole number of 0 or more")
	}
	return int(v.Int()), rest
}

func percentLayout(text string, next func() Value) (l layout, rest string) {
	rest = strings.TrimLeft(text, "-+ #0")
	flags := text[:len(text)-len(rest)]
	l.alternate, l.precision = strings.Contains(flags, "#"), -1
	if strings.Contains(flags, "+") {
		l.sign = '+'
	} else if strings.Contains(flags, " ") {
		l.sign = ' '
	}
	l.width, rest = percentNumber(rest, next)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		l.precision, rest = percentNumber(after, next)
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
	case v.IsIntegral():
		return l.whole(v.Big())
	case strings.IndexByte("diu", l.verb) >= 0:
		return l.whole(Truncate(v.Float()).Big())
	}
	Fail("the format has a placeholder for a number that does not fit %s (use %%s, or convert with | int)", v.Describe())
	return ""
}
