package object

import (
	"math"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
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
			if v := smallArithmetic(a.Int(), operator, b.Int()); v.Kind != Missing {
				return v
			}
		}
		if a.IsIntegral() && b.IsIntegral() {
			e.Spend(longSteps)
			return longArithmetic(a.Big(), operator, b.Big())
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
	case operator == "*" && e.computes(b) && b.IsWhole() && a.Kind == String && e.repeats(a):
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
	return v.IsNumber() && (v.Kind != Bool || e.Dialect != Strict)
}

// repeats reports whether * repeats a text. It does not if the recipe or its author may take that for a number.
func (e *Env) repeats(v Value) bool {
	return v.Mark != Numeral || e.Dialect == Jinja && (v.Origin() != nil && v.Origin().Kind == value.String || IsYAMLText(v.Text))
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
	case v.IsIntegral():
		return e.Arithmetic(Integer(0), "-", v)
	}
	return Real(-v.Float())
}

func checkDivisor(zero bool) {
	if zero {
		Fail("cannot divide by zero")
	}
}

// smallArithmetic is the quick way for whole numbers. It gives Missing where 64 bits may not do.
func smallArithmetic(a int64, operator string, b int64) (v Value) {
	isSmall := int64(int32(a)) == a && int64(int32(b)) == b
	switch {
	case operator == "+" && a+b > a == (b > 0):
		return Integer(a + b)
	case operator == "-" && a-b < a == (b > 0):
		return Integer(a - b)
	case operator == "*" && (a == 0 || a*b/a == b && a != -1):
		return Integer(a * b)
	case operator == "/" && b > 0 && isSmall:
		return Real(float64(a) / float64(b))
	case operator == "//" && b > 0 && a >= 0:
		return Integer(a / b)
	case operator == "%" && b > 0 && a >= 0:
		return Integer(a % b)
	}
	return v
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
