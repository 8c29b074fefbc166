package builtin

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var listFilters = []definition{
	{"length count", "", func(c *call) object.Value { return object.Integer(c.Len(c.in)) }},
	{"list", "", func(c *call) object.Value { return c.copied() }},
	{"first", "", func(c *call) object.Value {
		if list := c.Iterate(c.in); list.Len() > 0 {
			return list.At(0)
		}
		return c.nothing()
	}},
	{"last", "", func(c *call) object.Value {
		switch list := c.Iterate(c.in); {
		case list.Len() == 0:
			return c.nothing()
		case c.in.Kind == object.String:
			return c.Index(c.in, -1)
		default:
			return list.At(list.Len() - 1)
		}
	}},
	{"reverse", "", func(c *call) object.Value {
		if c.in.Kind == object.String {
			return c.Slice(c.in, object.None, object.None, object.Integer(-1))
		}
		items := slices.Clone(c.elements())
		slices.Reverse(items)
		if c.in.Kind == object.List && c.in.Items().Flavor == object.Generator {
			return object.ListOf(items...)
		}
		return c.Yield(object.ListOf(items...).Items())
	}},
	{"join", "d? attribute?", join},
	{"sum", "attribute? start?", func(c *call) object.Value {
		total, get := c.valueArg(1, object.Integer(0)), c.getter(c.args[0], object.None)
		if total.Kind == object.String {
			c.wrong(1, "a number or a list")
		}
		for _, item := range c.elements() {
			if item = get(item).Fraction(); item.Kind == object.String {
				c.fail("needs numbers (convert them with map('int') or map('float'))")
			}
			c.Spend(1)
			total = c.Arithmetic(total, "+", item)
		}
		return total
	}},
	{"batch", "linecount fill_with?", batch},
	{"slice", "slices fill_with?", slice},
	{"flatten", "levels? skip_nulls?", func(c *call) object.Value {
		flat := &object.Items{}
		c.flatten(flat, c.elements(), c.optionalInt(0, object.MaxItems), c.flag(1, true))
		return flat.Value()
	}},
	{"zip", "*", func(c *call) object.Value { return c.zip(slices.MinFunc, object.None) }},
	{"zip_longest", "* : fillvalue?", func(c *call) object.Value { return c.zip(slices.MaxFunc, c.valueArg(0, object.None)) }},
	{"product", "* **", product},
}

func (c *call) copied() object.Value {
	items := slices.Clone(c.elements())
	c.Spend(len(items) / 2)
	return object.ListOf(items...)
}

func (c *call) nothing() object.Value {
	name := c.name
	return object.Absent(func() string {
		return name + " finds no item: the list is empty (use the default filter, or test it first)"
	})
}

func join(c *call) object.Value {
	items, separator := c.elements(), c.valueArg(0, object.Text(""))
	if c.given(1) {
		items = c.mapped(items, c.getter(c.args[1], object.None))
	}
	isSafe := func(v object.Value) bool { return v.Mark == object.Safe }
	if c.Escaping && (isSafe(separator) || slices.ContainsFunc(items, isSafe)) {
		return object.Markup(c.join(items, c.Escape(separator).Text, func(v object.Value) string { return c.Escape(v).Text }))
	}
	return object.Text(c.join(items, c.Str(separator), func(v object.Value) string {
		if v.Mark == object.Unset && c.Dialect == object.Jinja {
			v = object.None // as in a list that is printed
		}
		return c.Str(v)
	}))
}

func (c *call) positive(i int) int {
	n := c.intArg(i, 0)
	if n < 1 {
		c.fail("needs 1 or more as %s", c.parameters[i])
	}
	object.CheckItems(n)
	return n
}

func batch(c *call) object.Value {
	size, rows := c.positive(0), &object.Items{}
	for items := range slices.Chunk(c.elements(), size) {
		row := object.ListOf(slices.Clone(items)...)
		for c.given(1) && row.Items().Len() < size {
			row.Items().Append(c.args[1])
		}
		c.Spend(row.Items().Len())
		rows.Append(row)
	}
	return c.Yield(rows)
}

// slice makes columns, of which the first take one item more if the items do not divide evenly.
func slice(c *call) object.Value {
	count, items, columns := c.positive(0), c.elements(), &object.Items{}
	size, longer := len(items)/count, len(items)%count
	c.Spend(2 * count)
	for i := range count {
		start := i*size + min(i, longer)
		column := slices.Clone(items[start : start+size])
		if i < longer {
			column = append(column, items[start+size])
		} else if c.given(1) {
			column = append(column, c.args[1])
		}
		columns.Append(object.ListOf(column...))
	}
	return c.Yield(columns)
}

func (c *call) flatten(flat *object.Items, items []object.Value, levels int, skipNulls bool) {
	c.Enter()
	defer c.Leave()
	c.Spend(len(items))
	for _, item := range items {
		switch {
		case skipNulls && (item.Defined().Kind == object.Null || item.Kind == object.String && (item.Text == "None" || item.Text == "null")):
		case levels > 0 && item.Kind == object.List && (item.Items().IsSequence() || item.Items().Flavor == object.Generator):
			c.flatten(flat, c.Elements(item), levels-1, skipNulls)
		default:
			flat.Append(item)
		}
	}
}

// lists returns the items of the input and of each argument.
func (c *call) lists() [][]object.Value {
	lists := [][]object.Value{c.elements()}
	for _, other := range c.more.Positional {
		lists = append(lists, c.Elements(other))
	}
	return lists
}

// zip makes as many rows as the list that choose picks by length has items.
func (c *call) zip(choose func([][]object.Value, func(a, b []object.Value) int) []object.Value, fill object.Value) object.Value {
	lists, rows := c.lists(), &object.Items{}
	for i := range len(choose(lists, func(a, b []object.Value) int { return len(a) - len(b) })) {
		row := make([]object.Value, len(lists))
		for j, list := range lists {
			if row[j] = fill; i < len(list) {
				row[j] = list[i]
			}
		}
		c.Spend(len(row))
		rows.Append(object.TupleOf(row...))
	}
	return rows.Value()
}

func product(c *call) object.Value {
	lists, count, rows := c.lists(), 1, &object.Items{}
	for _, named := range c.more.Named {
		const most = 100
		if n := named.Value; named.Name != "repeat" || !n.IsWhole() || n.Int() < 0 || n.Int() > most {
			c.fail("takes only repeat by name, from 0 to %d", most)
		}
		lists = slices.Repeat(lists, int(named.Value.Int()))
	}
	for _, list := range lists {
		count = min(count*len(list), object.MaxItems+1)
	}
	object.CheckItems(count)
	c.Spend(count * len(lists))
	for n := range count {
		row := make([]object.Value, len(lists))
		for j, list := range slices.Backward(lists) {
			row[j], n = list[n%len(list)], n/len(list)
		}
		rows.Append(object.TupleOf(row...))
	}
	return rows.Value()
}
