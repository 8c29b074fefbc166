package parse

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
	// Capture is the X of a [Set] or an [Emit]: the text of Body, through Filters if there are any.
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
