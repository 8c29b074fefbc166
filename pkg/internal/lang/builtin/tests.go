package builtin

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

func ofKind(kinds ...object.Kind) func(*call) object.Value {
	return deciding(func(c *call) bool { return slices.Contains(kinds, c.in.Kind) })
}

var typeTests = []definition{
	{"defined", "", deciding(func(c *call) bool { return c.in.IsDefined() })},
	{"undefined", "", deciding(func(c *call) bool { return !c.in.IsDefined() })},
	{"none", "", ofKind(object.Null)},
	{"boolean", "", ofKind(object.Bool)},
	{"integer", "", deciding(func(c *call) bool { return c.in.Kind == object.Int || c.in.IsLong() })},
	{"float", "", deciding(func(c *call) bool { return c.in.Kind == object.Float && !c.in.IsLong() })},
	{"number", "", deciding(func(c *call) bool { return c.in.IsNumber() && (c.in.Kind != object.Bool || c.Dialect != object.Strict) })},
	{"string", "", ofKind(object.String)},
	{"mapping", "", ofKind(object.Map)},
	{"true", "", deciding(func(c *call) bool { return c.in.Kind == object.Bool && c.Truth(c.in) })},
	{"false", "", deciding(func(c *call) bool { return c.in.Kind == object.Bool && !c.Truth(c.in) })},
	{"sequence", "", deciding(func(c *call) bool {
		return c.in.Kind == object.String || c.in.Kind == object.Map || c.in.Mark == object.Blank || c.in.Kind == object.List && c.in.Items().IsSequence()
	})},
	{"iterable", "", deciding(func(c *call) bool {
		if c.in.Kind == object.Other {
			c.fail("needs data, not %s", c.in.Describe())
		}
		return c.in.Mark == object.Blank || c.in.Defined().Kind >= object.String
	})},
	{"callable", "", deciding(func(c *call) bool { return c.in.Defined().Kind == object.Other && c.in.Special().Call != nil })},
	{"escaped", "", deciding(func(c *call) bool { return c.in.Defined().Mark == object.Safe })},
	{"filter", "", deciding(func(c *call) bool { return c.exists(Filters) })},
	{"test", "", deciding(func(c *call) bool { return c.exists(Tests) })},
	{"sameas", "other", deciding(sameAs)},
}

// exists has no false answer for Ansible, which has more filters and tests, and fails on one that it lacks.
func (c *call) exists(family Family) bool {
	if !family.Has(c.text()) && (c.Dialect == object.Ansible || family.Lacks(c.text())) {
		c.fail("is asked about a name that Sinter lacks")
	}
	return family.Has(c.text())
}

// sameAs is Python's is. For equal values it answers only where that does not depend on how Python got them.
func sameAs(c *call) bool {
	a, b := c.in, c.args[0]
	isKnown := func(v object.Value) bool { return v.Origin() != nil || v.IsLiteral() }
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Same(b) || a.Kind == object.Null || a.Kind == object.Other:
		return a.Kind == object.Null || a.Same(b)
	case !c.Equal(a, b):
		return false
	case a.Kind == object.Bool || a.Kind == object.Int && a.Int() >= -5 && a.Int() <= 256:
		return true
	case a.Kind == object.String && len(a.Text) <= 1 && a.Mark != object.Safe && b.Mark != object.Safe && c.Dialect == object.Jinja:
		return true // Python has one of each such text
	case (a.Kind == object.Map || a.Kind == object.List && !a.Items().IsTuple()) && c.Dialect == object.Jinja:
		return false
	case isKnown(a) && isKnown(b) && !(a.IsLiteral() && b.IsLiteral()) && c.Dialect == object.Jinja:
		return a.Origin() == b.Origin()
	}
	c.fail("cannot tell whether Python keeps two equal values in one place (use ==)")
	return false
}

func comparing(operator string) func(*call) object.Value {
	return deciding(func(c *call) bool { return c.Compare(c.in, operator, c.args[0]) })
}

func (c *call) leaves(divisor object.Value, rest int) bool {
	c.number(c.in)
	return c.Equal(c.Arithmetic(c.in, "%", divisor), object.Integer(rest))
}

var valueTests = []definition{
	{"eq equalto ==", "b /", comparing("==")},
	{"ne !=", "b /", comparing("!=")},
	{"lt lessthan <", "b /", comparing("<")},
	{"le <=", "b /", comparing("<=")},
	{"gt greaterthan >", "b /", comparing(">")},
	{"ge >=", "b /", comparing(">=")},
	{"in", "seq", comparing("in")},
	{"contains", "value", deciding(func(c *call) bool { return c.Contains(c.in, c.args[0]) })},
	{"odd", "", deciding(func(c *call) bool { return c.leaves(object.Integer(2), 1) })},
	{"even", "", deciding(func(c *call) bool { return c.leaves(object.Integer(2), 0) })},
	{"divisibleby", "num", deciding(func(c *call) bool { return c.leaves(c.args[0], 0) })},
	{"lower", "", deciding(func(c *call) bool { return allOfCase(c.printed(), isLower) })},
	{"upper", "", deciding(func(c *call) bool { return allOfCase(c.printed(), isUpper) })},
	{"subset issubset", "b", deciding(func(c *call) bool { return c.isSubset(c.in, c.args[0]) })},
	{"superset issuperset", "b", deciding(func(c *call) bool { return c.isSubset(c.args[0], c.in) })},
	{"any", "", deciding(func(c *call) bool { return slices.ContainsFunc(c.elements(), c.Truth) })},
	{"all", "", deciding(func(c *call) bool {
		return !slices.ContainsFunc(c.elements(), func(v object.Value) bool { return !c.Truth(v) })
	})},
	{"truthy", "convert_bool?", deciding(truthy)},
	{"falsy", "convert_bool?", deciding(func(c *call) bool { return !truthy(c) })},
}

func truthy(c *call) bool {
	if c.flag(0, false) && c.in.Kind == object.String {
		word := strings.ToLower(strings.TrimFunc(c.in.Text, object.IsSpace))
		return c.in.Text != "" && !slices.Contains([]string{"n", "no", "off", "0", "false", "f"}, word)
	}
	return c.Truth(c.in)
}
