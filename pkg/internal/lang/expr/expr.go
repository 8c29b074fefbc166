// Package expr owns the expression language: conditions, and {{ }} in text.
//
// What is computed from an unknown value is unknown, and what is computed from
// a sensitive one is sensitive. No error repeats a value.
package expr

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Scope holds what names refer to. A null member is not available.
type Scope struct {
	Vars, Item, Facts, Registers, Result, Template, Staged value.Value
	// Inventory has the members host, groups and hosts. It may be large, and is never walked as a whole.
	Inventory value.Value
	// Exports names the vars that the hosts of Inventory offer.
	Exports []string
}

// Error is a fault in an expression.
type Error struct {
	// Offset is where it lies in the text, in bytes.
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

func errorAt(offset int, format string, args ...any) error {
	return &Error{Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// Eval computes a bare expression.
func Eval(source string, s Scope) (value.Value, error) {
	n, err := parseBare(source)
	if err != nil {
		return value.Value{}, err
	}
	return n.eval(&s)
}

// Condition computes a boolean or a bare expression. The result is a Bool or Unknown.
func Condition(v value.Value, s Scope) (value.Value, error) {
	result := v
	if b, ok := field.ParseBool(strings.TrimSpace(v.Text)); ok {
		result = value.Boolean(b)
	} else if v.Kind == value.String {
		var err error
		if result, err = Eval(v.Text, s); err != nil {
			return value.Value{}, place(v, err)
		}
	}
	if result.Kind != value.Bool && result.Kind != value.Unknown {
		return value.Value{}, diag.Errorf(v.At, "a condition must be true or false, not %s%s", result.Kind, booleanHint(result))
	}
	result.At, result.Sensitive = v.At, result.Sensitive || v.Sensitive
	return result, nil
}

func booleanHint(v value.Value) string {
	if _, ok := field.ParseBool(v.Text); ok && !v.Sensitive {
		return " (write the value as true or false, with no quotes)"
	}
	return " (compare it with == or !=)"
}

// place puts an error at the value whose text caused it. Even a name may be part of a password.
func place(v value.Value, err error) error {
	if fault, ok := errors.AsType[*Error](err); ok && v.Sensitive {
		return diag.Errorf(v.At, `cannot evaluate the expression at byte %d of a sensitive value (check its names and types, or write \{{ for a literal {{)`, fault.Offset+1)
	}
	return diag.Errorf(v.At, "%v", err)
}

// Reference is the start of a name: vars.db.port has the Root vars and the Name db.
// Name is empty where the whole of Root is used.
type Reference struct{ Root, Name string }

// References lists, once each, what the strings in v refer to. They are bare
// expressions or text with {{ }}. One that does not parse refers to nothing.
func References(v value.Value, bare bool) []Reference {
	var found references
	v.Any(func(v value.Value) bool {
		if v.Kind != value.String {
			return false
		}
		if bare {
			if n, err := parseBare(v.Text); err == nil {
				found.collect(n)
			}
		} else if strings.Contains(v.Text, opening) {
			if text, err := ParseText(v.Text); err == nil {
				found.collectText(text)
			}
		}
		return false
	})
	return found.list
}

type references struct {
	list []Reference
	seen map[Reference]bool
}

func (r *references) collectText(t Text) {
	for _, p := range t {
		if p.expression != nil {
			r.collect(p.expression)
		}
	}
}

func (r *references) collect(n *node) {
	for _, operand := range n.operands {
		r.collect(operand)
	}
	if n.path == nil {
		return
	}
	ref := Reference{Root: n.path[0]}
	if len(n.path) > 1 {
		ref.Name = n.path[1]
	}
	if r.seen == nil {
		r.seen = map[Reference]bool{}
	}
	if !r.seen[ref] {
		r.seen[ref] = true
		r.list = append(r.list, ref)
	}
}
