// Package value owns the tree that documents load into and expressions compute with.
package value

import (
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// Kind is the type of a [Value].
type Kind uint8

// Unknown stands for a value that only a later stage can compute.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
	Unknown
)

// String names the kind as a message would: "expected text, found a list".
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "text", "a list", "a map", "an unknown value"}[k]
}

// Value is a scalar, list or map. The zero Value is null. Values share their
// slices, so they are never changed in place.
type Value struct {
	Kind Kind
	// Sensitive covers the value and everything in it.
	Sensitive bool
	// Unquoted marks a String that YAML wrote with no quotes and that Ansible may not take for text, such as yes or 0x1F.
	Unquoted bool
	// Text is a scalar as it was typed, so that 1.10 is not 1.1 where text is
	// expected. That of a Number parses with [strconv.ParseFloat]. That of a
	// String may hold any bytes.
	Text   string
	Items  []Value
	Fields []Field
	At     diag.Position
}

// Field is one entry of a map. Maps keep the order in which they were written.
type Field struct {
	Name string
	// Unquoted is that of a [Value], for the key. It covers a key such as 80 too.
	Unquoted bool
	// At is the position of the key.
	At    diag.Position
	Value Value
}

// Text returns a String.
func Text(s string) Value { return Value{Kind: String, Text: s} }

// Boolean returns a Bool.
func Boolean(b bool) Value { return Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// Integer returns a Number.
func Integer(n int) Value { return Value{Kind: Number, Text: strconv.Itoa(n)} }

// ListOf returns a List.
func ListOf(items ...Value) Value { return Value{Kind: List, Items: items} }

// MapOf returns a Map.
func MapOf(fields ...Field) Value { return Value{Kind: Map, Fields: fields} }

// IsScalar reports whether v has a Text.
func (v Value) IsScalar() bool { return v.Kind == Bool || v.Kind == Number || v.Kind == String }

// IsTrue reports whether v is the boolean true.
func (v Value) IsTrue() bool { return v.Kind == Bool && (v.Text[0] == 't' || v.Text[0] == 'T') }

// Get returns the named entry of a map, which is as sensitive as the map.
func (v Value) Get(name string) (Value, bool) {
	i := slices.IndexFunc(v.Fields, func(f Field) bool { return f.Name == name })
	if i < 0 {
		return Value{}, false
	}
	entry := v.Fields[i].Value
	entry.Sensitive = entry.Sensitive || v.Sensitive
	return entry, true
}

// Has reports whether a map sets name to something other than null.
func (v Value) Has(name string) bool {
	entry, _ := v.Get(name)
	return entry.Kind != Null
}

// Names lists the keys of a map.
func (v Value) Names() []string {
	names := make([]string, len(v.Fields))
	for i, f := range v.Fields {
		names[i] = f.Name
	}
	return names
}

// Any reports whether test holds for v or for anything in it.
func (v Value) Any(test func(Value) bool) bool {
	return test(v) ||
		slices.ContainsFunc(v.Items, func(item Value) bool { return item.Any(test) }) ||
		slices.ContainsFunc(v.Fields, func(f Field) bool { return f.Value.Any(test) })
}

// HasUnknown reports whether any part of v is unknown.
func (v Value) HasUnknown() bool { return v.Any(func(v Value) bool { return v.Kind == Unknown }) }

// HasSensitive reports whether any part of v is sensitive.
func (v Value) HasSensitive() bool { return v.Any(func(v Value) bool { return v.Sensitive }) }

// Describe shows v in a message: a short public scalar by its text, anything else by its kind.
func (v Value) Describe() string {
	switch {
	case v.Sensitive:
		return "a sensitive value"
	case v.IsScalar() && len(v.Text) <= 80:
		return strconv.Quote(v.Text)
	}
	return v.Kind.String()
}
