package eval

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/builtin"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
)

// block is one body of a block, with the file that holds it.
type block struct {
	*parse.Block
	source *Source
}

// render runs a file in a new context, and then each file that it extends.
func (r *Run) render(source *Source, c *context) {
	defer r.escape(false)()
	c.set, c.imported, c.blocks = map[string]object.Value{}, map[string]bool{}, map[string][]block{}
	for c.addBlocks(source); source != nil; {
		var parent *Source
		f := (&frame{source: source, context: c, extending: &parent}).inner(source.Body)
		f.top = true
		f.define("self", r.self(c))
		r.Spend(10 + len(source.Blocks) + len(source.Body.Hidden))
		r.execute(f, source.Body.Nodes)
		source = parent
	}
}

func (c *context) addBlocks(source *Source) {
	for name, body := range source.Blocks {
		c.blocks[name] = append(c.blocks[name], block{body, source})
	}
}

func (r *Run) self(c *context) object.Value {
	return (&object.Special{Name: "self", Attribute: func(name string) object.Value { return r.blockValue(c, name, 0) }}).Value()
}

// blockValue returns one body of a block as something to call, or Missing.
func (r *Run) blockValue(c *context, name string, level int) object.Value {
	if level >= len(c.blocks[name]) {
		return object.Value{}
	}
	v := builtin.Method(func() object.Value { return r.output(r.Escaping, func() { r.block(c, name, level) }) })
	v.Special().Attribute = func(attribute string) object.Value {
		if attribute != "super" {
			return object.Value{}
		}
		return r.blockValue(c, name, level+1)
	}
	return v
}

func (r *Run) block(c *context, name string, level int) {
	b := c.blocks[name][level]
	f := (&frame{source: b.source, context: c}).inner(b.Body)
	r.Spend(10 + len(b.Body.Hidden))
	f.define("self", r.self(c))
	f.define("super", r.blockValue(c, name, level+1))
	r.execute(f, b.Body.Nodes)
}

func (r *Run) blockTag(f *frame, n *parse.Block) {
	c := f.context
	switch {
	case f.top && f.muted():
		return
	case n.Required && len(c.blocks[n.Name]) <= 1:
		object.Fail("the block %s is required, and no template fills it", n.Name)
	case n.Scoped:
		c = &context{inherited: r.visible(f), blocks: c.blocks, isolated: c.isolated}
	}
	r.block(c, n.Name, 0)
}

// module is a file that has been run for its macros or its text.
type module struct {
	context *context
	text    string
}

func (m *module) export(name string) object.Value {
	if strings.HasPrefix(name, "_") || m.context.imported[name] {
		return object.Value{}
	}
	return m.context.set[name]
}

// module runs a file. One that does not see its user's names is run only once.
func (r *Run) module(f *frame, source *Source, withContext bool) *module {
	if m := r.modules[source]; m != nil && !withContext {
		return m
	}
	m := &module{context: &context{isolated: r.Dialect == object.Ansible}}
	if withContext {
		m.context = r.contextFrom(f)
	} else {
		r.modules[source] = m
	}
	m.text = r.output(false, func() { r.render(source, m.context) }).Text
	return m
}

func (r *Run) contextFrom(f *frame) *context {
	return &context{inherited: r.passedOn(f), isolated: f.context.isolated}
}

// ComputedFile is the message for a tag whose file cannot be loaded before rendering.
const ComputedFile = "the file must be named by one quoted string, or by a list or an if and else of such (choose between files with if)"

// linked returns the first file that exists of those that a tag names.
func (r *Run) linked(f *frame, n *parse.Load) *Source {
	names := []object.Value{r.eval(f, n.X)}
	if r.mark(f, n.X.Where().Start); names[0].Kind == object.List {
		names = r.Elements(names[0])
	}
	for _, name := range names {
		switch source, isNamed := f.source.Links[name.Defined().Text]; {
		case !isNamed:
			object.Fail(ComputedFile)
		case source != nil:
			return source
		}
	}
	if !n.IgnoreMissing {
		object.Fail("cannot load %s: there is no such file", f.source.text(n.X))
	}
	return nil
}

func (r *Run) load(f *frame, n *parse.Load) {
	switch source := r.linked(f, n); {
	case source == nil:
	case n.Tag == "extends":
		if f.muted() {
			object.Fail("a template extends only one other")
		}
		*f.extending = source
		f.context.addBlocks(source)
	case n.Tag == "include" && n.WithContext:
		r.render(source, r.contextFrom(f))
	case n.Tag == "include":
		r.write(r.module(f, source, false).text)
	default:
		m := r.module(f, source, n.WithContext)
		for _, imported := range n.Imports {
			v := m.export(imported.Name)
			if imported.Name == "" {
				v = (&object.Special{Name: "an imported file", Attribute: m.export}).Value()
			} else if v.Kind == object.Missing {
				v = object.Absent(func() string { return f.source.text(n.X) + " does not define " + imported.Name })
			}
			if f.set(imported.As, v); f.top {
				f.context.imported[imported.As] = true
			}
		}
	}
}
