package builtin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// methods is the methods of one type. Those in lacking are Python's too, and so must not pass for undefined.
type methods struct {
	table
	lacking []string
}

func allMethods() map[object.Kind]methods {
	whole := strings.Fields("as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag numerator real to_bytes")
	return map[object.Kind]methods{
		object.String: {tableOf(caseMethods, searchMethods, shapeMethods, splitMethods), strings.Fields("encode expandtabs format_map isidentifier maketrans translate")},
		object.List:   {tableOf(listMethods), nil},
		object.Map:    {tableOf(mapMethods), []string{"fromkeys", "popitem"}},
		object.Bool:   {nil, whole},
		object.Int:    {nil, whole},
		object.Float:  {nil, strings.Fields("as_integer_ratio conjugate fromhex hex imag is_integer real")},
	}
}

// Attribute is Python's getattr, which knows nothing of keys. It gives Missing for a name that v lacks.
func Attribute(e *object.Env, v object.Value, name string) (none object.Value) {
	all := methodsOf()[v.Kind]
	if strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") && all.table[name] == nil || slices.Contains(all.lacking, name) {
		object.Fail("Python's attribute %s of %s is not available", e.Show(name), v.Describe())
	}
	switch {
	case v.Kind == object.Other && v.Special().Attribute != nil:
		return v.Special().Attribute(name)
	case v.Kind == object.List && v.Items().Flavor == object.Group && (name == "grouper" || name == "list"):
		return v.Items().At(slices.Index([]string{"grouper", "list"}, name))
	case v.Kind == object.List && v.Items().Flavor != object.Plain && (name != "count" && name != "index" || !v.Items().IsSequence()):
		return none
	}
	method := all.table[name]
	if method == nil {
		return none
	}
	return (&object.Special{
		Name: "the method " + method.name + " (call it, or write ['" + method.name + "'] for a key)",
		Call: func(args object.Arguments) object.Value {
			if v.Mark == object.Safe {
				return callOnMarkup(e, method, v, args)
			}
			return method.call(e, v, args)
		},
	}).Value()
}

// Member is v.name. Jinja prefers a method to a key, which only Ansible's templates and a call count on.
func Member(e *object.Env, v object.Value, name string, called bool) object.Value {
	if v.Kind == object.Map && (called || e.Dialect == object.Ansible) && methodsOf()[v.Kind].table[name] != nil {
		return Attribute(e, v, name)
	}
	if v.Kind == object.Map {
		if found := v.Entries().Get(object.Text(name)); found.Kind != object.Missing {
			return found
		}
	}
	if v.Kind == object.List && e.Dialect == object.Strict {
		if i, err := strconv.ParseUint(name, 10, 32); err == nil {
			return e.Index(v, int64(i))
		}
	}
	if called && v.Kind != object.Map {
		return Attribute(e, v, name)
	}
	return Item(e, v, object.Text(name))
}

// Item is v[key], or else the attribute of that name, or else Missing.
func Item(e *object.Env, v, key object.Value) (found object.Value) {
	switch key.Defined(); {
	case v.Kind == object.Map:
		found = v.Entries().Get(key)
	case (v.Kind == object.List || v.Kind == object.String) && key.IsWhole():
		found = e.Index(v, key.Int())
	}
	isData := v.Kind != object.Other && (v.Kind != object.List || v.Items().Flavor != object.Group)
	if found.Kind == object.Missing && key.Kind == object.String && (e.Dialect != object.Strict || !isData) {
		return Attribute(e, v, key.Text)
	}
	return found
}

// getter returns what reads the attribute that a filter names, such as "address.city" or 0.
// Where that is undefined it gives fallback, if that is neither Missing nor null.
func (c *call) getter(attribute, fallback object.Value) func(object.Value) object.Value {
	var keys []object.Value
	switch attribute.Kind {
	case object.Missing, object.Null:
	case object.String:
		for part := range strings.SplitSeq(attribute.Text, ".") {
			key := object.Text(part)
			if n, err := strconv.ParseUint(part, 10, 63); err == nil {
				key = object.Integer(int64(n))
			}
			keys = append(keys, key)
			object.CheckItems(len(keys))
		}
	default:
		keys = append(keys, attribute)
	}
	return func(v object.Value) object.Value {
		for _, key := range keys {
			if v = c.dig(v, key); !v.IsDefined() && fallback.Kind > object.Null {
				v = fallback
			}
		}
		return v
	}
}

// dig is [Item] for a filter.
func (c *call) dig(v, key object.Value) object.Value {
	if c.Spend(1); v.Kind == object.Undefined && v.Mark != object.Blank {
		return v
	}
	if found := Item(c.Env, v.Defined(), key); found.Kind != object.Missing {
		return found
	}
	e, name := c.Env, c.name
	return object.Absent(func() string {
		return "an item lacks the attribute " + e.Show(e.Str(key)) + " that " + name + " names (check its spelling, or first use selectattr with 'defined')"
	})
}
