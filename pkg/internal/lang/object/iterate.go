package object

import (
	"unicode/utf8"
)

// Yield returns l as the result of a filter that is a generator in Jinja. Ansible makes lists of those.
func (e *Env) Yield(l *Items) Value {
	if e.Dialect == Jinja {
		l.Flavor = Generator
	}
	return l.Value()
}

// Iterate returns what a loop over v goes through.
func (e *Env) Iterate(v Value) *Items {
	switch {
	case v.Kind == List:
		list := v.Items()
		if list.drained {
			Fail("Jinja goes through the result of a filter such as map or select only once (add | list where it is set)")
		}
		list.drained = list.Flavor == Generator && list.Len() > 0
		return list
	case v.Kind == Map:
		return v.Entries().Live(Keys).Items()
	case v.Kind == String:
		count := utf8.RuneCountInString(v.Text)
		CheckItems(count)
		e.Spend(count)
		letters := make([]Value, 0, count)
		for rest := v.Text; rest != ""; {
			_, size := utf8.DecodeRuneInString(rest)
			letters, rest = append(letters, Text(rest[:size])), rest[size:]
		}
		return &Items{values: letters}
	case v.Mark != Blank:
		Fail("this needs a list, a map or text, not %s", v.Describe())
	}
	return &Items{}
}

// Elements is [Env.Iterate] all at once. The slice must not be changed.
func (e *Env) Elements(v Value) []Value {
	list := e.Iterate(v)
	e.Spend(list.Len() / itemsPerStep)
	return list.all()
}

// Len is Python's len.
func (e *Env) Len(v Value) int {
	switch {
	case v.Kind == List:
		return v.Items().Len()
	case v.Kind == Map:
		return v.Entries().Len()
	case v.Kind == String:
		return utf8.RuneCountInString(v.Text)
	case v.Mark != Blank:
		Fail("length needs a list, a map or text, not %s", v.Describe())
	}
	return 0
}
