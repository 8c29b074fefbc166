package builtin

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var numberFilters = []definition{
	{"int", "default? base?", toInt},
	{"float", "default?", func(c *call) object.Value {
		if f, ok := c.toFloat(); ok {
			return object.Real(f)
		}
		return c.valueArg(0, object.Real(0))
	}},
	{"abs", "", func(c *call) object.Value {
		if math.Signbit(c.number(c.in)) {
			return c.Negate(c.in)
		}
		return c.Arithmetic(c.in, "*", object.Integer(1))
	}},
	{"round", "precision? method?", round},
	{"pow", "y", func(c *call) object.Value {
		c.Spend(object.PowerSteps)
		return object.Real(object.Power(c.number(c.in), c.number(c.args[0])))
	}},
	{"log", "base?", logarithm},
	{"filesizeformat", "binary?", yielding(fileSize)},
	{"human_readable", "isbits? unit?", yielding(humanReadable)},
	{"human_to_bytes", "default_unit? isbits?", humanToBytes},
}

func (c *call) number(v object.Value) float64 {
	if v = v.Fraction(); !v.IsNumber() {
		c.fail("needs a number, not %s (convert it with | int or | float)", v.Describe())
	}
	return v.Float()
}

var (
	floatText = pattern(`^[-+]?((\d(_?\d)*\.?|(\d(_?\d)*)?\.\d(_?\d)*)(e[-+]?\d(_?\d)*)?|inf|infinity|nan)$`)
	intText   = pattern(`^[-+]?[0-9a-z](_?[0-9a-z])*$`)
)

// numeral returns the input, ready for one of the two patterns.
func (c *call) numeral() string {
	if c.Spend(len(c.in.Text)); strings.ContainsFunc(c.in.Text, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsDigit(r) }) {
		c.fail("reads only the digits 0 to 9")
	}
	return strings.ToLower(strings.TrimSpace(c.in.Text))
}

func (c *call) toFloat() (_ float64, ok bool) {
	if c.in.Defined().Kind != object.String {
		return c.in.Float(), c.in.IsNumber()
	}
	text := c.numeral()
	if strings.HasSuffix(text, "nan") {
		return math.NaN(), floatText().MatchString(text)
	}
	f, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64) // one that is too large is infinite in Python too
	return f, floatText().MatchString(text)
}

func toInt(c *call) object.Value {
	if c.in.IsIntegral() {
		return object.Whole(c.in.Big())
	}
	if c.in.Kind == object.String && intText().MatchString(c.numeral()) {
		base, digits := c.intArg(1, 10), strings.ReplaceAll(c.numeral(), "_", "")
		if base != 0 && (base < 2 || base > 36) {
			c.fail("needs a base from 2 to 36, or 0 to go by the prefix")
		}
		for prefix, itsBase := range map[string]int{"0b": 2, "0o": 8, "0x": 16} {
			if (base == 0 || base == itsBase) && strings.HasPrefix(strings.TrimLeft(c.numeral(), "+-"), prefix) {
				digits, base = strings.Replace(digits, prefix, "", 1), itsBase
			}
		}
		if n, ok := object.ParseWhole(digits, cmp.Or(base, 10)); ok {
			return object.Whole(n)
		}
	}
	if f, ok := c.toFloat(); ok && !math.IsNaN(f) {
		return object.Truncate(f)
	}
	return c.valueArg(0, object.Integer(0))
}

func round(c *call) object.Value {
	f, places := c.number(c.in), c.intArg(0, 0)
	if math.IsInf(f, 0) || math.IsNaN(f) || places < -300 || places > 300 {
		c.fail("needs a finite number, and a precision of at most 300")
	}
	if method := c.oneOf(1, "common", "ceil", "floor"); method != "common" {
		scale := c.Arithmetic(object.Integer(10), "**", object.Integer(places))
		scaled := c.Arithmetic(c.in, "*", scale)
		if !scaled.IsIntegral() {
			scaled = object.Truncate(map[string]func(float64) float64{"ceil": math.Ceil, "floor": math.Floor}[method](scaled.Float()))
		}
		return c.Arithmetic(scaled, "/", scale)
	}
	// The exact value is rounded, and a half goes to the even side: 2.5 gives 2, and 2.675 gives 2.67.
	exact := new(big.Rat).SetFloat64(f)
	if c.in.IsIntegral() {
		exact.SetInt(c.in.Big())
	}
	c.Spend(50)
	unit, _ := new(big.Rat).SetString("1e" + strconv.Itoa(-places))
	exact.Add(exact.Quo(exact, unit), big.NewRat(1, 2))
	units := new(big.Int).Div(exact.Num(), exact.Denom())
	if exact.IsInt() {
		units.SetBit(units, 0, 0)
	}
	if exact.Mul(exact.SetInt(units), unit); c.in.IsIntegral() {
		return object.Whole(exact.Num())
	}
	rounded, _ := exact.Float64()
	return object.Real(math.Copysign(rounded, f))
}

func logarithm(c *call) object.Value {
	x, base := c.number(c.in), c.number(c.valueArg(0, object.Real(math.E)))
	if !(x > 0 && base > 0) || base == 1 || math.IsInf(x+base, 0) {
		c.fail("needs a finite number and base above 0, and a base other than 1")
	}
	if c.Spend(2 * object.PowerSteps); base != 10 {
		return object.Real(object.Logarithm(x) / object.Logarithm(base))
	}
	// Python has the C library's log10 for this base, which takes the power of two out first.
	fraction, twos := math.Frexp(x)
	if twos > 0 {
		fraction, twos = fraction*2, twos-1
	}
	const high, low = 0x1.34413509f6p-2, 0x1.9fef311f12b36p-42 // their sum is log10(2)
	return object.Real(float64(float64(twos)*low) + float64(math.Log10E*object.Logarithm(fraction)) + float64(float64(twos)*high))
}
