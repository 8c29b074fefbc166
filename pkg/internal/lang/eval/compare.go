package eval

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
)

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
