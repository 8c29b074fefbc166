package eval

import (
	"maps"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
)

// frame is one scope of a template: its top, a turn of a loop, a macro's body.
type frame struct {
	parent  *frame
	source  *Source
	context *context
	// names holds Missing for one that is still to be set.
	names []object.Named
	// index finds a name once there are many.
	index map[string]int
	// top is the top of a file, whose names its blocks and importers see.
	top bool
	// extending is set where a file's text gives way to that of a file it extends, once it does.
	extending **Source
	// captured is the text that a block's filters start from.
	captured object.Value
}

// context is what a template shares with its blocks and with the templates that it extends.
type context struct {
	// inherited has the names of the file that included this one, and set those from its own top.
	inherited, set map[string]object.Value
	// imported has the names in set that came from other files, and so are not passed on.
	imported map[string]bool
	// blocks has each block's bodies, from the child's to the farthest parent's.
	blocks map[string][]block
	// isolated hides the scope, as Ansible does from a file that is imported without context.
	isolated bool
}

func (f *frame) inner(body *parse.Body) *frame {
	inner := &frame{parent: f, source: f.source, context: f.context, extending: f.extending}
	inner.reset(body)
	return inner
}

func (f *frame) reset(body *parse.Body) {
	f.names, f.index = f.names[:0], nil
	for _, name := range body.Hidden {
		f.define(name, object.Value{})
	}
}

func (f *frame) find(name string) int {
	if f.index != nil {
		return f.index[name] - 1
	}
	for i := range f.names {
		if f.names[i].Name == name {
			return i
		}
	}
	return -1
}

func (f *frame) define(name string, v object.Value) {
	if i := f.find(name); i >= 0 {
		f.names[i].Value = v
		return
	}
	const few = 16
	if f.names = append(f.names, object.Named{Name: name, Value: v}); len(f.names) > few {
		if f.index == nil {
			f.index = map[string]int{}
		}
		for i := len(f.index); i < len(f.names); i++ {
			f.index[f.names[i].Name] = i + 1
		}
	}
}

func (f *frame) set(name string, v object.Value) {
	if f.define(name, v); f.top {
		f.context.set[name] = v
		delete(f.context.imported, name)
	}
}

func (r *Run) lookUp(f *frame, name string) object.Value {
	v, isolated := r.find(f, name), f.context != nil && f.context.isolated
	if v.Kind == object.Missing {
		return r.undefined(name, isolated)
	}
	return v
}

func (r *Run) find(f *frame, name string) object.Value {
	for scope := f; scope != nil; scope = scope.parent {
		if i := scope.find(name); i >= 0 {
			return scope.names[i].Value
		}
	}
	if c := f.context; c != nil {
		if v, ok := c.set[name]; ok {
			return v
		} else if v, ok := c.inherited[name]; ok {
			return v
		} else if c.isolated {
			return r.function(name)
		}
	}
	return r.global(name)
}

// visible returns the names that the template has set so far, for another file or a scoped block.
func (r *Run) visible(f *frame) map[string]object.Value {
	if f == nil {
		return nil
	}
	names := r.visible(f.parent)
	if names == nil {
		names = map[string]object.Value{}
		maps.Copy(names, f.context.inherited)
		maps.Copy(names, f.context.set)
	}
	for _, n := range f.names {
		if n.Value.Kind != object.Missing && n.Name != "super" {
			names[n.Name] = n.Value
		}
	}
	r.Spend(len(names))
	return names
}

// passedOn is [Run.visible] for another file.
func (r *Run) passedOn(f *frame) map[string]object.Value {
	names := r.visible(f)
	for name := range names {
		if r.Dialect == object.Ansible && (name == "context" || name == "environment" || name == "template" || strings.HasPrefix(name, "l_")) {
			names[name] = (&object.Special{Name: "the name " + name + ", which Ansible does not pass on to another file (rename it)"}).Value()
		}
	}
	return names
}

func (r *Run) assign(f *frame, target *parse.Target, v object.Value) {
	switch {
	case target.Attribute != "":
		holder := r.lookUp(f, target.Name)
		if holder.Kind != object.Other || holder.Special().Assign == nil {
			object.Fail("cannot set an attribute of %s (use a namespace, or make a new map, as in {%% set map = dict(map, key=1) %%})", holder.Describe())
		}
		holder.Special().Assign(target.Attribute, v)
	case target.Name != "":
		f.set(target.Name, v)
	default:
		parts := r.Elements(v)
		if len(parts) != len(target.Parts) {
			object.Fail("this value does not have %d parts, one for each name", len(target.Parts))
		}
		for i := range parts {
			r.assign(f, &target.Parts[i], parts[i])
		}
	}
}
