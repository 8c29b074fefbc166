package object

import (
	"math"
	"math/big"
)

// A whole number past 64 bits is long. It is kept as the nearest Float with its exact digits
// as Text, so that whatever takes a number for a float needs no case for it.

// maxBits holds any checksum, and is within the range of a float.
const maxBits = 1000

// Overflow fails for a whole number that Python could hold.
func Overflow() { Fail("a whole number grows past the limit of %d bits", maxBits) }

// IsLong reports whether v is a whole number past 64 bits.
func (v Value) IsLong() bool { return v.Kind == Float && v.Mark == Numeral }

// IsIntegral reports whether v has a [Value.Big].
func (v Value) IsIntegral() bool { return v.IsWhole() || v.IsLong() }

// Big returns a whole number of any length.
func (v Value) Big() *big.Int {
	if v.IsLong() {
		n, _ := ParseWhole(v.Text, 10)
		return n
	}
	return big.NewInt(v.Int())
}

// ParseWhole is [big.Int.SetString], but refuses too many digits before it spends time on them.
func ParseWhole(digits string, base int) (n *big.Int, ok bool) {
	if len(digits) > 2*maxBits {
		Overflow()
	}
	return new(big.Int).SetString(digits, base)
}

// Whole returns n, which must be within the limit.
func Whole(n *big.Int) Value {
	if n.IsInt64() {
		return Integer(n.Int64())
	} else if n.BitLen() > maxBits {
		Overflow()
	}
	nearest, _ := n.Float64()
	return Value{Kind: Float, Mark: Numeral, bits: math.Float64bits(nearest), Text: n.String()}
}

// Truncate drops the fraction of f.
func Truncate(f float64) Value {
	if math.Abs(f) < 1<<63 {
		return Integer(int64(f))
	} else if math.IsInf(f, 0) || math.IsNaN(f) {
		Overflow()
	}
	n, _ := big.NewFloat(f).Int(nil)
	return Whole(n)
}

// longSteps is what arithmetic on long numbers costs.
const longSteps = 20

// longArithmetic takes over a and b.
func longArithmetic(a *big.Int, operator string, b *big.Int) Value {
	switch operator {
	case "+":
		return Whole(a.Add(a, b))
	case "-":
		return Whole(a.Sub(a, b))
	case "*":
		return Whole(a.Mul(a, b))
	case "**":
		if b.Sign() < 0 {
			return Real(Power(Whole(a).Float(), Whole(b).Float()))
		} else if a.BitLen() > 1 && (!b.IsInt64() || b.Int64() > int64(maxBits/(a.BitLen()-1))) {
			Overflow()
		}
		return Whole(a.Exp(a, b, nil))
	}
	if checkDivisor(b.Sign() == 0); operator == "/" {
		quotient, _ := new(big.Rat).SetFrac(a, b).Float64()
		return Real(math.Copysign(quotient, float64(a.Sign())/float64(b.Sign())))
	}
	quotient, rest := a.QuoRem(a, b, new(big.Int))
	if rest.Sign() == -b.Sign() {
		quotient.Sub(quotient, big.NewInt(1))
		rest.Add(rest, b)
	}
	if operator == "%" {
		return Whole(rest)
	}
	return Whole(quotient)
}
