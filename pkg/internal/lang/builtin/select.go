package builtin

import (
	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var selectFilters = []definition{
	{"map", "* **", mapFilter},
	{"select", "* **", selecting(true, false)},
	{"reject", "* **", selecting(false, false)},
	{"selectattr", "* **", selecting(true, true)},
	{"rejectattr", "* **", selecting(false, true)},
	{"attr", "name", func(c *call) object.Value {
		if c.textArg(0, ""); c.in.Kind == object.Undefined && c.in.Mark != object.Blank {
			return c.in
		}
		if found := Attribute(c.Env, c.in.Defined(), c.textArg(0, "")); found.Kind != object.Missing {
			return found
		}
		return object.Absent(func() string { return "attr finds no such attribute (it does not look at keys: write [name])" })
	}},
	{"extract", "container morekeys?", func(c *call) object.Value {
		v := c.dig(c.args[0], c.in)
		if more := c.args[1]; more.Kind == object.List {
			for _, key := range c.Elements(more) {
				v = c.dig(v, key)
			}
		} else if c.given(1) {
			v = c.dig(v, more)
		}
		return v
	}},
}

func (c *call) mapped(items []object.Value, change func(object.Value) object.Value) []object.Value {
	list := object.ListOf(make([]object.Value, 0, len(items))...).Items()
	c.Spend(2 * len(items))
	for _, item := range items {
		list.Append(change(item))
	}
	return c.Elements(list.Value())
}

// candidates returns the items that map or select goes through. Jinja takes all that is false for an empty list.
func (c *call) candidates() []object.Value {
	if c.in.Kind != object.List && c.Dialect != object.Strict && !c.Truth(c.in) {
		return nil
	}
	return c.elements()
}

// named returns what applies the filter or test that the first of args names, with the rest as its arguments.
func (c *call) named(family Family, args []object.Value) func(object.Value) object.Value {
	if len(args) == 0 || args[0].Defined().Kind != object.String {
		c.fail("needs the name of a %s", family)
	}
	return func(v object.Value) object.Value {
		c.Enter()
		defer c.Leave()
		return family.Apply(c.Env, args[0].Text, v, object.Arguments{Positional: args[1:], Named: c.more.Named})
	}
}

var byAttribute = newFunction("map", definition{signature: "attribute default?", run: func(c *call) object.Value {
	return object.ListOf(c.mapped(c.candidates(), c.getter(c.args[0], c.args[1]))...)
}})

func mapFilter(c *call) object.Value {
	if len(c.more.Positional) == 0 {
		return c.Yield(byAttribute.call(c.Env, c.in, c.more).Items())
	}
	return c.Yield(object.ListOf(c.mapped(c.candidates(), c.named(Filters, c.more.Positional))...).Items())
}

func selecting(keep, byAttribute bool) func(*call) object.Value {
	return func(c *call) object.Value {
		args, attribute := c.more.Positional, object.None
		if byAttribute {
			if len(args) == 0 {
				c.fail("needs the name of an attribute")
			}
			args, attribute = args[1:], args[0]
		}
		get, test := c.getter(attribute, object.None), func(v object.Value) object.Value { return v }
		if len(args) > 0 {
			test = c.named(Tests, args)
		}
		kept := &object.Items{}
		for _, item := range c.candidates() {
			if c.Truth(test(get(item))) == keep {
				kept.Append(item)
			}
		}
		return c.Yield(kept)
	}
}
