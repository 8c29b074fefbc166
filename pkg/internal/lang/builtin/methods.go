package builtin

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var listMethods = []definition{
	{"count", "value /", func(c *call) object.Value {
		count := 0
		for _, item := range c.elements() {
			if c.Equal(item, c.args[0]) {
				count++
			}
		}
		return object.Integer(count)
	}},
	{"index", "value /", func(c *call) object.Value { return object.Integer(c.position()) }},
	{"copy", "", func(c *call) object.Value { return c.copied() }},
	{"append", "object /", func(c *call) object.Value {
		c.in.Items().Append(c.args[0])
		return object.None
	}},
	{"extend", "iterable /", func(c *call) object.Value {
		c.in.Items().Append(c.Elements(c.args[0])...)
		return object.None
	}},
	{"insert", "index object /", editing(func(c *call, items []object.Value) []object.Value {
		i := c.intArg(0, 0)
		if i < 0 {
			i = max(i+len(items), 0)
		}
		return slices.Insert(items, min(i, len(items)), c.args[1])
	})},
	{"remove", "value /", editing(func(c *call, items []object.Value) []object.Value {
		i := c.position()
		return slices.Delete(items, i, i+1)
	})},
	{"clear", "", editing(func(*call, []object.Value) []object.Value { return nil })},
	{"reverse", "", editing(func(_ *call, items []object.Value) []object.Value {
		slices.Reverse(items)
		return items
	})},
	{"sort", ": reverse?", editing(func(c *call, items []object.Value) []object.Value { return c.sorted(items, c.switchArg(0), itself) })},
	{"pop", "index? /", func(c *call) object.Value {
		items, i := c.elements(), c.intArg(0, -1)
		if i < 0 {
			i += len(items)
		}
		if i < 0 || i >= len(items) {
			c.fail("finds no such item")
		}
		c.in.Items().Replace(slices.Concat(items[:i], items[i+1:]))
		return items[i]
	}},
}

func (c *call) position() int {
	i := slices.IndexFunc(c.elements(), func(item object.Value) bool { return c.Equal(item, c.args[0]) })
	if i < 0 {
		c.fail("finds no such item")
	}
	return i
}

// editing makes a method that changes a list in place from one that changes a copy.
func editing(edit func(*call, []object.Value) []object.Value) func(*call) object.Value {
	return func(c *call) object.Value {
		c.in.Items().Replace(edit(c, slices.Clone(c.elements())))
		return object.None
	}
}

var mapMethods = []definition{
	{"keys", "", func(c *call) object.Value { return c.entries().Live(object.Keys) }},
	{"values", "", func(c *call) object.Value { return c.entries().Live(object.Values) }},
	{"items", "", func(c *call) object.Value { return c.entries().Live(object.Pairs) }},
	{"copy", "", func(c *call) object.Value { return c.Merge(&object.Entries{}, c.entries()).Value() }},
	{"get", "key default? /", func(c *call) object.Value {
		key := c.args[0]
		if key.Kind == object.Int && c.Dialect == object.Jinja && c.entries().IsOfRecipe() {
			key = object.Text(c.Str(key)) // YAML's 80: is text here
		}
		if found := c.entries().Get(key); found.Kind != object.Missing {
			return found
		}
		return c.valueArg(1, c.Unset())
	}},
	{"update", "other? / **", func(c *call) object.Value {
		c.update(c.entries())
		return object.None
	}},
	{"__setitem__", "key value /", func(c *call) object.Value {
		c.entries().Put(c.args[0], c.args[1])
		return object.None
	}},
	{"setdefault", "key default? /", func(c *call) object.Value {
		if !c.entries().Has(c.args[0]) {
			c.entries().Put(c.args[0], c.valueArg(1, object.None))
		}
		return c.entries().Get(c.args[0])
	}},
	{"pop", "key default? /", func(c *call) object.Value {
		found := c.entries().Get(c.args[0])
		if found.Kind == object.Missing {
			if found = c.args[1]; found.Kind == object.Missing {
				c.fail("finds no such key")
			}
		}
		c.Delete(c.entries(), c.args[0])
		return found
	}},
	{"clear", "", func(c *call) object.Value {
		c.entries().Clear()
		return object.None
	}},
}

// update puts into m what Python's dict takes: a map or a list of pairs, and named arguments.
func (c *call) update(m *object.Entries) *object.Entries {
	switch other := c.args[0]; other.Kind {
	case object.Missing:
	case object.Map:
		c.Merge(m, other.Entries())
	default:
		for _, item := range c.Elements(other.Defined()) {
			c.Spend(2)
			m.Put(c.pair(item))
		}
	}
	for _, named := range c.more.Named {
		m.Put(object.Text(named.Name), named.Value)
	}
	return m
}
