package object

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// fewEntries is the size up to which searching a map beats indexing it.
const fewEntries = 32

// View returns a recipe's map, with read to convert each entry when it is asked for.
func (e *Env) View(origin *value.Value, read func(*value.Field) Value) Value {
	if e.Touch(origin); origin.Kind != value.Map {
		return e.Read(origin)
	}
	both := &struct {
		Entries
		view
	}{view: view{env: e, origin: origin, read: read}}
	both.Entries.view = &both.view
	return both.Value()
}

// view reads a map of the recipe.
type view struct {
	env    *Env
	origin *value.Value
	// read converts one entry. Nil stands for [Env.Read].
	read  func(*value.Field) Value
	index map[string]int
	parts parts
}

func (w *view) find(name string) int {
	fields := w.origin.Fields
	if len(fields) > fewEntries {
		if w.index == nil {
			w.index = indexOf(fields)
		}
		return w.index[name] - 1
	}
	for i := range fields {
		if fields[i].Name == name {
			return i
		}
	}
	return -1
}

func (w *view) get(name string) (v Value) {
	i := w.find(name)
	if i < 0 {
		return v
	}
	return w.parts.read(i, func() Value {
		if w.read != nil {
			return w.read(&w.origin.Fields[i])
		}
		return w.env.Read(&w.origin.Fields[i].Value)
	})
}

// parts holds the lists and maps that have been read from another, so that each is one object, as in Python.
type parts struct {
	// Most records hold one at most, which then takes no table.
	firstAt int
	first   any
	others  map[int]any
}

// read returns what convert gives for part i, or gave before.
func (p *parts) read(i int, convert func() Value) Value {
	kept := p.first
	if i != p.firstAt {
		kept = p.others[i]
	}
	switch kept := kept.(type) {
	case *Items:
		return kept.Value()
	case *Entries:
		return kept.Value()
	}
	v := convert()
	switch {
	case v.Kind != List && v.Kind != Map:
	case p.first == nil:
		p.firstAt, p.first = i, v.ref
	case p.others == nil:
		p.others = map[int]any{i: v.ref}
	default:
		p.others[i] = v.ref
	}
	return v
}

func (w *view) keys() []Value {
	names := w.origin.Names()
	w.env.Spend(len(names))
	if w.env.Dialect == Jinja {
		slices.Sort(names)
	}
	keys := make([]Value, len(names))
	for i, name := range names {
		keys[i] = Text(name)
	}
	return keys
}

type indexKey struct {
	first  weak.Pointer[value.Field]
	length int
}

// indexes lets all hosts and expressions share the index of a large map, such as an inventory's
// hosts. Values share their slices and never rename a key, so the slice identifies the map.
var indexes sync.Map // indexKey → map[string]int, counting from 1

func indexOf(fields []value.Field) map[string]int {
	key := indexKey{weak.Make(&fields[0]), len(fields)}
	if index, ok := indexes.Load(key); ok {
		return index.(map[string]int)
	}
	index := make(map[string]int, len(fields))
	for i := range fields {
		index[fields[i].Name] = i + 1
	}
	indexes.Store(key, index)
	runtime.AddCleanup(&fields[0], func(key indexKey) { indexes.Delete(key) }, key)
	return index
}
