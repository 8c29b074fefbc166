package eval

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
)

// truth is the value of a condition. The strict dialect converts nothing.
func (r *Run) truth(v object.Value, operator string) bool {
	if r.Dialect == object.Strict && v.Kind != object.Bool {
		object.Fail("%s needs true or false, not %s%s", operator, v.Describe(), BooleanHint(v.Text, r.Sensitive))
	}
	return r.Truth(v)
}

// BooleanHint says how to make a condition of a value with this text.
func BooleanHint(text string, sensitive bool) string {
	if _, ok := field.ParseBool(text); ok && !sensitive {
		return " (write the value as true or false, with no quotes)"
	}
	return " (compare it with == or !=)"
}

func (r *Run) holds(f *frame, n parse.Node, operator string) bool {
	v := r.eval(f, n)
	r.mark(f, n.Where().Start)
	return r.truth(v, operator)
}

func (r *Run) unary(f *frame, n *parse.Unary) object.Value {
	if n.Operator != "-" && n.Operator != "+" {
		return object.Boolean(!r.holds(f, n.X, n.Operator))
	}
	x := r.eval(f, n.X)
	if r.mark(f, n.Start); n.Operator == "+" {
		x = r.Negate(x)
	}
	return r.Negate(x)
}

func (r *Run) binary(f *frame, n *parse.Binary) object.Value {
	left, right := r.eval(f, n.Left), r.eval(f, n.Right)
	if r.mark(f, n.At); n.ConstantBase && left.IsNumber() && math.Signbit(left.Float()) {
		object.Fail("Jinja reads a negative constant to the power of a name as -(a ** b) (set a name to the constant first)")
	}
	return r.Arithmetic(left, n.Operator, right)
}

func (r *Run) concat(f *frame, n *parse.Concat) object.Value {
	parts := r.evalAll(f, n.Parts)
	escapes := n.Escaping && slices.ContainsFunc(parts, func(v object.Value) bool { return v.Mark == object.Safe })
	texts, size := make([]string, len(parts)), 0
	for i, part := range parts {
		if r.mark(f, n.Parts[i].Where().Start); escapes {
			part = r.Escape(part)
		}
		texts[i] = r.Str(part)
		size += len(texts[i])
		object.CheckText(size)
	}
	if r.Copy(size); escapes {
		return object.Markup(strings.Join(texts, ""))
	}
	return object.Text(strings.Join(texts, ""))
}

func (r *Run) choice(f *frame, n *parse.Choice) object.Value {
	switch r.skipped = true; {
	case r.holds(f, n.Test, "if"):
		return r.eval(f, n.Then)
	case n.Else != nil:
		return r.eval(f, n.Else)
	}
	blank := object.Absent(func() string { return "an if with no else has no value here (add an else)" })
	blank.Mark = object.Blank
	return blank
}

func (r *Run) logic(f *frame, n *parse.Logic) (v object.Value) {
	if r.Dialect == object.Strict {
		return r.threeValued(f, n)
	}
	for i, operand := range n.Operands {
		v = r.eval(f, operand)
		if r.mark(f, operand.Where().Start); i == len(n.Operands)-1 || r.Truth(v) == n.IsOr {
			break
		}
	}
	return v
}

// threeValued lets one deciding operand settle the result, even if others are unknown.
func (r *Run) threeValued(f *frame, n *parse.Logic) object.Value {
	unknown := false
	for _, operand := range n.Operands {
		var holds bool
		switch err := r.try(func() { holds = r.holds(f, operand, n.Operator) }); {
		case errors.Is(err, object.ErrUnknown):
			unknown = true
		case err != nil:
			object.Fail("%v", err)
		case holds == n.IsOr:
			r.skipped = true
			return object.Boolean(holds)
		}
	}
	if unknown {
		object.Abandon()
	}
	return object.Boolean(!n.IsOr)
}

func (r *Run) comparison(f *frame, n *parse.Compare) object.Value {
	left := r.eval(f, n.Left)
	for i, operation := range n.Rest {
		right := r.eval(f, operation.Right)
		if r.mark(f, operation.At); !r.compare(left, operation.Operator, right) {
			r.skipped = r.skipped || i < len(n.Rest)-1
			return object.Boolean(false)
		}
		left = right
	}
	return object.Boolean(true)
}

func isNumber(v object.Value) bool { return v.Kind == object.Int || v.Kind == object.Float }

// alike reports whether the strict dialect compares two values. Anything may be compared with none.
func alike(a, b object.Value) bool {
	fits := func(a, b object.Value) bool {
		return a.Kind == object.Null && a.Mark != object.Unset || isNumber(a) && (isNumber(b) || b.Mark == object.Numeral)
	}
	return a.Defined().Kind == b.Defined().Kind || fits(a, b) || fits(b, a)
}

func (r *Run) compare(a object.Value, operator string, b object.Value) bool {
	if r.Dialect != object.Strict {
		return r.Compare(a, operator, b)
	}
	switch a.Defined(); operator {
	case "in", "not in":
		if b.Kind == object.List && b.Items().Len() > 0 && !slices.ContainsFunc(r.Elements(b), func(item object.Value) bool { return alike(a, item) }) {
			failMismatch(a, b.Items().At(0))
		}
	default:
		if !alike(a, b) {
			failMismatch(a, b)
		}
		if operator != "==" && operator != "!=" && !isNumber(a) && a.Kind != object.String {
			object.Fail("%s needs numbers or text, not %s", operator, a.Describe())
		}
	}
	return r.Compare(a, operator, b)
}

func failMismatch(a, b object.Value) {
	hint := "nothing is converted: add or remove quotes, or use | int or | string, so that both sides have one type"
	for _, v := range []object.Value{a, b} {
		if v.Kind == object.Null && v.Text != "" {
			hint = "a command that did not run has no code or output: test its executed first"
		} else if v.Kind == object.Null {
			hint = "test it with is defined first, or use the default filter"
		}
	}
	object.Fail("cannot compare %s with %s (%s)", a.Describe(), b.Describe(), hint)
}
