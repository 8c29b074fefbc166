package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Input is what makes a var an input: a declared type, and no need for a value of its own.
type Input struct {
	// Type is one of [InputTypes]. Any other is a fault that the loader has reported.
	Type        string
	Choices     []value.Value
	Description string
}

// InputTypes holds the types that an input may have.
var InputTypes = map[string]value.Kind{
	"string": value.String, "number": value.Number, "boolean": value.Bool, "list": value.List, "map": value.Map,
}

var decimal = lazy.Regexp(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// typeOf returns what another value for v is held to. A plain var keeps the type of its own.
func typeOf(v Var) *Input {
	if v.Input != nil {
		return v.Input
	}
	for name, kind := range InputTypes {
		if kind == v.Value.Kind {
			return &Input{Type: name}
		}
	}
	return &Input{Type: "string"}
}

// admit returns v as the input's type, and fails unless it is that and among the choices.
func (in *Input) admit(what string, v value.Value) (value.Value, error) {
	kind, known := InputTypes[in.Type]
	if !known || v.Kind == value.Unknown {
		return v, nil
	}
	v, err := convert(what, v, kind)
	if v.Unquoted = false; err != nil || in.Choices == nil {
		return v, err
	}
	if kind != value.List {
		return v, in.choose(what, v)
	}
	for _, item := range v.Items {
		item.Sensitive, item.At = item.Sensitive || v.Sensitive, cmp.Or(item.At, v.At)
		if err := in.choose("an item of "+what, item); err != nil {
			return v, err
		}
	}
	return v, nil
}

func (in *Input) choose(what string, v value.Value) error {
	if v.Kind == value.Unknown || slices.ContainsFunc(in.Choices, func(choice value.Value) bool { return sameScalar(choice, v) }) {
		return nil
	}
	if v.Sensitive {
		return diag.Errorf(v.At, "%s is not among its choices", what)
	}
	var names []string
	for _, choice := range in.Choices {
		names = append(names, choice.Text)
	}
	hint := diag.Hint(v.Text, names)
	if v.Kind == value.Number {
		hint = diag.Hint("", names)
	}
	return diag.Errorf(v.At, "%s cannot be %s%s", what, v.Describe(), hint)
}

func sameScalar(choice, v value.Value) bool {
	choice, err := convert("", choice, v.Kind)
	switch {
	case err != nil || !v.IsScalar():
		return false
	case v.Kind == value.Bool:
		return choice.IsTrue() == v.IsTrue()
	case v.Kind == value.Number:
		a, _ := strconv.ParseFloat(choice.Text, 64)
		b, _ := strconv.ParseFloat(v.Text, 64)
		return a == b
	}
	return choice.Text == v.Text
}

// checkChoices holds the choices themselves to the type.
func (in *Input) checkChoices() error {
	kind := InputTypes[in.Type]
	var problems []error
	for _, choice := range in.Choices {
		switch {
		case kind == value.Map:
			return diag.Errorf(choice.At, "a map cannot have choices: remove them")
		case !choice.IsScalar():
			problems = append(problems, diag.Errorf(choice.At, "a choice must be text, a number or a boolean, not %s", choice.Kind))
		case kind != value.List && kind != value.Null:
			_, err := convert("a choice", choice, kind)
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

// convert reads v as the given kind, forgiving what decoding a field would.
func convert(what string, v value.Value, kind value.Kind) (value.Value, error) {
	b, isBool := field.ParseBool(v.Text)
	_, rangeErr := strconv.ParseFloat(v.Text, 64)
	switch {
	case v.Kind == kind:
	case kind == value.Bool && isBool:
		v.Text = strconv.FormatBool(b)
	case kind == value.Number && decimal().MatchString(v.Text) && rangeErr == nil:
	case kind == value.String && v.IsScalar():
	default:
		return v, diag.Errorf(v.At, "%s must be %s, as it is in the recipe, not %s", what, kind, v.Describe())
	}
	v.Kind = kind
	return v, nil
}

// Required reports whether the var is an input with no default.
func (v Var) Required() bool { return v.Input != nil && v.Value.Kind == value.Null }

// Describe names an input in a message, with what it is for.
func (v Var) Describe() string {
	if v.Input == nil || v.Input.Description == "" {
		return strconv.Quote(v.Name)
	}
	return fmt.Sprintf("%q (%s)", v.Name, strings.TrimRight(v.Input.Description, ".\n"))
}
