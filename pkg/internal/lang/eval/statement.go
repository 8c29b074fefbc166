package eval

import (
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
)

// flow says how statements ended.
type flow uint8

const (
	finished flow = iota
	broken
	continued
)

func (r *Run) execute(f *frame, nodes []parse.Node) flow {
	r.Enter()
	result := finished
	for i := 0; i < len(nodes) && result == finished; i++ {
		r.mark(f, nodes[i].Where().Start)
		result = r.statement(f, nodes[i])
	}
	r.Leave()
	return result
}

func (f *frame) muted() bool { return f.extending != nil && *f.extending != nil }

func (r *Run) write(text string) {
	r.Copy(len(text))
	r.out.Add(text)
}

func (r *Run) statement(f *frame, n parse.Node) flow {
	r.Spend(1)
	switch n := n.(type) {
	case *parse.Text:
		if !f.muted() {
			r.write(n.Text)
		}
	case *parse.Print:
		if !f.muted() {
			r.print(f, n)
		}
	case *parse.If:
		for i, branch := range n.Branches {
			if i == len(n.Tests) || r.holds(f, n.Tests[i], "if") {
				return r.execute(f, branch)
			}
		}
	case *parse.For:
		return r.loop(f, n, r.eval(f, n.X), 0)
	case *parse.Jump:
		if n.IsBreak {
			return broken
		}
		return continued
	case *parse.Set:
		v, result := r.contents(f, n.X)
		if r.mark(f, n.Start); result == finished {
			r.assign(f, &n.Target, v)
		}
		return result
	case *parse.Emit:
		v, result := r.contents(f, n.X)
		r.write(r.Str(v))
		return result
	case *parse.Do:
		r.eval(f, n.X)
	case *parse.With:
		inner := f.inner(n.Body)
		for i, v := range r.evalAll(f, n.Values) {
			r.assign(inner, &n.Targets[i], v)
		}
		return r.execute(inner, n.Body.Nodes)
	case *parse.Autoescape:
		defer r.escape(n.On)()
		return r.execute(f.inner(n.Body), n.Body.Nodes)
	case *parse.Block:
		r.blockTag(f, n)
	case *parse.Load:
		r.load(f, n)
	}
	return finished
}

// escape turns escaping on or off, and returns what puts it back.
func (r *Run) escape(on bool) func() {
	was := r.Escaping
	r.Escaping = on
	return func() { r.Escaping = was }
}

func (r *Run) print(f *frame, n *parse.Print) {
	v := r.eval(f, n.X)
	switch r.mark(f, n.X.Where().Start); {
	case n.Escaping:
		v = r.Escape(v)
	case r.Dialect != object.Ansible:
	case v.Kind == object.Null:
		return
	case v.Kind == object.List && v.Items().Flavor >= object.Range:
		v = object.ListOf(r.Elements(v)...)
	}
	r.write(r.Str(v))
}

// output returns what run writes. Where escaping is on, that has been escaped already.
func (r *Run) output(safe bool, run func()) object.Value {
	outer := r.out
	r.out = &object.Buffer{}
	run()
	text := r.out.String()
	if r.out = outer; safe {
		return object.Markup(text)
	}
	return object.Text(text)
}

// contents computes what a tag sets or prints. A break or a continue within it drops the text so far.
func (r *Run) contents(f *frame, x parse.Node) (_ object.Value, result flow) {
	n, isCapture := x.(*parse.Capture)
	if !isCapture {
		return r.eval(f, x), finished
	}
	inner := f.inner(n.Body)
	if !n.IsPrinted {
		inner.extending = nil
	}
	v := r.output(n.Escaping, func() { result = r.execute(inner, n.Body.Nodes) })
	if result != finished {
		return object.Text(""), result
	}
	if inner.captured = v; n.Filters != nil {
		v = r.eval(inner, n.Filters)
	}
	if r.Escaping && !n.IsPrinted {
		v = object.Markup(r.Str(v))
	}
	return v, finished
}
