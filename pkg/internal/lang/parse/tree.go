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

// Named is name=X. As a macro's parameter it may have no X.
type Named struct {
	Name string
	X    Node
}

// Body is statements with a scope of their own.
type Body struct {
	Span
	Nodes []Node
	// Hidden lists the names that it sets before it reads them. Until then Jinja takes them for undefined.
	Hidden []string
}

// Target is what a value is assigned to: a name, a namespace's attribute, or else the Parts of a tuple.
type Target struct {
	Name, Attribute string
	Parts           []Target
}

// The statements.
type (
	// Text is copied to the output.
	Text struct {
		Span
		Text string
	}
	// Print is {{ X }}.
	Print struct {
		Span
		X        Node
		Escaping bool
	}
	// If has a branch for each test, and one more if there is an else.
	If struct {
		Span
		Tests    []Node
		Branches [][]Node
	}
	// For is a loop. Test and Else may be nil.
	For struct {
		Span
		Target     Target
		X, Test    Node
		Body, Else *Body
		Recursive  bool
		// HasLoop says that the body gets the name loop.
		HasLoop bool
	}
	// Jump is break or continue.
	Jump struct {
		Span
		IsBreak bool
	}
	// Set assigns X, which is a [Capture] for the form with an endset.
	Set struct {
		Span
		Target Target
		X      Node
	}
	// Capture is an expression: the text of Body, through Filters if there are any.
	Capture struct {
		Span
		Body     *Body
		Filters  Node
		Escaping bool
		// IsPrinted tells a filter tag from a set.
		IsPrinted bool
	}
	// Emit outputs the text that a filter tag or a call tag gives.
	Emit struct {
		Span
		X Node
	}
	// Do computes X and drops it.
	Do struct {
		Span
		X Node
	}
	// With is a scope that starts with some names.
	With struct {
		Span
		Targets []Target
		Values  []Node
		Body    *Body
	}
	// Autoescape turns HTML escaping on or off.
	Autoescape struct {
		Span
		On   bool
		Body *Body
	}
	// Macro is an expression. A macro tag sets a name to it, and a call tag passes it as caller.
	Macro struct {
		Span
		Name       string
		Parameters []Named
		Body       *Body
		// These say which of the implicit names caller, varargs and kwargs the body uses.
		HasCaller, HasVarargs, HasKwargs bool
	}
	// Block is a part that a template which extends this one may replace.
	Block struct {
		Span
		Name             string
		Body             *Body
		Scoped, Required bool
	}
	// Load is a tag that names another file: extends, include, import or from.
	Load struct {
		Span
		Tag                        string
		X                          Node
		IgnoreMissing, WithContext bool
		Imports                    []Import
	}
)

// Import binds As to a Name of another file or, with no Name, to the whole file.
type Import struct{ Name, As string }
