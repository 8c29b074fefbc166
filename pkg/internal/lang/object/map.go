package object

import (
	"slices"
	"strconv"
)

// Entries is the contents of a map, in order.
type Entries struct {
	keys, values []Value
	index        map[Hash]int
	held         int
	// changes counts the times that a key came or went.
	changes int
	// view is set for a map of the recipe, which is read only as far as it is used.
	view *view
	// fixed is set for one that had to be read all at once.
	fixed bool
	// Fallback, if set, answers for a text key that the map lacks. It may give Missing.
	Fallback func(key string) Value
	// Partial, if set, names a map that holds less than Ansible's does, and so cannot be used as a whole.
	Partial string
}

// MapOf returns a map of text keys.
func MapOf(entries ...Named) Value {
	m := &Entries{}
	for _, entry := range entries {
		m.Put(Text(entry.Name), entry.Value)
	}
	return m.Value()
}

// Value returns m as a Map.
func (m *Entries) Value() Value { return Value{Kind: Map, ref: m} }

func (m *Entries) checkWhole() {
	if m.Partial != "" {
		Fail("cannot use %s as a whole: it holds less here than in Ansible (name the parts that you need)", m.Partial)
	}
}

// Len counts the entries.
func (m *Entries) Len() int {
	if m.checkWhole(); m.view != nil {
		return len(m.view.origin.Fields)
	}
	return len(m.keys)
}

// Keys returns the keys. The slice must not be changed.
func (m *Entries) Keys() []Value {
	if m.checkWhole(); m.view != nil && m.keys == nil {
		m.keys = m.view.keys()
	}
	return slices.Clip(m.keys)
}

// Values returns the values, in the order of [Entries.Keys]. The slice must not be changed.
func (m *Entries) Values() []Value {
	if keys := m.Keys(); m.view != nil && m.values == nil {
		values := make([]Value, len(keys))
		for i, key := range keys {
			values[i] = m.view.get(key.Text)
		}
		m.values = values
	}
	return slices.Clip(m.values)
}

// Pairs returns a tuple for each entry.
func (m *Entries) Pairs() []Value {
	values := m.Values()
	pairs := make([]Value, len(values))
	for i, key := range m.Keys() {
		pairs[i] = TupleOf(key, values[i])
	}
	return pairs
}

// Names lists the keys that a hint may offer.
func (m *Entries) Names() (names []string) {
	if m.view != nil {
		return m.view.origin.Names()
	}
	for _, key := range m.keys {
		if key.Kind == String {
			names = append(names, key.Text)
		}
	}
	return names
}

// Get returns the value of a key, or Missing.
func (m *Entries) Get(key Value) (v Value) {
	switch {
	case m.view == nil:
		if i, ok := m.index[keyHash(key)]; ok {
			v = m.values[i]
		}
	case key.Kind == String:
		v = m.view.get(key.Text)
	case keyHash(key).kind == Int && m.view.env.Dialect != Ansible && m.view.find(strconv.FormatInt(int64(key.Float()), 10)) >= 0:
		Fail("the keys of a recipe's map are text, so a number finds none (convert it with | string)")
	}
	if v.Kind == Missing && key.Kind == String && m.Fallback != nil {
		return m.Fallback(key.Text)
	}
	return v
}

// IsOfRecipe reports whether the map comes from the recipe, and not from an expression.
func (m *Entries) IsOfRecipe() bool { return m.view != nil || m.fixed }

func (m *Entries) checkChangeable() {
	if m.IsOfRecipe() || m.Partial != "" {
		Fail("cannot change a map of the recipe in place (use combine, or make a copy first with .copy())")
	}
}

// Put sets a key, which keeps its place if it has one.
func (m *Entries) Put(key, v Value) {
	m.checkChangeable()
	hash := keyHash(key)
	if i, ok := m.index[hash]; ok {
		m.held -= m.values[i].held()
		m.values[i] = v
	} else {
		if m.index == nil {
			m.index = map[Hash]int{}
		}
		m.index[hash], m.changes = len(m.keys), m.changes+1
		m.keys, m.values, m.held = append(m.keys, key), append(m.values, v), m.held+2*key.held()
	}
	m.held += v.held()
	checkHeld(len(m.keys), m.held)
}

// Clear removes all keys.
func (m *Entries) Clear() {
	m.checkChangeable()
	*m = Entries{changes: m.changes + 1}
}

// Delete removes a key.
func (e *Env) Delete(m *Entries, key Value) {
	keys, values, gone := m.keys, m.values, keyHash(key)
	e.Spend(2 * len(keys))
	m.Clear()
	for i, key := range keys {
		if keyHash(key) != gone {
			m.Put(key, values[i])
		}
	}
}

// Live returns the Keys, Values or Pairs of the map. Python's follow later changes to it, so these refuse to outlive one.
func (m *Entries) Live(flavor Flavor) Value {
	keys, changes := m.Keys(), m.changes
	list := LazyList(len(keys), func(i int) Value {
		switch flavor {
		case Keys:
			return keys[i]
		case Values:
			return m.Values()[i]
		}
		return TupleOf(keys[i], m.Values()[i])
	})
	list.Items().Flavor, list.Items().held = flavor, m.held
	list.Items().check = func() {
		if m.changes != changes {
			Fail("the map has gained or lost a key since its keys, values or items were taken (add | list there)")
		}
	}
	return list
}

// Merge puts all of from into m, and returns m.
func (e *Env) Merge(m, from *Entries) *Entries {
	values := from.Values()
	e.Spend(2 * len(values))
	for i, key := range from.Keys() {
		m.Put(key, values[i])
	}
	return m
}

// Has reports whether there is such a key. It reads no value that it can leave alone.
func (m *Entries) Has(key Value) bool {
	return m.view != nil && key.Kind == String && m.view.find(key.Text) >= 0 || m.Get(key).Kind != Missing
}
