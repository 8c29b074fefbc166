package builtin

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// These keep the order of their input, as ansible-core 2.14 does.
var setFilters = []definition{
	{"unique", "case_sensitive? attribute?", func(c *call) object.Value {
		items := c.elements()
		keys := c.mapped(items, c.sortKey(c.args[1], object.None, c.flag(0, false)))
		if slices.ContainsFunc(keys, func(key object.Value) bool { return !key.Hashable() }) {
			if c.given(1) || c.given(0) && !c.flag(0, false) {
				c.fail("compares lists and maps only as they are, with no attribute and with their case")
			}
			keys = items
		}
		return c.Yield(c.distinct(items, keys))
	}},
	{"union", "b", union},
	{"symmetric_difference", "b", func(c *call) object.Value {
		shared := c.setOf(c.within(true))
		return object.ListOf(slices.DeleteFunc(slices.Clone(c.Elements(union(c))), func(item object.Value) bool { return shared[c.Hash(item)] })...)
	}},
	{"intersect", "b", func(c *call) object.Value { return c.within(true) }},
	{"difference", "b", func(c *call) object.Value { return c.within(false) }},
}

func union(c *call) object.Value {
	c.checkOrdered()
	items := c.Elements(c.Arithmetic(c.need(object.List), "+", c.args[0]))
	return c.distinct(items, items).Value()
}

func (c *call) distinct(items, keys []object.Value) *object.Items {
	kept, seen := &object.Items{}, map[object.Hash]bool{}
	c.Spend(2 * len(items))
	for i, item := range items {
		if hash := c.Hash(keys[i]); !seen[hash] {
			seen[hash] = true
			kept.Append(item)
		}
	}
	return kept
}

func (c *call) setOf(v object.Value) map[object.Hash]bool {
	set := map[object.Hash]bool{}
	for _, item := range c.Elements(v) {
		c.Spend(2)
		set[c.Hash(item)] = true
	}
	return set
}

// checkOrdered refuses the inputs of which Ansible makes a set, whose order differs from run to run.
func (c *call) checkOrdered() {
	fixed := func(v object.Value) bool {
		return v.Kind < object.List || v.Kind == object.List && c.Dialect == object.Ansible && !slices.Contains([]object.Flavor{object.Plain, object.Keys, object.Pairs}, v.Items().Flavor)
	}
	// Ansible looks for each item within a text, so difference('web10') also drops web1. Only its roles may count on that.
	if c.args[0].Defined().Kind == object.String && c.Dialect != object.Ansible || fixed(c.in.Defined()) && fixed(c.args[0]) {
		c.fail("needs two lists (add | list)")
	}
}

func (c *call) within(wanted bool) object.Value {
	c.checkOrdered()
	other := c.setOf(c.args[0])
	items := slices.DeleteFunc(slices.Clone(c.elements()), func(item object.Value) bool {
		if c.args[0].Kind == object.String {
			return c.Contains(c.args[0], item) != wanted
		}
		object.CheckKey(c.args[0], item)
		return other[c.Hash(item)] != wanted
	})
	return c.distinct(items, items).Value()
}

func (c *call) isSubset(part, whole object.Value) bool {
	part, whole = object.ListOf(c.Elements(part)...), object.ListOf(c.Elements(whole)...)
	if !object.TupleOf(slices.Concat(c.Elements(part), c.Elements(whole))...).Hashable() {
		c.fail("needs lists that hold no lists or maps")
	}
	set := c.setOf(whole)
	for hash := range c.setOf(part) {
		if !set[hash] {
			return false
		}
	}
	return true
}
