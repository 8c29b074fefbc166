package object

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Touch notes that the evaluation depends on v. Every value of the recipe enters through
// here, which is why no operator or filter has to think of sensitive or unknown values.
func (e *Env) Touch(v *value.Value) {
	e.Sensitive = e.Sensitive || v.Sensitive
	if v.Kind == value.Unknown {
		Abandon()
	}
}

// Abandon ends the evaluation with [ErrUnknown].
func Abandon() { panic(unwinding{ErrUnknown}) }

// Read returns a value of the recipe. A list or a map is not copied, and its parts are read only when they are used.
func (e *Env) Read(v *value.Value) Value {
	e.Touch(v)
	read := e.convert(v)
	if read.Kind == String || read.Kind == Int || read.Kind == Float {
		read.ref = v
	}
	return read
}

func (e *Env) convert(v *value.Value) Value {
	switch v.Kind {
	case value.Bool:
		b := Boolean(v.IsTrue())
		if e.Dialect == Strict {
			b.Text = v.Text
		}
		return b
	case value.Number:
		return e.number(v.Text)
	case value.String:
		if e.Dialect == Ansible && v.Unquoted {
			return ResolveYAML(v.Text)
		}
		return Text(v.Text)
	case value.List:
		var items parts
		list := LazyList(len(v.Items), func(i int) Value {
			return items.read(i, func() Value { return e.Read(&v.Items[i]) })
		})
		list.Items().origin = v
		return list
	case value.Map:
		if e.Dialect == Ansible && slices.ContainsFunc(v.Fields, func(f value.Field) bool { return f.Unquoted && !IsYAMLText(f.Name) }) {
			return e.withYAMLKeys(v)
		}
		return e.View(v, nil)
	}
	return e.Unset()
}

// withYAMLKeys reads a map in which a key such as 80 is a number, as it is for Ansible.
func (e *Env) withYAMLKeys(v *value.Value) Value {
	m := &Entries{}
	e.Spend(2 * len(v.Fields))
	for i, f := range v.Fields {
		key := Text(f.Name)
		if f.Unquoted {
			key = ResolveYAML(f.Name)
		}
		m.Put(key, e.Read(&v.Fields[i].Value))
	}
	m.fixed = true
	return m.Value()
}

// Unset returns the null of a recipe's data. It counts as undefined, except in Ansible's dialect.
func (e *Env) Unset() Value {
	if e.Dialect == Ansible {
		return None
	}
	return Value{Kind: Null, Mark: Unset}
}

func (e *Env) number(text string) Value {
	n := Typed(text)
	if e.Dialect == Strict {
		return n
	}
	if n.Text = ""; n.Kind == Int && text[0] > '0' || n.Mark != Numeral && n.numberText() == text {
		return n
	}
	if e.Dialect == Ansible {
		return ResolveYAML(text)
	}
	return Value{Kind: String, Mark: Numeral, Text: text}
}

// Typed returns a decimal number that prints as it is written here.
func Typed(text string) (v Value) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		v = Integer(n)
	} else {
		f, _ := strconv.ParseFloat(text, 64) // the caller has a valid number
		if v = Real(f); !strings.ContainsAny(text, ".eE") {
			v.Mark = Numeral
		}
	}
	v.Text = text
	return v
}

// Export returns v as a value of the recipe. What the expression made itself is placed at at.
func (e *Env) Export(v Value, at diag.Position) value.Value {
	e.Enter()
	defer e.Leave()
	out := value.Value{At: at}
	switch v.Kind {
	case Null:
	case Bool:
		out.Kind, out.Text = value.Bool, e.Str(v)
	case Int, Float:
		if f := v.Float(); math.IsInf(f, 0) || math.IsNaN(f) {
			Fail("the result is not a finite number")
		}
		out.Kind, out.Text = value.Number, e.Str(v)
	case String:
		out.Kind, out.Text, out.Unquoted = value.String, v.Text, v.Origin() != nil && v.Origin().Unquoted
	case List:
		if origin := v.Items().origin; origin != nil {
			return *origin
		}
		items := e.Elements(v)
		out.Kind, out.Items = value.List, make([]value.Value, len(items))
		for i, item := range items {
			out.Items[i] = e.Export(item, at)
		}
	case Map:
		m := v.Entries()
		if m.view != nil {
			return *m.view.origin
		}
		out.Kind = value.Map
		seen := make(map[string]bool, m.Len())
		for i, key := range m.Keys() {
			name := e.Str(key)
			if seen[name] {
				Fail("two keys of the map are both %s as text", e.Show(name))
			}
			seen[name] = true
			out.Fields = append(out.Fields, value.Field{Name: name, At: at, Value: e.Export(m.values[i], at)})
		}
	default:
		Fail("the result is %s, not a value", v.Describe())
	}
	return out
}
