package builtin

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var sortFilters = []definition{
	{"sort", "reverse? case_sensitive? attribute?", func(c *call) object.Value {
		keys := []func(object.Value) object.Value{c.sortKey(c.args[2], object.None, c.flag(1, false))}
		if c.args[2].Kind == object.String {
			keys = nil
			for name := range strings.SplitSeq(c.args[2].Text, ",") {
				keys = append(keys, c.sortKey(object.Text(name), object.None, c.flag(1, false)))
			}
		}
		return object.ListOf(c.sorted(c.elements(), c.switchArg(0), func(v object.Value) object.Value {
			// Jinja compares lists of keys, so equal keys need not be of a type that has an order.
			first := keys[0](v)
			if len(keys) == 1 && (first.Kind == object.String || first.IsNumber()) {
				return first
			}
			key := []object.Value{first}
			for _, get := range keys[1:] {
				key = append(key, get(v))
			}
			return object.ListOf(key...)
		})...)
	}},
	{"dictsort", "case_sensitive? by? reverse?", func(c *call) object.Value {
		part := object.Integer(slices.Index([]string{"key", "value"}, c.oneOf(1, "key", "value")))
		return object.ListOf(c.sorted(c.entries().Pairs(), c.switchArg(2), c.sortKey(part, object.None, c.flag(0, false)))...)
	}},
	{"min", "case_sensitive? attribute?", extreme(-1)},
	{"max", "case_sensitive? attribute?", extreme(1)},
	{"groupby", "attribute default? case_sensitive?", groupBy},
}

func (c *call) sortKey(attribute, fallback object.Value, keepCase bool) func(object.Value) object.Value {
	get := c.getter(attribute, fallback)
	return func(v object.Value) object.Value {
		if v = get(v); v.Kind == object.String && !keepCase {
			c.Scan(len(v.Text))
			v.Text = lower(v.Text)
		}
		return v
	}
}

func itself(v object.Value) object.Value { return v }

// sorted keeps equal items in their order, also when it reverses.
func (c *call) sorted(items []object.Value, reverse bool, key func(object.Value) object.Value) []object.Value {
	keys, order := c.mapped(items, key), make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	c.Spend(2 * len(items))
	slices.SortFunc(order, func(i, j int) int {
		c.Spend(1)
		switch sign := c.Order(keys[i], keys[j]); {
		case sign == 0:
			return i - j
		case reverse:
			return -sign
		default:
			return sign
		}
	})
	sorted := make([]object.Value, len(items))
	for i, from := range order {
		sorted[i] = items[from]
	}
	return sorted
}

func (c *call) sortedKeys(m *object.Entries) []object.Value { return c.sorted(m.Keys(), false, itself) }

func extreme(sign int) func(*call) object.Value {
	return func(c *call) object.Value {
		items := c.elements()
		if len(items) == 0 {
			return c.nothing()
		}
		keys, best := c.mapped(items, c.sortKey(c.args[1], object.None, c.flag(0, false))), 0
		c.Spend(len(keys))
		for i := 1; i < len(keys); i++ {
			if c.Order(keys[i], keys[best]) == sign {
				best = i
			}
		}
		return items[best]
	}
}

func groupBy(c *call) object.Value {
	key, label := c.sortKey(c.args[0], c.args[1], c.flag(2, false)), c.getter(c.args[0], c.args[1])
	groups := &object.Items{}
	for rest := c.sorted(c.elements(), false, key); len(rest) > 0; {
		first, size := key(rest[0]), 1
		for size < len(rest) && c.Equal(first, key(rest[size])) {
			size++
		}
		groups.Append(object.Flavored(object.Group, []object.Value{label(rest[0]), object.ListOf(rest[:size:size]...)}))
		rest = rest[size:]
	}
	return groups.Value()
}
