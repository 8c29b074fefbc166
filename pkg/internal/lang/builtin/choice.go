package builtin

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var choiceFilters = []definition{
	{"default d", "default_value? boolean?", func(c *call) object.Value {
		if !c.in.IsDefined() || c.flag(1, false) && !c.Truth(c.in) {
			return c.valueArg(0, object.Text(""))
		}
		return c.in
	}},
	{"bool", "", func(c *call) object.Value {
		switch c.in.Defined().Kind {
		case object.Null, object.Bool:
			return c.in
		case object.String:
			return object.Boolean(slices.Contains([]string{"yes", "on", "1", "true"}, strings.ToLower(c.in.Text)))
		}
		return object.Boolean(c.in.IsNumber() && c.in.Float() == 1)
	}},
	{"ternary", "true_val false_val none_val?", func(c *call) object.Value {
		switch {
		case c.in.Kind == object.Null && c.given(2):
			return c.args[2]
		case c.Truth(c.in):
			return c.args[0]
		}
		return c.args[1]
	}},
	{"mandatory", "msg?", func(c *call) object.Value {
		if c.in.Kind == object.Undefined && c.given(0) {
			object.Fail("a mandatory value is undefined: %s", c.Show(c.Str(c.args[0])))
		}
		return c.in.Defined()
	}},
	{"type_debug", "", yielding(typeName)},
}

func typeName(c *call) string {
	switch v := c.in.Defined(); {
	case v.Mark == object.Safe:
		return "Markup"
	case v.Kind == object.String && v.Origin() != nil && c.Dialect == object.Ansible:
		return "AnsibleUnicode"
	case v.IsLong():
		return "int"
	case v.Kind == object.List:
		return strings.Fields("list tuple _GroupTuple range dict_keys dict_values dict_items generator")[v.Items().Flavor]
	case v.Kind == object.Other:
		c.fail("needs data, not %s", v.Describe())
	}
	return map[object.Kind]string{
		object.Null: "NoneType", object.Bool: "bool", object.Int: "int", object.Float: "float", object.String: "str", object.Map: "dict",
	}[c.in.Kind]
}
