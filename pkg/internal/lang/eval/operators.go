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
	r.mark(f, n.At)
	v := r.Arithmetic(left, n.Operator, right)
	if n.ConstantBase && math.Signbit(left.Float()) && !math.Signbit(v.Float()) {
		object.Fail("Jinja reads a negative constant to the power of a name as -(a ** b) (set a name to the constant first)")
	}
	return v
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
