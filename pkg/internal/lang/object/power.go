package object

import (
	"math"
	"math/big"
)

// Go's math.Pow and math.Log often miss the nearest float, where the C library under Python
// hits it. All 17 digits get printed, so both are computed here with bits to spare.
const precision = 160

// PowerSteps is what one [Power] or [Logarithm] costs.
const PowerSteps = 500

func wide(f float64) *big.Float { return big.NewFloat(f).SetPrec(precision) }

func narrow(f *big.Float) float64 {
	nearest, _ := f.Float64()
	return nearest
}

// Power returns x to the power of y.
func Power(x, y float64) float64 {
	rough := math.Pow(x, y)
	switch {
	case math.IsNaN(x+y) || math.IsInf(x, 0) || math.IsInf(y, 0):
		return rough
	case math.IsNaN(rough):
		Fail("a negative number has no fractional power")
	case math.IsInf(rough, 0):
		checkDivisor(x == 0)
		Fail("this power is too large")
	case rough == 0 || math.Abs(x) == 1:
		return rough
	case y == math.Trunc(y) && y >= 0 && y <= 64:
		// Such a power may lie exactly between two floats, which only exact products get right.
		product := wide(1)
		for range int(y) {
			product.Mul(product, big.NewFloat(x))
		}
		return narrow(product)
	}
	exponent := logarithm(math.Abs(x))
	return math.Copysign(narrow(exponential(exponent.Mul(exponent, wide(y)))), rough)
}

// Logarithm returns the natural logarithm of a finite x above 0.
func Logarithm(x float64) float64 { return narrow(logarithm(x)) }

// logarithm improves on math.Log by one step of Halley's method, which triples the correct digits.
func logarithm(x float64) *big.Float {
	guess := wide(math.Log(x))
	back := exponential(guess)
	gap, sum := wide(x), wide(x)
	gap.Quo(gap.Sub(gap, back), sum.Add(sum, back))
	return guess.Add(guess, gap.Add(gap, gap))
}

// exponential sums the series for x/2²⁰, which is small, and squares that 20 times.
func exponential(x *big.Float) *big.Float {
	const halvings, terms = 20, 14
	small, sum, term := wide(0).SetMantExp(x, -halvings), wide(1), wide(1)
	for n := 1; n <= terms; n++ {
		sum.Add(sum, term.Quo(term.Mul(term, small), big.NewFloat(float64(n))))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}
