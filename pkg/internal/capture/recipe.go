package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/target/facts"
)

// recipe is the text that a capture writes, as it grows.
type recipe struct {
	resources, handlers strings.Builder
	// heading is written before the next resource, so that a section with none leaves no trace.
	heading string
	ids     map[string]bool
	// handlerIDs holds the id of each handler that has been written, by the id that was wished for it.
	handlerIDs map[string]string
	counts     map[string]int
}

// resource is one item of a recipe.
type resource struct {
	// ids are names for it, from the best. The first that is free is taken.
	ids      []string
	typeName string
	loop     []string
	with     fields
	// after is the id of a resource that it depends on.
	after  string
	notify *handler
}

type handler struct {
	id     string
	fields fields
}

// fields are the members of a map, in order, with their values as YAML.
type fields []string

func (f fields) yaml(name, value string) fields { return append(f, name+": "+value) }

// text adds a field unless its value is empty.
func (f fields) text(name, value string) fields {
	if value == "" {
		return f
	}
	return f.yaml(name, scalar(value))
}

// flag adds a field if it is true.
func (f fields) flag(name string, value bool) fields {
	if !value {
		return f
	}
	return f.yaml(name, "true")
}

func (f fields) mode(mode uint32) fields { return f.yaml("mode", fmt.Sprintf(`"%04o"`, mode)) }

// list adds a field unless it has no items.
func (f fields) list(name string, items []string) fields {
	var scalars []string
	for _, item := range items {
		scalars = append(scalars, scalar(item))
	}
	switch inline := "[" + strings.Join(scalars, ", ") + "]"; {
	case len(items) == 0:
		return f
	case len(inline) <= maxInline:
		return f.yaml(name, inline)
	}
	return append(f, name+":\n        - "+strings.Join(scalars, "\n        - "))
}

func (f fields) inline() string { return "{" + strings.Join(f, ", ") + "}" }

// maxInline is the width of the longest list or map that stays on one line.
const maxInline = 80

var (
	plainScalar = lazy.Regexp(`^[A-Za-z/_][\w./@+-]*( [\w./@+-]+)*$`)
	yamlWord    = lazy.Regexp(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

// scalar writes text so that neither YAML nor interpolation makes anything else of it.
func scalar(text string) string {
	if plainScalar().MatchString(text) && !yamlWord().MatchString(text) {
		return text
	}
	// Go's escapes are among YAML's.
	return strconv.Quote(strings.ReplaceAll(text, "{{", `\{{`))
}

var unfitInID = lazy.Regexp(`[^a-z0-9]+`)

// freeID takes the first of the names that is free, or else numbers the last.
func (r *recipe) freeID(names ...string) (id string) {
	for _, name := range names {
		if id = cmp.Or(strings.Trim(unfitInID().ReplaceAllString(strings.ToLower(name), "-"), "-"), "unnamed"); !r.ids[id] {
			break
		}
	}
	for base, n := id, 2; r.ids[id]; n++ {
		id = base + "-" + strconv.Itoa(n)
	}
	r.ids[id] = true
	return id
}

// add returns the id that the resource got.
func (r *recipe) add(item resource) string {
	if r.heading != "" {
		fmt.Fprintf(&r.resources, "\n  # %s\n", text.Escape(r.heading))
		r.heading = ""
	}
	r.counts[item.typeName]++
	id := scalar(r.freeID(item.ids...))
	fmt.Fprintf(&r.resources, "  - id: %s\n    type: %s\n", id, item.typeName)
	for _, loop := range (fields{}).list("loop", item.loop) {
		fmt.Fprintf(&r.resources, "    %s\n", strings.ReplaceAll(loop, "\n  ", "\n"))
	}
	if inline := item.with.inline(); len(inline) <= maxInline && !strings.Contains(inline, "\n") {
		fmt.Fprintf(&r.resources, "    with: %s\n", inline)
	} else {
		fmt.Fprintf(&r.resources, "    with:\n      %s\n", strings.Join(item.with, "\n      "))
	}
	if item.after != "" {
		fmt.Fprintf(&r.resources, "    depends_on: [%s]\n", item.after)
	}
	if h := item.notify; h != nil {
		if r.handlerIDs[h.id] == "" {
			r.handlerIDs[h.id] = scalar(r.freeID(h.id))
			fmt.Fprintf(&r.handlers, "  - %s\n", strings.Join(slices.Concat([]string{"id: " + r.handlerIDs[h.id]}, h.fields), "\n    "))
		}
		fmt.Fprintf(&r.resources, "    notify: [%s]\n", r.handlerIDs[h.id])
	}
	return id
}

func (r *recipe) text(f facts.Facts) string {
	all := "# " + text.Escape(fmt.Sprintf("Captured from %s, which runs %s %s.", f.Hostname, f.Name, f.Version)) + "\nversion: 1\n"
	if r.resources.Len() > 0 {
		all += "\nresources:" + r.resources.String()
	}
	if r.handlers.Len() > 0 {
		all += "\nhandlers:\n" + r.handlers.String()
	}
	return all
}
