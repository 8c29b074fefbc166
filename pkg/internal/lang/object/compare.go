package object

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Truth is Python's bool.
func (e *Env) Truth(v Value) bool {
	switch v.Kind {
	case Bool, Int:
		return v.bits != 0
	case Float:
		return v.Float() != 0
	case String:
		return v.Text != ""
	case List:
		if v.Items().Flavor == Generator && v.Items().Len() == 0 {
			return e.emptyGenerator()
		}
		return v.Items().Len() > 0
	case Map:
		return v.Entries().Partial != "" || v.Entries().Len() > 0
	}
	return v.Mark != Blank && v.Defined().Kind == Other
}

// ErrEmptyGenerator is the error of an evaluation with no [Env.EmptyGenerator] that needs one.
var ErrEmptyGenerator = errors.New("an empty result of a filter such as select is true in Jinja, and here that changes the outcome (add | list)")

func (e *Env) emptyGenerator() bool {
	if e.EmptyGenerator == nil {
		Fail("%w", ErrEmptyGenerator)
	}
	return *e.EmptyGenerator
}

// besideNumber returns v as it compares with other: a [Numeral] is a number beside a number.
func besideNumber(v, other Value) Value {
	if v.Mark == Numeral && v.Kind == String && (other.Kind == Int || other.Kind == Float || other.Mark == Numeral) {
		if _, err := strconv.ParseFloat(v.Text, 64); err == nil {
			return ResolveYAML(v.Text) // so 0644 is not 644
		}
	}
	return v
}

// Equal is Python's ==.
func (e *Env) Equal(a, b Value) bool {
	if a.Mark|b.Mark != 0 {
		a, b = besideNumber(a, b), besideNumber(b, a)
	}
	switch {
	case a.Kind == String && b.Kind == String:
		e.Spend(min(len(a.Text), len(b.Text)) / copiedPerStep)
		return a.Text == b.Text
	case a.Kind == Undefined && a.Mark != Blank:
		a.Defined()
	case b.Kind == Undefined && b.Mark != Blank:
		b.Defined()
	case a.IsNumber() && b.IsNumber():
		order, ordered := orderNumbers(a, b)
		return ordered && order == 0 && (e.Dialect != Strict || (a.Kind == Bool) == (b.Kind == Bool))
	case a.Kind != b.Kind:
		return false
	case a.Kind == List:
		return e.equalLists(a.Items(), b.Items())
	case a.Kind == Map:
		return e.equalMaps(a.Entries(), b.Entries())
	}
	return a.Kind != Other || a.Same(b)
}

// equalLists is false for unequal items, which is the one answer on which Python and its user agree for every flavor.
func (e *Env) equalLists(a, b *Items) bool {
	switch {
	case a.Len() != b.Len():
		return false
	case e.Dialect != Strict && a.Flavor == b.Flavor && (a.Flavor == Keys || a.Flavor == Pairs):
		// These are sets.
		others := b.all()
		return !slices.ContainsFunc(a.all(), func(item Value) bool {
			e.Spend(len(others) / 2)
			return !slices.ContainsFunc(others, func(other Value) bool { return e.Equal(item, other) })
		})
	}
	return e.commonStart(a, b) == a.Len() && e.comparedAs(a) == e.comparedAs(b)
}

// comparedAs returns the flavor that another list must have to equal this one.
func (e *Env) comparedAs(l *Items) Flavor {
	switch {
	case e.Dialect == Strict:
		return Plain
	case !l.IsSequence():
		Fail("Jinja does not compare the result of map, select or .keys() as a list (add | list)")
	case l.IsTuple():
		return Tuple
	}
	return l.Flavor
}

// commonStart counts the items at the start of two lists that are equal.
func (e *Env) commonStart(a, b *Items) (n int) {
	e.Enter()
	defer e.Leave()
	for n < min(a.Len(), b.Len()) && e.Equal(a.At(n), b.At(n)) {
		n++
	}
	e.Spend(n)
	return n
}

func (e *Env) equalMaps(a, b *Entries) bool {
	e.Enter()
	defer e.Leave()
	if a.Len() != b.Len() {
		return false
	}
	for _, key := range a.Keys() {
		e.Spend(2)
		if other := b.Get(key); other.Kind == Missing || !e.Equal(a.Get(key), other) {
			return false
		}
	}
	return true
}

func orderNumbers(a, b Value) (order int, ordered bool) {
	switch {
	case a.IsWhole() && b.IsWhole():
		return cmp.Compare(a.Int(), b.Int()), true
	case math.IsNaN(a.Float()) || math.IsNaN(b.Float()):
		return 0, false
	case a.Float() != b.Float() || !a.IsIntegral() && !b.IsIntegral():
		return cmp.Compare(a.Float(), b.Float()), true
	}
	return exact(a).Cmp(exact(b)), true
}

// exact keeps the digits of a whole number that a float would lose.
func exact(v Value) *big.Float {
	if v.IsIntegral() {
		return new(big.Float).SetInt(v.Big())
	}
	return big.NewFloat(v.Float())
}

// Order returns -1, 0 or 1 as a is before, level with or after b.
func (e *Env) Order(a, b Value) int {
	if a.Mark|b.Mark != 0 {
		a, b = besideNumber(a, b), besideNumber(b, a)
	}
	switch {
	case a.Kind == String && b.Kind == String:
		e.Spend(min(len(a.Text), len(b.Text)) / copiedPerStep)
		return strings.Compare(a.Text, b.Text)
	case a.IsNumber() && b.IsNumber():
		if order, ordered := orderNumbers(a, b); ordered {
			return order
		}
		Fail("cannot put nan in order")
	case a.Kind == List && b.Kind == List && e.comparedAs(a.Items()) == e.comparedAs(b.Items()) && a.Items().Flavor != Range:
		x, y := a.Items(), b.Items()
		if n := e.commonStart(x, y); n < min(x.Len(), y.Len()) {
			e.Enter()
			defer e.Leave()
			return e.Order(x.At(n), y.At(n))
		}
		return cmp.Compare(x.Len(), y.Len())
	}
	Fail("cannot compare %s with %s (convert with the int, float or string filter)", a.Describe(), b.Describe())
	return 0
}

// Contains is Python's in.
func (e *Env) Contains(whole, part Value) bool {
	switch whole.Kind {
	case String:
		if part.Kind != String {
			Fail("cannot look for %s in text (convert it with | string)", part.Describe())
		}
		e.Spend(len(whole.Text) / copiedPerStep)
		return strings.Contains(whole.Text, part.Text)
	case Map:
		return whole.Entries().Has(part)
	}
	CheckKey(whole, part)
	for _, item := range e.Elements(whole) {
		if e.Equal(item, part) {
			return true
		}
	}
	return false
}

// Compare applies one of == != < <= > >=, in and not in.
func (e *Env) Compare(a Value, operator string, b Value) bool {
	switch operator {
	case "==":
		return e.Equal(a, b)
	case "!=":
		return !e.Equal(a, b)
	case "in":
		return e.Contains(b, a)
	case "not in":
		return !e.Contains(b, a)
	}
	return strings.IndexByte(operator, "<=>"[e.Order(a, b)+1]) >= 0
}
