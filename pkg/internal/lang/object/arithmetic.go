package object

import (
	"math"
	"math/big"
	"slices"
	"strings"
)

// Arithmetic applies one of + - * / // % and **.
func (e *Env) Arithmetic(a Value, operator string, b Value) Value {
	if x, y := a.Fraction(), b.Fraction(); x.IsNumber() && y.IsNumber() {
		a, b = x, y
	}
	switch {
	case operator == "%" && a.Kind == String && a.Mark != Numeral:
		return e.Percent(a, b)
	case e.computes(a) && e.computes(b):
		if operator == "**" {
			e.Spend(PowerSteps)
		}
		if a.IsWhole() && b.IsWhole() {
			return wholeArithmetic(a.Int(), operator, b.Int())
		}
		return Real(realArithmetic(a.Float(), operator, b.Float()))
	case operator == "+" && a.Kind == String && b.Kind == String:
		if a.Mark == Safe || b.Mark == Safe {
			a, b = e.Escape(a), e.Escape(b)
		}
		e.Copy(len(a.Text) + len(b.Text))
		return a.Like(a.Text + b.Text)
	case operator == "+" && a.Kind == List && b.Kind == List && e.joinedAs(a) == e.joinedAs(b):
		return e.joined(a, b)
	case operator == "*" && e.computes(a) && a.IsWhole() && (b.Kind == String || b.Kind == List):
		return e.Arithmetic(b, operator, a)
	case operator == "*" && e.computes(b) && b.IsWhole() && a.Kind == String && a.Mark != Numeral:
		repeated := Repeat(a.Text, int(b.Int()))
		e.Copy(len(repeated))
		return a.Like(repeated)
	case operator == "*" && e.computes(b) && b.IsWhole() && a.Kind == List:
		items, count := e.Elements(a), int(min(max(b.Int(), 0), MaxItems+1))
		CheckItems(len(items) * count)
		e.Spend(len(items) * count / 2)
		return Flavored(e.joinedAs(a), slices.Repeat(items, count))
	}
	Fail("%s cannot combine %s with %s (convert with the int, float or string filter, or join text with ~)", operator, a.Describe(), b.Describe())
	return None
}

// Fraction returns a [Numeral] such as 0.50 as the number that it is, and anything else as it is.
func (v Value) Fraction() Value {
	if v.Mark == Numeral && v.Kind == String && strings.Contains(v.Text, ".") {
		return Real(Typed(v.Text).Float())
	}
	return v
}

// Like returns text that is [Safe] if v is.
func (v Value) Like(text string) Value {
	if v.Mark == Safe {
		return Markup(text)
	}
	return Text(text)
}

func (e *Env) computes(v Value) bool {
	if v.Kind == Float && v.Mark == Numeral {
		Overflow()
	}
	return v.IsNumber() && (v.Kind != Bool || e.Dialect != Strict)
}

// joined takes over the spare room behind a's items, which keeps all = all + [item] in a loop linear.
// That is safe because no list ever overwrites an item in place.
func (e *Env) joined(a, b Value) Value {
	left, right := a.Items(), e.Elements(b)
	CheckItems(left.Len() + len(right))
	sum := &Items{Flavor: e.joinedAs(a)}
	if left.Flavor == Plain && !left.fixed && cap(left.values) > len(left.values) {
		sum.values, sum.held, left.values = left.values, left.held, slices.Clip(left.values)
	} else {
		e.Spend(left.Len() / 2)
		sum.Append(e.Elements(a)...)
	}
	e.Spend(len(right) / 2)
	sum.Append(right...)
	return sum.Value()
}

// joinedAs returns the flavor of a list that is made from the items of v.
func (e *Env) joinedAs(v Value) Flavor {
	switch list := v.Items(); {
	case list.IsTuple() && e.Dialect != Strict:
		return Tuple
	case list.Flavor != Plain && e.Dialect == Ansible:
		Fail("this needs a real list (add | list)")
	}
	return Plain
}

// Negate is the unary minus.
func (e *Env) Negate(v Value) Value {
	switch v = v.Fraction(); {
	case !e.computes(v):
		Fail("a sign needs a number, not %s", v.Describe())
	case v.IsWhole():
		return wholeArithmetic(0, "-", v.Int())
	}
	return Real(-v.Float())
}

// Overflow fails for a whole number that Python could hold.
func Overflow() { Fail("a whole number grows past the limit of 64 bits") }

// Whole returns n, which must fit.
func Whole(n *big.Int) Value {
	if !n.IsInt64() {
		Overflow()
	}
	return Integer(n.Int64())
}

// Truncate drops the fraction of f.
func Truncate(f float64) Value {
	if !(f >= -(1<<63) && f < 1<<63) {
		Overflow()
	}
	return Integer(int64(f))
}

func checkDivisor(zero bool) {
	if zero {
		Fail("cannot divide by zero")
	}
}

func wholeArithmetic(a int64, operator string, b int64) Value {
	var result int64
	fits := true
	switch operator {
	case "+":
		result = a + b
		fits = result > a == (b > 0)
	case "-":
		result = a - b
		fits = result < a == (b > 0)
	case "*":
		result = a * b
		fits = a == 0 || result/a == b && (a != -1 || b != math.MinInt64)
	case "/":
		checkDivisor(b == 0)
		if int64(int32(a)) == a && int64(int32(b)) == b || a == 0 {
			return Real(float64(a) / float64(b))
		}
		quotient, _ := big.NewRat(a, b).Float64()
		return Real(quotient)
	case "**":
		if b < 0 {
			return Real(Power(float64(a), float64(b)))
		}
		if b >= 64 && (a > 1 || a < -1) {
			Overflow()
		}
		return Whole(new(big.Int).Exp(big.NewInt(a), big.NewInt(b), nil))
	default:
		checkDivisor(b == 0)
		quotient, rest := a/b, a%b
		if rest != 0 && rest < 0 != (b < 0) {
			quotient, rest = quotient-1, rest+b
		}
		if operator == "%" {
			return Integer(rest)
		}
		result, fits = quotient, a != math.MinInt64 || b != -1
	}
	if !fits {
		Overflow()
	}
	return Integer(result)
}

func realArithmetic(a float64, operator string, b float64) float64 {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "**":
		return Power(a, b)
	}
	if checkDivisor(b == 0); operator == "/" {
		return a / b
	}
	// The remainder takes the divisor's sign, and the quotient follows from it: 1 // 0.1 is 9.
	rest := math.Mod(a, b)
	quotient := (a - rest) / b
	if rest != 0 && rest < 0 != (b < 0) {
		quotient, rest = quotient-1, rest+b
	}
	if operator == "%" {
		return math.Copysign(rest, b)
	}
	whole := math.Floor(quotient)
	if quotient-whole > 0.5 {
		whole++
	}
	return math.Copysign(whole, a/b)
}
