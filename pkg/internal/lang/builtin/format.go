package builtin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// formatter is one call of the method format.
type formatter struct {
	*call
	// next is the argument that {} stands for. It cannot be mixed with {0}.
	next     int
	numbered bool
}

func (f *formatter) format(text string) string {
	f.Enter()
	defer f.Leave()
	var out object.Buffer
	for {
		i := strings.IndexAny(text, "{}")
		if i < 0 {
			out.Add(text)
			return out.String()
		}
		out.Add(text[:i])
		if brace := text[i : i+1]; strings.HasPrefix(text[i+1:], brace) {
			out.Add(brace)
			text = text[i+2:]
			continue
		}
		length := matchingBrace(text[i:])
		if length < 0 {
			f.fail("finds a brace with no partner (write {{ or }} for a brace)")
		}
		out.Add(f.field(text[i+1 : i+length]))
		text = text[i+length+1:]
	}
}

func matchingBrace(text string) int {
	for i, open := 0, 0; i < len(text) && open >= 0; i++ {
		if text[i] == '{' {
			open++
		} else if text[i] == '}' {
			if open--; open == 0 {
				return i
			}
		}
	}
	return -1
}

func (f *formatter) field(text string) string {
	text, spec, _ := strings.Cut(text, ":")
	text, conversion, converted := strings.Cut(text, "!")
	name, keys, indexed := strings.Cut(text, "[")
	v := f.argument(name)
	if indexed {
		for key := range strings.SplitSeq(strings.TrimSuffix(keys, "]"), "][") {
			v = f.lookUp(v, key, strings.HasSuffix(keys, "]"))
		}
	}
	switch {
	case conversion == "s":
		v = object.Text(f.Str(v))
	case conversion == "r":
		v = object.Text(f.Repr(v))
	case converted:
		f.fail("converts only with !s and !r")
	}
	return f.Format(v, f.format(spec))
}

func (f *formatter) lookUp(v object.Value, key string, closed bool) object.Value {
	index := object.Text(key)
	if n, err := strconv.ParseUint(key, 10, 31); err == nil {
		index = object.Integer(int(n))
	}
	found := Item(f.Env, v.Defined(), index)
	if found.Kind == object.Missing || found.Kind == object.Other || !closed {
		f.fail("finds no key %s in its argument", f.Show(key))
	}
	return found
}

func (f *formatter) argument(name string) object.Value {
	number, err := strconv.ParseUint(name, 10, 31)
	switch {
	case name == "":
		number, f.next = uint64(f.next), f.next+1
	case err == nil:
		f.numbered = true
	default:
		i := slices.IndexFunc(f.more.Named, func(n object.Named) bool { return n.Name == name })
		if i < 0 || strings.Contains(name, ".") {
			f.fail("has no argument by the name %s", f.Show(name))
		}
		return f.more.Named[i].Value
	}
	if int(number) >= len(f.more.Positional) || f.numbered && f.next > 0 {
		f.fail("has more placeholders than arguments, or mixes {} with {0}")
	}
	return f.more.Positional[number]
}
