package builtin

import (
	"sync"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var functions = sync.OnceValue(func() table {
	return tableOf([]definition{
		{"range", "start stop? step? /", rangeOf},
		{"dict", "other? / **", func(c *call) object.Value { return c.update(&object.Entries{}).Value() }},
		{"namespace", "other? / **", namespace},
		{"cycler", "*", cycler},
		{"joiner", "sep?", joiner},
	})
})

// IsFunction reports whether every expression can call something by this name.
func IsFunction(name string) bool { return functions()[name] != nil }

// Function returns the function of that name, which [IsFunction].
func Function(e *object.Env, name string) object.Value {
	return object.Function(func(args object.Arguments) object.Value { return functions()[name].call(e, object.None, args) })
}

func rangeOf(c *call) object.Value {
	bounds := [3]int64{0, 0, 1}
	for i, arg := range c.args {
		if arg.IsWhole() {
			bounds[i] = arg.Int()
		} else if arg.Kind != object.Missing {
			c.fail("needs whole numbers, not %s", arg.Describe())
		}
	}
	if c.args[1].Kind == object.Missing {
		bounds[0], bounds[1] = 0, bounds[0]
	}
	if bounds[2] == 0 {
		c.fail("needs a step other than 0")
	}
	return object.RangeOf(bounds[0], bounds[1], bounds[2])
}

func namespace(c *call) object.Value {
	m := c.update(&object.Entries{})
	return (&object.Special{
		Name:      "a namespace",
		Attribute: func(name string) object.Value { return m.Get(object.Text(name)) },
		Assign:    func(name string, v object.Value) { m.Put(object.Text(name), v) },
	}).Value()
}

// Method returns a function of a [object.Special] that takes no arguments.
func Method(run func() object.Value) object.Value {
	return object.Function(func(args object.Arguments) object.Value {
		if len(args.Positional)+len(args.Named) > 0 {
			object.Fail("this takes no arguments")
		}
		return run()
	})
}

func cycler(c *call) object.Value {
	items, i := c.more.Positional, 0
	if len(items) == 0 {
		c.fail("needs at least one item")
	}
	return (&object.Special{Name: "a cycler", Attribute: func(name string) object.Value {
		switch name {
		case "current":
			return items[i]
		case "items":
			return object.TupleOf(items...)
		case "pos":
			return object.Integer(i)
		case "next":
			return Method(func() object.Value {
				current := items[i]
				i = (i + 1) % len(items)
				return current
			})
		case "reset":
			return Method(func() object.Value {
				i = 0
				return object.None
			})
		}
		return object.Value{}
	}}).Value()
}

func joiner(c *call) object.Value {
	next, separator := object.Text(""), c.valueArg(0, object.Text(", "))
	return Method(func() (current object.Value) {
		current, next = next, separator
		return current
	})
}
