// Package expr owns the strict dialect as recipes use it: conditions, and {{ }} in text.
//
// What is computed from an unknown value is unknown, and what is computed from
// a sensitive one is sensitive. No error repeats a sensitive value.
package expr

import (
	"errors"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/eval"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Scope holds what names refer to.
type Scope = eval.Scope

// Reference is the start of a name, such as vars.db.
type Reference = eval.Reference

// Eval computes a bare expression.
func Eval(source string, s Scope) (value.Value, error) {
	n, err := parse.Expression(source)
	if err != nil {
		return value.Value{}, err
	}
	return eval.NewRun(s).Value(source, n, diag.Position{})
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
		return value.Value{}, diag.Errorf(v.At, "a condition must be true or false, not %s%s", result.Kind, eval.BooleanHint(result.Text, result.Sensitive))
	}
	result.At, result.Sensitive = v.At, result.Sensitive || v.Sensitive
	return result, nil
}

// place puts an error at the value whose text caused it. Even a name may be part of a password.
func place(v value.Value, err error) error {
	if fault, ok := errors.AsType[*parse.Error](err); ok && v.Sensitive {
		return diag.Errorf(v.At, `cannot evaluate the expression at byte %d of a sensitive value (check its names and types, or write \{{ for a literal {{)`, fault.Offset+1)
	}
	return diag.Errorf(v.At, "%v", err)
}

// References lists, once each, what the strings in v refer to. They are bare
// expressions or text with {{ }}. One that does not parse refers to nothing.
func References(v value.Value, bare bool) []Reference {
	var found eval.References
	v.Any(func(v value.Value) bool {
		if v.Kind != value.String {
			return false
		}
		if bare {
			if n, err := parse.Expression(v.Text); err == nil {
				found.Collect(n)
			}
		} else if strings.Contains(v.Text, parse.Opening) {
			if text, err := ParseText(v.Text); err == nil {
				text.collect(&found)
			}
		}
		return false
	})
	return found.List
}
