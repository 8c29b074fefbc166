package object

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Flavor tells apart the Python types that are a List here. They print and compare differently.
type Flavor uint8

// A Group is a pair from groupby. Keys, Values and Pairs come from the methods of a map.
// A Generator comes from a filter such as map, in the Jinja dialect only.
const (
	Plain Flavor = iota
	Tuple
	Group
	Range
	Keys
	Values
	Pairs
	Generator
)

// Items is the contents of a list.
type Items struct {
	Flavor Flavor
	values []Value
	// A list that is not made yet has length items, and lazy computes each.
	lazy   func(i int) Value
	length int
	// check, if set, runs before each use of a lazy list, to fill it or to fail if it is out of date.
	check func()
	// origin is the recipe's own list, if this is a view of one.
	origin *value.Value
	// bounds are the start, end and step of a Range.
	bounds *[3]int64
	held   int
	fixed  bool
	// drained says that a Generator has been gone through.
	drained bool
}

// ListOf returns a list, which takes over the slice.
func ListOf(items ...Value) Value { return Flavored(Plain, items) }

// TupleOf returns a tuple, which takes over the slice.
func TupleOf(items ...Value) Value { return Flavored(Tuple, items) }

// Flavored returns a List of any flavor, which takes over the slice.
func Flavored(flavor Flavor, items []Value) Value {
	list := &Items{Flavor: flavor, values: items}
	for i := range items {
		list.held += items[i].held()
	}
	checkHeld(len(items), list.held)
	return list.Value()
}

// Texts returns a list of Strings.
func Texts(texts []string) Value {
	CheckItems(len(texts))
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = Text(text)
	}
	return ListOf(items...)
}

// LazyList returns a list that cannot be changed, whose items are computed when they are read.
func LazyList(length int, item func(i int) Value) Value {
	return (&Items{lazy: item, length: length, fixed: true}).Value()
}

// DeferredList returns a list that cannot be changed, and is not made until it is used.
func DeferredList(make func() []Value) Value {
	list := &Items{fixed: true}
	list.lazy = func(i int) Value { return list.values[i] }
	list.check = sync.OnceFunc(func() {
		list.values = make()
		list.length = len(list.values)
	})
	return list.Value()
}

// RangeOf returns Python's range. The step is not 0.
func RangeOf(start, end, step int64) Value {
	var length uint64
	if step > 0 && end > start {
		length = (uint64(end-start)-1)/uint64(step) + 1
	} else if step < 0 && end < start {
		length = (uint64(start-end)-1)/uint64(-step) + 1
	}
	CheckItems(int(min(length, MaxItems+1)))
	list := LazyList(int(length), func(i int) Value { return Integer(start + int64(i)*step) })
	list.Items().Flavor, list.Items().bounds = Range, &[3]int64{start, end, step}
	return list
}

// held estimates the memory that v keeps alive.
func (v *Value) held() int {
	size := int(unsafe.Sizeof(*v)) + len(v.Text)
	const header = 128
	switch v.Kind {
	case List:
		size += header + v.Items().held
	case Map:
		size += 2*header + v.Entries().held
	}
	return size
}

func checkHeld(items, bytes int) {
	CheckItems(items)
	if bytes > maxHeld {
		Fail("a list or a map grows past the limit of %d MiB", maxHeld>>20)
	}
}

// Value returns l as a List.
func (l *Items) Value() Value { return Value{Kind: List, ref: l} }

// Len counts the items.
func (l *Items) Len() int {
	if l.check != nil {
		l.check()
	}
	if l.lazy != nil {
		return l.length
	}
	return len(l.values)
}

// At returns one item.
func (l *Items) At(i int) Value {
	if l.lazy != nil {
		return l.lazy(i)
	}
	return l.values[i]
}

func (l *Items) all() []Value {
	if l.lazy != nil {
		values := make([]Value, l.Len())
		for i := range values {
			values[i] = l.lazy(i)
		}
		if l.check != nil {
			return values
		}
		l.values, l.lazy = values, nil
	}
	return slices.Clip(l.values)
}

// IsSequence reports whether Python can index the list.
func (l *Items) IsSequence() bool { return l.Flavor <= Range }

// IsTuple reports whether Python takes the list for a tuple.
func (l *Items) IsTuple() bool { return l.Flavor == Tuple || l.Flavor == Group }

func (l *Items) checkChangeable() {
	if l.fixed {
		Fail("cannot change a list of the recipe in place (make a copy first, with | list)")
	}
}

// Append adds items at the end.
func (l *Items) Append(items ...Value) {
	l.checkChangeable()
	for i := range items {
		l.held += items[i].held()
	}
	checkHeld(len(l.values)+len(items), l.held)
	if cap(l.values)-len(l.values) < len(items) {
		l.values = slices.Grow(l.values, max(len(items), len(l.values)))
	}
	l.values = append(l.values, items...)
}

// Replace sets all the items.
func (l *Items) Replace(items []Value) {
	l.checkChangeable()
	l.values, l.held = nil, 0
	l.Append(items...)
}
