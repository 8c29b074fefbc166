package object

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
)

// layout says how one value is printed, by % or by format.
type layout struct {
	fill              string
	align, sign, verb byte
	group             string
	alternate         bool
	width, precision  int
}

// maxPrecision is past the last digit of any float.
const maxPrecision = 2000

func (l layout) pad(prefix, text string) string {
	gap := l.width - len(prefix) - utf8.RuneCountInString(text)
	switch fill := cmp.Or(l.fill, " "); l.align {
	case '<':
		return prefix + text + Repeat(fill, gap)
	case '^':
		return Repeat(fill, gap/2) + prefix + text + Repeat(fill, gap-gap/2)
	case '=':
		return prefix + Repeat(fill, gap) + text
	default:
		return Repeat(fill, gap) + prefix + text
	}
}

func (l layout) text(text string) string {
	if l.precision >= 0 {
		text = text[:Offset(text, l.precision)]
	}
	return l.pad("", text)
}

func (l layout) signed(negative bool, prefix, digits string) string {
	if negative {
		prefix = "-" + prefix
	} else if l.sign == '+' || l.sign == ' ' {
		prefix = string(l.sign) + prefix
	}
	if l.verb >= 'A' && l.verb <= 'Z' {
		prefix, digits = strings.ToUpper(prefix), strings.ToUpper(digits)
	}
	if l.group != "" {
		end, size := len(digits)-len(strings.TrimLeft(digits, "0123456789")), 3
		if strings.IndexByte("boxX", l.verb) >= 0 {
			end, size = len(digits), 4
		}
		if l.fill == "0" && l.align == '=' || size == 4 && l.group == "," {
			Fail("format groups no leading zeros, and only decimal digits with a comma")
		}
		for i := end - size; i > 0; i -= size {
			digits = digits[:i] + l.group + digits[i:]
		}
	}
	return l.pad(prefix, digits)
}

func (l layout) whole(n *big.Int) string {
	base, prefix := 10, ""
	if i := strings.IndexByte("boxX", l.verb); i >= 0 {
		if base = [...]int{2, 8, 16, 16}[i]; l.alternate {
			prefix = "0" + string(l.verb)
		}
	}
	digits := strings.TrimPrefix(n.Text(base), "-")
	return l.signed(n.Sign() < 0, prefix, Repeat("0", l.precision-len(digits))+digits)
}

func (l layout) real(f float64) string {
	if l.alternate && l.verb != 'f' || l.precision > maxPrecision || math.IsNaN(f) || math.IsInf(f, 0) {
		Fail("cannot format a fraction with # and no f, with over %d digits, or that is not finite", maxPrecision)
	}
	size, digits, places := math.Abs(f), "", l.precision
	if places < 0 {
		places = 6
	}
	switch l.verb {
	case 'f', 'F':
		if digits = strconv.FormatFloat(size, 'f', places, 64); l.alternate && places == 0 {
			digits += "."
		}
	case '%':
		digits = strconv.FormatFloat(size*100, 'f', places, 64) + "%"
	case 'e', 'E':
		digits = strconv.FormatFloat(size, 'e', places, 64)
	case 'g', 'G':
		digits = general(size, max(places, 1), max(places, 1))
	default:
		if digits = FloatText(size); l.precision >= 0 {
			if digits = general(size, max(places, 1), max(places, 1)-1); !strings.ContainsAny(digits, ".e") {
				digits += ".0"
			}
		}
	}
	return l.signed(math.Signbit(f), "", digits)
}

// general prints so many significant digits, with an exponent if that is below -4 or reaches limit.
func general(f float64, digits, limit int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', digits-1, 64), "e")
	if n, _ := strconv.Atoi(exponent); n >= -4 && n < limit {
		mantissa, exponent = strconv.FormatFloat(f, 'f', digits-1-n, 64), ""
	} else {
		exponent = "e" + exponent
	}
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	return mantissa + exponent
}

// leadingNumber takes the digits off the start of text. With none it gives absent.
func leadingNumber(text string, absent int) (n int, rest string) {
	if rest = strings.TrimLeft(text, "0123456789"); rest == text {
		return absent, rest
	}
	n, _ = strconv.Atoi(text[:len(text)-len(rest)]) // too many digits give the largest int, which the limit on text refuses
	return n, rest
}

var formatSpec = pattern(`(?s)^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?([scdnboxXeEfFgG%])?$`)

// Format is Python's format(v, spec).
func (e *Env) Format(v Value, spec string) string {
	if spec == "" {
		return e.Str(v)
	}
	e.Spend(20)
	m := formatSpec().FindStringSubmatch(spec)
	if m == nil {
		Fail("cannot read the format %s", e.Show(spec))
	}
	first := func(text string) byte { return (text + "\x00")[0] }
	l := layout{fill: cmp.Or(m[1], m[5]), align: first(m[2]), sign: first(m[3]), alternate: m[4] != "", group: m[7], verb: first(m[9])}
	l.width, _ = leadingNumber(m[6], 0)
	l.precision, _ = leadingNumber(m[8], -1)
	if l.verb != 0 && l.verb != 's' {
		v = v.Fraction()
	}
	if v.Kind == String && (l.verb == 0 || l.verb == 's') && m[3]+m[4]+m[7] == "" && l.align != '=' {
		l.align = cmp.Or(l.align, '<')
		return l.text(v.Text)
	}
	if l.align == 0 && m[5] != "" {
		l.align = '='
	}
	switch fraction := strings.IndexByte("eEfFgG%", l.verb) >= 0; {
	case v.IsNumber() && fraction, v.Kind == Float && !v.IsLong() && l.verb == 0:
		return l.real(v.Float())
	case l.verb == 'c':
		if v.IsWhole() && m[3]+m[4]+m[7]+m[8] == "" {
			return e.percentOne(l, v, false)
		}
	case v.IsIntegral() && l.verb != 's' && l.precision < 0 && (l.verb != 'n' || l.group == ""):
		return l.whole(v.Big())
	}
	Fail("the format %s does not fit %s", e.Show(spec), v.Describe())
	return ""
}
