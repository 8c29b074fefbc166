// Package object owns the values that the evaluator computes with, and the
// meaning that Python gives to comparing, combining and printing them.
//
// An operation that cannot go on calls [Fail], which unwinds to the nearest [Try].
package object

import (
	"math"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Kind is the type of a [Value].
type Kind uint8

// Missing is no value at all, such as an argument that was left out. Undefined is
// what a template gets for a name that does not exist.
const (
	Missing Kind = iota
	Undefined
	Null
	Bool
	Int
	Float
	String
	List
	Map
	Other
)

// String names the kind as a message would.
func (k Kind) String() string {
	return [...]string{"nothing", "an undefined value", "null", "a boolean", "a number", "a number", "text", "a list", "a map", "an object"}[k]
}

// Mark refines a [Kind].
type Mark uint8

const (
	// Safe is text that needs no HTML escaping: Jinja's Markup.
	Safe Mark = iota + 1
	// Numeral is text that may be compared with a number, or a whole number that [Value.IsLong].
	Numeral
	// Unset is a recipe's null where that counts as undefined.
	Unset
	// Blank is the undefined value of an if with no else, which is empty rather than an error.
	Blank
)

// Value is a scalar, or a reference to a list, a map or a [Special].
type Value struct {
	Kind Kind
	Mark Mark
	bits uint64
	// Text is a String's bytes. A number or a boolean has it if it is to print as it was typed.
	Text string
	// ref is the contents of a list, a map or a Special. In a scalar it says where that comes from, if it is known.
	ref any
}

// None is null.
var None = Value{Kind: Null}

// Text returns a String.
func Text(s string) Value { return Value{Kind: String, Text: s} }

// Markup returns a String that is [Safe].
func Markup(s string) Value { return Value{Kind: String, Mark: Safe, Text: s} }

// Boolean returns a Bool.
func Boolean(b bool) Value {
	if b {
		return Value{Kind: Bool, bits: 1}
	}
	return Value{Kind: Bool}
}

// Integer returns an Int.
func Integer[N int | int64](n N) Value { return Value{Kind: Int, bits: uint64(n)} }

// Real returns a Float.
func Real(f float64) Value { return Value{Kind: Float, bits: math.Float64bits(f)} }

// Absent returns an Undefined. If it is ever used, why gives the error.
func Absent(why func() string) Value { return Value{Kind: Undefined, ref: why} }

// IsNumber reports whether Python computes with v, as it does with a boolean.
func (v Value) IsNumber() bool { return v.IsWhole() || v.Kind == Float }

// IsWhole reports whether v has an [Value.Int].
func (v Value) IsWhole() bool { return v.Kind == Int || v.Kind == Bool }

// IsDefined reports whether the default filter leaves v alone.
func (v Value) IsDefined() bool { return v.Kind != Undefined && v.Mark != Unset }

// Int returns an Int, or a Bool as 0 or 1.
func (v Value) Int() int64 { return int64(v.bits) }

// Float returns any number.
func (v Value) Float() float64 {
	if v.Kind == Float {
		return math.Float64frombits(v.bits)
	}
	return float64(v.Int())
}

// Items returns the contents of a List.
func (v Value) Items() *Items { return v.ref.(*Items) }

// Entries returns the contents of a Map.
func (v Value) Entries() *Entries { return v.ref.(*Entries) }

// Special returns what an Other is.
func (v Value) Special() *Special { return v.ref.(*Special) }

// Origin returns the value of the recipe that a scalar is, or nil if it has been computed.
func (v Value) Origin() *value.Value {
	origin, _ := v.ref.(*value.Value)
	return origin
}

type literal struct{}

// AsLiteral returns a scalar for which [Value.IsLiteral] holds.
func (v Value) AsLiteral() Value {
	v.ref = literal{}
	return v
}

// IsLiteral reports whether a scalar is written out in the template.
func (v Value) IsLiteral() bool { return v.ref == literal{} }

// Same reports whether v and other are one list, map or [Special].
func (v Value) Same(other Value) bool {
	return v.Kind >= List && other.Kind >= List && v.ref == other.ref
}

// Defined returns v, and fails if it is undefined.
func (v Value) Defined() Value {
	if v.Kind == Undefined {
		failUndefined(v.ref)
	}
	return v
}

// failUndefined stands apart so that [Value.Defined] is inlined.
//
//go:noinline
func failUndefined(why any) { Fail("%s", why.(func() string)()) }

// Describe names the type of v for a message. An undefined value fails instead, since that is the real fault.
func (v Value) Describe() string {
	if v.Defined().Kind == Other {
		return v.Special().Name
	}
	return v.Kind.String()
}

// Special is a value that is no data: a macro, a function, a namespace, a loop.
type Special struct {
	// Name describes it in a message.
	Name string
	// Attribute gives Missing for a name that it lacks. Any of the three may be nil.
	Attribute func(name string) Value
	Assign    func(name string, v Value)
	Call      func(Arguments) Value
}

// Value returns s as an Other.
func (s *Special) Value() Value { return Value{Kind: Other, ref: s} }

// Function returns a value that can only be called.
func Function(call func(Arguments) Value) Value {
	return (&Special{Name: "a function", Call: call}).Value()
}

// Arguments is what a call is given.
type Arguments struct {
	Positional []Value
	Named      []Named
}

// Named is an argument that is given by name.
type Named struct {
	Name  string
	Value Value
}
