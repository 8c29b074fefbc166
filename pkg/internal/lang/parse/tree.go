package parse

import "github.com/sinter/sinter/pkg/internal/lang/object"

// Node is an expression or a statement. Nothing changes a tree once it is parsed, so hosts may share it.
type Node interface{ Where() Span }

// Span is a part of the source, in bytes.
type Span struct{ Start, End int }

// Where implements [Node].
func (s Span) Where() Span { return s }

// The expressions.
type (
	// Literal is text, a number, a boolean or none.
	Literal struct {
		Span
		Value object.Value
	}
	// Name is a name on its own. It is Local if it can only mean something that the template has set.
	Name struct {
		Span
		Name  string
		Local bool
	}
	// Attribute is X.Name.
	Attribute struct {
		Span
		X    Node
		Name string
	}
	// Index is X[Key].
	Index struct {
		Span
		X, Key Node
	}
	// Slice is X[From:To:By]. Any of the three may be nil.
	Slice struct {
		Span
		X, From, To, By Node
	}
	// List is a list or a tuple.
	List struct {
		Span
		Items  []Node
		Flavor object.Flavor
	}
	// Map is {key: value}.
	Map struct {
		Span
		Keys, Values []Node
	}
	// Unary is -X, +X, not X or !X.
	Unary struct {
		Span
		Operator string
		X        Node
	}
	// Binary is arithmetic.
	Binary struct {
		Span
		Left Node
		Operation
		// ConstantBase marks a power whose base Jinja computes beforehand and writes out with no parentheses.
		ConstantBase bool
	}
	// Compare is a chain such as 1 < x <= 3.
	Compare struct {
		Span
		Left Node
		Rest []Operation
	}
	// Concat is a chain of ~.
	Concat struct {
		Span
		Parts    []Node
		Escaping bool
	}
	// Logic is a chain of and, or else of or. It is flat, so that length is not depth.
	Logic struct {
		Span
		Operator string
		IsOr     bool
		Operands []Node
	}
	// Choice is Then if Test else Else. Else may be nil.
	Choice struct {
		Span
		Test, Then, Else Node
	}
	// Call is X(arguments).
	Call struct {
		Span
		X Node
		Arguments
	}
	// Filter is X | Name(arguments), or X is Name(arguments). X is nil at the start of a block's filters.
	Filter struct {
		Span
		X      Node
		Name   string
		NameAt int
		IsTest bool
		Arguments
	}
)

// Operation is an operator with its right operand.
type Operation struct {
	Operator string
	At       int
	Right    Node
}

// Arguments is what stands between the parentheses of a call.
type Arguments struct {
	Positional []Node
	Named      []Named
	// Spread and SpreadNamed are *list and **map.
	Spread, SpreadNamed Node
}

// IsEmpty reports whether there are none.
func (a Arguments) IsEmpty() bool {
	return len(a.Positional)+len(a.Named) == 0 && a.Spread == nil && a.SpreadNamed == nil
}

// Named is name=X. As a macro's parameter it may have no X.
type Named struct {
	Name string
	X    Node
}
