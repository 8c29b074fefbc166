package builtin

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var mapFilters = []definition{
	{"items", "", func(c *call) object.Value {
		if c.in.Kind == object.Undefined {
			return c.Yield(&object.Items{})
		}
		return c.Yield(object.ListOf(c.entries().Pairs()...).Items())
	}},
	{"dict2items", "key_name? value_name?", func(c *call) object.Value {
		items, values := &object.Items{}, c.entries().Values()
		c.Spend(8 * len(values))
		for i, key := range c.entries().Keys() {
			items.Append(object.MapOf(object.Named{Name: c.textArg(0, "key"), Value: key}, object.Named{Name: c.textArg(1, "value"), Value: values[i]}))
		}
		return items.Value()
	}},
	{"items2dict", "key_name? value_name?", func(c *call) object.Value {
		m := &object.Entries{}
		for _, item := range c.list(c.in) {
			m.Put(c.field(item, c.valueArg(0, object.Text("key"))), c.field(item, c.valueArg(1, object.Text("value"))))
		}
		return m.Value()
	}},
	{"rekey_on_member", "key duplicates?", func(c *call) object.Value {
		m, overwrites := &object.Entries{}, c.oneOf(1, "error", "overwrite") == "overwrite"
		for _, item := range c.records() {
			if item.Kind != object.Map {
				c.fail("needs maps, not %s", item.Describe())
			}
			key := c.field(item, c.args[0])
			if m.Has(key) && !overwrites {
				c.fail("finds two items with the same key (to keep the last, add duplicates='overwrite')")
			}
			m.Put(key, item)
		}
		return m.Value()
	}},
	{"combine", "* **", func(c *call) object.Value {
		terms := object.ListOf(append([]object.Value{c.in}, c.more.Positional...)...)
		return combining.call(c.Env, terms, object.Arguments{Named: c.more.Named})
	}},
	{"subelements", "subelements skip_missing?", subelements},
}

func (c *call) field(item, key object.Value) object.Value {
	c.Spend(1)
	found := Item(c.Env, item.Defined(), key)
	if found.Kind == object.Missing || found.Kind == object.Other {
		c.fail("finds an item with no key %s", c.Show(c.Str(key)))
	}
	return found
}

func (c *call) pair(v object.Value) (key, entry object.Value) {
	parts := c.Elements(v)
	if len(parts) != 2 {
		c.fail("needs a map, or a list of pairs")
	}
	return parts[0], parts[1]
}

var combining = newFunction("combine", definition{signature: "recursive? list_merge?", run: func(c *call) object.Value {
	terms := &object.Items{}
	c.flatten(terms, c.elements(), 1, true)
	if terms.Len() == 0 {
		return object.MapOf()
	}
	var result object.Value
	for _, term := range slices.Backward(c.Elements(terms.Value())) {
		switch {
		case term.Kind != object.Map:
			c.fail("needs maps, not %s", term.Describe())
		case result.Kind == object.Missing:
			result = term
		default:
			result = c.merged(term, result)
		}
	}
	return result
}})

// merged lays one map over another.
func (c *call) merged(low, high object.Value) object.Value {
	c.Enter()
	defer c.Leave()
	recursive, lists := c.flag(0, false), c.oneOf(1, "replace", "keep", "append", "prepend", "append_rp", "prepend_rp")
	if c.Equal(low, high) {
		return c.Merge(&object.Entries{}, high.Entries()).Value()
	}
	m, values := c.Merge(&object.Entries{}, low.Entries()), high.Entries().Values()
	for i, key := range high.Entries().Keys() {
		c.Spend(2)
		old, v := m.Get(key), values[i].Defined()
		switch {
		case old.Kind == object.Map && v.Kind == object.Map && recursive:
			v = c.merged(old, v)
		case old.Kind == object.List && v.Kind == object.List && old.Items().Flavor == object.Plain && v.Items().Flavor == object.Plain:
			v = c.mergedLists(old, v, lists)
		}
		m.Put(key, v)
	}
	return m.Value()
}

func (c *call) mergedLists(low, high object.Value, how string) object.Value {
	how, removesPresent := strings.CutSuffix(how, "_rp")
	if removesPresent {
		present := c.setOf(high)
		low = object.ListOf(slices.DeleteFunc(slices.Clone(c.Elements(low)), func(item object.Value) bool { return present[c.Hash(item)] })...)
	}
	switch how {
	case "keep":
		return low
	case "append":
		return c.Arithmetic(low, "+", high)
	case "prepend":
		return c.Arithmetic(high, "+", low)
	}
	return high
}

// records returns the items of a list, or the values of a map.
func (c *call) records() []object.Value {
	if c.in.Kind == object.Map {
		return c.entries().Values()
	}
	return c.list(c.in)
}

func subelements(c *call) object.Value {
	parents, path := c.records(), c.args[0]
	if path.Kind != object.List {
		path = object.Texts(strings.Split(c.textArg(0, ""), "."))
	}
	keys, pairs := c.list(path), &object.Items{}
	for _, parent := range parents {
		children := parent
		for _, key := range keys {
			if children.Kind == object.Map && c.flag(1, false) && !children.Entries().Has(key) {
				children = object.ListOf()
				break
			}
			children = c.field(children, key)
		}
		if children.Kind != object.List {
			c.fail("needs a list under its key, not %s", children.Describe())
		}
		for _, child := range c.Elements(children) {
			c.Spend(2)
			pairs.Append(object.TupleOf(parent, child))
		}
	}
	return pairs.Value()
}
