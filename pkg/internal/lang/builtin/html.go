package builtin

import (
	"html"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var htmlFilters = []definition{
	{"escape e", "", func(c *call) object.Value { return c.Escape(c.in) }},
	{"forceescape", "", func(c *call) object.Value { return c.Escape(object.Text(c.printed())) }},
	{"safe", "", func(c *call) object.Value { return object.Markup(c.printed()) }},
	{"striptags", "", yielding(func(c *call) string {
		words := strings.FieldsFunc(without(without(c.printed(), "<!--", "-->"), "<", ">"), object.IsSpace)
		return html.UnescapeString(strings.Join(words, " "))
	})},
	{"xmlattr", "autospace?", xmlattr},
	{"urlize", "trim_url_limit? nofollow? target? rel? extra_schemes?", urlize},
}

// without drops each part of text from an opener to the next closer.
func without(text, opener, closer string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, opener)
		_, after, closed := strings.Cut(rest, closer)
		if !closed {
			return out.String() + text
		}
		out.WriteString(before)
		text = after
	}
}

// plain fails on safe text, for a filter of Ansible's that would go on to escape what is added to it.
func (c *call) plain() {
	if c.in.Mark == object.Safe {
		c.fail("needs plain text, not the result of tojson, escape or safe (use to_json, or add ~ '')")
	}
}

// escaped returns text that has been escaped already, so that autoescape leaves it alone.
func (c *call) escaped(text string) object.Value {
	if c.Escaping {
		return object.Markup(text)
	}
	return object.Text(text)
}

func xmlattr(c *call) object.Value {
	var out object.Buffer
	values := c.entries().Values()
	for i, key := range c.entries().Keys() {
		if values[i].Kind <= object.Null {
			continue
		}
		if key.Kind != object.String || strings.ContainsAny(key.Text, " \t\n\v\f\r/>=") {
			c.fail("needs names that are text with no space, /, > or =")
		}
		if out.Len() > 0 || c.flag(0, true) {
			out.Add(" ")
		}
		out.Add(c.Escape(key).Text + `="` + c.Escape(values[i]).Text + `"`)
	}
	return c.escaped(out.String())
}

// callOnMarkup calls a method of text that is safe. What the method adds is escaped, and its result is safe too.
func callOnMarkup(e *object.Env, method *function, v object.Value, args object.Arguments) object.Value {
	switch method.name {
	case "format", "join", "partition", "rpartition":
		object.Fail("%s is not available on the result of tojson, escape or safe (first make it plain, with ~ '')", method.name)
	case "split", "rsplit", "splitlines":
		parts := &object.Items{}
		for _, part := range e.Elements(method.call(e, v, args)) {
			parts.Append(object.Markup(part.Text))
		}
		return parts.Value()
	case "replace", "center", "ljust", "rjust", "zfill":
		args.Positional = slices.Clone(args.Positional)
		for i, arg := range args.Positional {
			if arg.Kind == object.String {
				args.Positional[i] = e.Escape(arg)
			}
		}
		return v.Like(method.call(e, v, args).Text)
	}
	return method.call(e, v, args)
}
