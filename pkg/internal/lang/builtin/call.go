package builtin

import (
	"slices"
	"strings"
	"sync"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// function is a [definition] under one name, with its signature read.
type function struct {
	name       string
	parameters []string
	// required counts the parameters that must be given, and positional those that need no name.
	required, positional        int
	takesMore, takesNames, bare bool
	run                         func(*call) object.Value
}

func newFunction(name string, d definition) *function {
	f := &function{name: name, run: d.run}
	byName := false
	for word := range strings.FieldsSeq(d.signature) {
		switch word {
		case "*":
			f.takesMore = true
		case "**":
			f.takesNames = true
		case ":":
			byName = true
		case "/":
			f.bare = true
		default:
			parameter, optional := strings.CutSuffix(word, "?")
			if f.parameters = append(f.parameters, parameter); !optional {
				f.required++
			}
			if !byName {
				f.positional++
			}
		}
	}
	return f
}

// call is a function with what it is given. It is used again afterwards, so no result may keep it.
type call struct {
	*object.Env
	*function
	in object.Value
	// args has a value for each parameter, which is Missing if it was left out.
	args []object.Value
	// more is what * and ** take.
	more object.Arguments
}

var spareCalls = sync.Pool{New: func() any { return new(call) }}

func (f *function) call(e *object.Env, in object.Value, given object.Arguments) object.Value {
	c := spareCalls.Get().(*call)
	c.Env, c.function, c.in, c.args = e, f, in, slices.Grow(c.args, len(f.parameters))[:len(f.parameters)]
	if c.more.Positional = given.Positional[copy(c.args[:f.positional], given.Positional):]; len(c.more.Positional) > 0 && !f.takesMore {
		c.fail("takes at most %d arguments with no name", f.positional)
	}
	for _, named := range given.Named {
		switch i := slices.Index(f.parameters, named.Name); {
		case (i < 0 || f.bare) && f.takesNames:
			c.more.Named = append(c.more.Named, named)
		case i < 0 || f.bare:
			c.fail("takes no argument by the name %s", c.Show(named.Name))
		case c.args[i].Kind != object.Missing:
			c.fail("is given %s twice", named.Name)
		default:
			c.args[i] = named.Value
		}
	}
	size := len(in.Text)
	for i, arg := range c.args {
		if size += len(arg.Text); i < f.required && arg.Kind == object.Missing {
			c.fail("needs the argument %s", f.parameters[i])
		}
	}
	e.Spend(3)
	e.Scan(size)
	result := f.run(c)
	e.Copy(len(result.Text))
	clear(c.args)
	*c = call{args: c.args[:0]}
	spareCalls.Put(c)
	return result
}

func (c *call) fail(format string, args ...any) { object.Fail(c.name+" "+format, args...) }

// need returns the input, which must be of a kind.
func (c *call) need(kind object.Kind) object.Value {
	if c.in.Kind != kind {
		c.fail("needs %s, not %s", kind, c.in.Describe())
	}
	return c.in
}

// text returns the input, which must be text already.
func (c *call) text() string { return c.need(object.String).Text }

// printed returns the input as it prints.
func (c *call) printed() string { return c.Str(c.in) }

func (c *call) elements() []object.Value { return c.Elements(c.in) }

// list returns the items of v, which Ansible needs to be a list or a tuple, and not a range or a map's keys.
func (c *call) list(v object.Value) []object.Value {
	if v.Kind != object.List || v.Items().Flavor > object.Group && c.Dialect == object.Ansible {
		c.fail("needs a real list, not %s (add | list)", v.Describe())
	}
	return c.Elements(v)
}

func (c *call) entries() *object.Entries { return c.need(object.Map).Entries() }

// given reports whether argument i is there and is not null.
func (c *call) given(i int) bool {
	return c.args[i].Kind != object.Missing && c.args[i].Kind != object.Null
}

func (c *call) wrong(i int, want string) {
	c.fail("needs %s as %s, not %s", want, c.parameters[i], c.args[i].Describe())
}

func (c *call) valueArg(i int, absent object.Value) object.Value {
	if c.args[i].Kind == object.Missing {
		return absent
	}
	return c.args[i]
}

func (c *call) textArg(i int, absent string) string {
	v := c.valueArg(i, object.Text(absent))
	if v.Kind != object.String {
		c.wrong(i, "text")
	}
	return v.Text
}

// intArg caps a number far past every limit, so that adding or multiplying two cannot overflow.
func (c *call) intArg(i, absent int) int {
	v := c.valueArg(i, object.Integer(absent))
	if !v.IsWhole() {
		c.wrong(i, "a whole number")
	}
	return int(max(min(v.Int(), 1<<31), -1<<31))
}

// optionalInt is intArg for an argument that may also be null.
func (c *call) optionalInt(i, absent int) int {
	if !c.given(i) {
		return absent
	}
	return c.intArg(i, absent)
}

func (c *call) flag(i int, absent bool) bool { return c.Truth(c.valueArg(i, object.Boolean(absent))) }

// switchArg is flag where Python takes only a boolean or a whole number, so that sort('name') is an error.
func (c *call) switchArg(i int) bool {
	if c.args[i].Kind != object.Missing && !c.args[i].IsWhole() {
		c.wrong(i, "true or false")
	}
	return c.args[i].Int() != 0
}

// oneOf returns an argument that must be one of some words. The first is its default.
func (c *call) oneOf(i int, words ...string) string {
	word := c.textArg(i, words[0])
	if !slices.Contains(words, word) {
		c.fail("needs one of these as %s: %s", c.parameters[i], strings.Join(words, ", "))
	}
	return word
}

// yielding and deciding make the function of a definition from one that gives text or a boolean.
func yielding(f func(*call) string) func(*call) object.Value {
	return func(c *call) object.Value { return object.Text(f(c)) }
}

func deciding(f func(*call) bool) func(*call) object.Value {
	return func(c *call) object.Value { return object.Boolean(f(c)) }
}
