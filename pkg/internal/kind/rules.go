package kind

import (
	"cmp"
	"errors"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// MaxName is the length of the longest name that becomes part of a file's name.
const MaxName = 200

// NameTest returns the test for a name of at most maxLength bytes that matches a pattern. The pattern is
// compiled at first use, and the length stands outside it, because every start would otherwise pay for them.
func NameTest(pattern string, maxLength int) func(string) bool {
	compiled := lazy.Regexp(pattern)
	return func(text string) bool { return len(text) <= maxLength && compiled().MatchString(text) }
}

// Needs refuses a `with` that lacks any of the fields. What names the resource in the message: "a mount".
func Needs(with value.Value, what string, fields ...string) error {
	var problems []error
	for _, field := range fields {
		if !with.Has(field) {
			problems = append(problems, diag.Errorf(with.At, "%s needs the field %q: add it", what, field))
		}
	}
	return errors.Join(problems...)
}

// Exclusive refuses a `with` that sets both fields.
func Exclusive(with value.Value, first, second string) error {
	if !with.Has(first) || !with.Has(second) {
		return nil
	}
	return diag.Errorf(At(with, second), "%s and %s cannot both be set: remove one", first, second)
}

// At returns the place of a field's value, or that of `with` if the field has none.
func At(with value.Value, field string) diag.Position {
	v, _ := with.Get(field)
	return cmp.Or(v.At, with.At)
}
