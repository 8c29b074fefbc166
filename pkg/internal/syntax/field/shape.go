// Package field decodes values into structs, forgiving what people type for a
// boolean, a number or text, and refusing the rest with a position.
//
// A struct's tags are the one description of a format. Decoding, the stream
// and the JSON Schemas all follow from them:
//
//	State string `field:"state,required,public" enum:"present,absent" doc:"Whether it exists."`
//	Tries int    `field:"tries" range:"1,10" doc:"How often to try."`
//
// The options after the name are the boolean members of [Member]. What the
// struct holds before decoding is the default.
package field

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Form is the kind of value that a [Shape] takes.
type Form uint8

// The forms, and the Go types that have them.
const (
	Text    Form = iota // strings
	Boolean             // bools
	Integer             // ints
	List                // slices
	Table               // maps with string keys
	Record              // structs
	Free                // value.Value
)

// Shape describes what a Go type accepts. A pointer has the shape of what it points to.
type Shape struct {
	Form Form
	// Elem belongs to a List or a Table.
	Elem *Shape
	// Members belong to a Record. Those of embedded structs are among them.
	Members []Member
	// OrText says that a Record may also be written as plain text.
	OrText bool
}

// Member is one field of a Record.
type Member struct {
	Name, Doc string
	Shape     *Shape
	Enum      []string
	// Range holds the least and the greatest Integer allowed, if there are such.
	Range []int

	Required bool
	// Identifier fields may use only public vars and item, so they are known before connecting.
	Identifier bool
	// Public fields stay readable in the stream even in a sensitive resource. Identifiers always do.
	Public bool
	// Source fields name a file on the controller, relative to the declaring file.
	Source bool
	// Secret fields never reach a process's arguments or environment, so they may use secret vars.
	Secret bool
	// Expression fields hold a bare expression, and are not interpolated.
	Expression bool
	// Followed fields hold a path that the target follows, so that it turns up, cleaned, within other paths.
	Followed bool

	index   []int
	private bool
}

// A Parser decodes itself from the text of a scalar. Its error follows the
// field's name ("must be absolute") and never repeats the text, which may be sensitive.
// A Parser that is a struct with tagged fields takes a map of those as well.
type Parser interface {
	ParseField(text string) error
}

var shapes sync.Map // reflect.Type → *Shape

// ShapeOf describes the type of v.
func ShapeOf(v any) *Shape { return shapeOf(reflect.TypeOf(v)) }

// Member returns the member of a Record that has the given name.
func (s *Shape) Member(name string) (Member, bool) {
	i := slices.IndexFunc(s.Members, func(m Member) bool { return m.Name == name })
	if i < 0 {
		return Member{}, false
	}
	return s.Members[i], true
}

// Names lists the members of a Record.
func (s *Shape) Names() []string {
	names := make([]string, len(s.Members))
	for i, m := range s.Members {
		names[i] = m.Name
	}
	return names
}

func shapeOf(t reflect.Type) *Shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*Shape)
	}
	shape := describe(t)
	shapes.Store(t, shape)
	return shape
}

func describe(t reflect.Type) *Shape {
	parses := reflect.PointerTo(t).Implements(reflect.TypeFor[Parser]())
	switch {
	case t.Kind() == reflect.Pointer:
		return shapeOf(t.Elem())
	case t == reflect.TypeFor[value.Value]():
		return &Shape{Form: Free}
	case t.Kind() == reflect.Struct:
		if members := membersOf(t); len(members) > 0 || !parses {
			return &Shape{Form: Record, Members: members, OrText: parses}
		}
		return &Shape{Form: Text}
	case parses, t.Kind() == reflect.String:
		return &Shape{Form: Text}
	case t.Kind() == reflect.Bool:
		return &Shape{Form: Boolean}
	case t.Kind() == reflect.Int:
		return &Shape{Form: Integer}
	case t.Kind() == reflect.Slice:
		return &Shape{Form: List, Elem: shapeOf(t.Elem())}
	case t.Kind() == reflect.Map:
		return &Shape{Form: Table, Elem: shapeOf(t.Elem())}
	}
	panic("field: cannot decode into " + t.String())
}

func membersOf(t reflect.Type) []Member {
	var members []Member
	for _, f := range reflect.VisibleFields(t) {
		tag, ok := f.Tag.Lookup("field")
		if !ok {
			continue
		}
		words := strings.Split(tag, ",")
		has := func(option string) bool { return slices.Contains(words[1:], option) }
		m := Member{
			Name: words[0], Doc: f.Tag.Get("doc"), Shape: shapeOf(f.Type), index: f.Index,
			Required: has("required"), Identifier: has("identifier"), Public: has("public") || has("identifier") || has("source"),
			Source: has("source"), Secret: has("secret"), Expression: has("expression"), Followed: has("followed"),
		}
		if enum := f.Tag.Get("enum"); enum != "" {
			m.Enum = strings.Split(enum, ",")
		}
		for bound := range strings.FieldsFuncSeq(f.Tag.Get("range"), func(r rune) bool { return r == ',' }) {
			n, err := strconv.Atoi(bound)
			if err != nil {
				panic("field: bad range on " + t.String() + "." + f.Name)
			}
			m.Range = append(m.Range, n)
		}
		members = append(members, m)
	}
	return members
}
