package expr

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

func (n *node) eval(s *Scope) (value.Value, error) {
	switch n.operator {
	case "":
		if n.literal != nil {
			return *n.literal, nil
		}
		return s.lookup(n.path, n.offset)
	case "!":
		v, err := n.boolean(n.operands[0], s)
		if v.Kind == value.Bool {
			v.Text = strconv.FormatBool(!v.IsTrue())
		}
		return v, err
	case "&&", "||":
		return n.logic(s)
	}
	return n.compare(s)
}

func (n *node) boolean(operand *node, s *Scope) (value.Value, error) {
	v, err := operand.eval(s)
	if err == nil && v.Kind != value.Bool && v.Kind != value.Unknown {
		err = errorAt(operand.offset, "%s needs true or false, not %s%s", n.operator, v.Kind, booleanHint(v))
	}
	return v, err
}

// logic is three-valued: one deciding operand settles it, whatever the others are.
func (n *node) logic(s *Scope) (value.Value, error) {
	deciding := n.operator == "||"
	result := value.Boolean(!deciding)
	for i, operand := range n.operands {
		v, err := n.boolean(operand, s)
		if err != nil {
			return value.Value{}, err
		}
		result.Sensitive = result.Sensitive || v.Sensitive
		if v.Kind == value.Unknown {
			result.Kind, result.Text = value.Unknown, ""
		} else if v.IsTrue() == deciding {
			result.Kind, result.Text = value.Bool, strconv.FormatBool(deciding)
			return result, s.checkSpelling(n.operands[i+1:])
		}
	}
	return result, nil
}

func (n *node) compare(s *Scope) (value.Value, error) {
	a, err := n.operands[0].eval(s)
	if err != nil {
		return value.Value{}, err
	}
	b, err := n.operands[1].eval(s)
	if err != nil {
		return value.Value{}, err
	}
	var holds bool
	sensitive := a.HasSensitive() || b.HasSensitive()
	switch {
	case a.HasUnknown() || b.HasUnknown():
		return value.Value{Kind: value.Unknown, Sensitive: sensitive}, nil
	case a.Kind != b.Kind:
		return value.Value{}, errorAt(n.offset, "cannot compare %s with %s (%s)", a.Kind, b.Kind, mismatchHint(a, b))
	case n.operator == "==" || n.operator == "!=":
		holds = equal(a, b) == (n.operator == "==")
	case a.Kind != value.Number && a.Kind != value.String:
		return value.Value{}, errorAt(n.offset, "%s needs numbers or text, not %s", n.operator, a.Kind)
	default:
		sign := "<=>"[order(a, b)+1]
		holds = strings.IndexByte(n.operator, sign) >= 0
	}
	result := value.Boolean(holds)
	result.Sensitive = sensitive
	return result, nil
}

func mismatchHint(a, b value.Value) string {
	if a.Kind == value.Null || b.Kind == value.Null {
		return "a command that did not run has no code or output: test its executed first"
	}
	return "nothing is converted: add or remove quotes so that both sides have one type"
}

func equal(a, b value.Value) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == value.Bool:
		return a.IsTrue() == b.IsTrue()
	case a.Kind == value.List:
		return slices.EqualFunc(a.Items, b.Items, equal)
	case a.Kind == value.Map:
		return slices.EqualFunc(byName(a), byName(b), func(a, b value.Field) bool { return a.Name == b.Name && equal(a.Value, b.Value) })
	}
	return order(a, b) == 0
}

func byName(v value.Value) []value.Field {
	return slices.SortedFunc(slices.Values(v.Fields), func(a, b value.Field) int { return cmp.Compare(a.Name, b.Name) })
}

func order(a, b value.Value) int {
	if a.Kind != value.Number {
		return cmp.Compare(a.Text, b.Text)
	}
	// Floats cannot tell large neighbouring integers apart.
	i, errA := strconv.ParseInt(a.Text, 10, 64)
	j, errB := strconv.ParseInt(b.Text, 10, 64)
	if errA == nil && errB == nil {
		return cmp.Compare(i, j)
	}
	x, _ := strconv.ParseFloat(a.Text, 64)
	y, _ := strconv.ParseFloat(b.Text, 64)
	return cmp.Compare(x, y)
}
