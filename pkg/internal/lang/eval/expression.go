package eval

import (
	"github.com/sinter/sinter/pkg/internal/lang/builtin"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
)

// maxNesting keeps long expressions within deep macros from exhausting the stack.
const maxNesting = 20_000

func (r *Run) eval(f *frame, n parse.Node) object.Value {
	if r.nesting++; r.nesting > maxNesting {
		object.Fail("expressions are nested deeper than the limit of %d levels", maxNesting)
	}
	r.Spend(1)
	v := r.compute(f, n)
	r.nesting--
	return v
}

func (r *Run) compute(f *frame, n parse.Node) object.Value {
	switch n := n.(type) {
	case *parse.Literal:
		return n.Value
	case *parse.Name:
		r.mark(f, n.Start)
		return r.lookUp(f, n.Name)
	case *parse.Attribute:
		return r.attribute(f, n, false)
	case *parse.Index:
		return r.index(f, n)
	case *parse.Slice:
		return r.slice(f, n)
	case *parse.List:
		items := r.evalAll(f, n.Items)
		r.mark(f, n.Start)
		return object.Flavored(n.Flavor, items)
	case *parse.Map:
		return r.mapLiteral(f, n)
	case *parse.Unary:
		return r.unary(f, n)
	case *parse.Binary:
		return r.binary(f, n)
	case *parse.Compare:
		return r.comparison(f, n)
	case *parse.Concat:
		return r.concat(f, n)
	case *parse.Logic:
		return r.logic(f, n)
	case *parse.Choice:
		return r.choice(f, n)
	case *parse.Call:
		return r.call(f, n)
	case *parse.Filter:
		return r.filter(f, n)
	case *parse.Macro:
		return r.macro(f, n)
	}
	return object.Value{} // a part of a slice that is left out
}

func (r *Run) evalAll(f *frame, nodes []parse.Node) []object.Value {
	values := make([]object.Value, len(nodes))
	for i, n := range nodes {
		values[i] = r.eval(f, n)
	}
	return values
}

func (r *Run) mapLiteral(f *frame, n *parse.Map) object.Value {
	m := &object.Entries{}
	for i, key := range n.Keys {
		k, v := r.eval(f, key), r.eval(f, n.Values[i])
		r.mark(f, key.Where().Start)
		r.Spend(4)
		m.Put(k, v)
	}
	return m.Value()
}

// attribute and index give an undefined value back, so that a.b.c | default(1) works with no a.
func (r *Run) attribute(f *frame, n *parse.Attribute, called bool) object.Value {
	x := r.eval(f, n.X)
	if r.mark(f, n.Start); x.Kind == object.Undefined && x.Mark != object.Blank {
		return x
	}
	if found := builtin.Member(&r.Env, x.Defined(), n.Name, called); found.Kind != object.Missing {
		return found
	}
	if called && x.Kind != object.Map {
		object.Fail("unknown method %s of %s", n.Name, x.Describe())
	}
	return r.lacking(f.source, n, n.X, x, object.Text(n.Name))
}

func (r *Run) index(f *frame, n *parse.Index) object.Value {
	x, key := r.eval(f, n.X), r.eval(f, n.Key)
	if r.mark(f, n.Start); x.Kind == object.Undefined && x.Mark != object.Blank {
		return x
	}
	if found := builtin.Item(&r.Env, x.Defined(), key); found.Kind != object.Missing {
		return found
	}
	return r.lacking(f.source, n, n.X, x, key)
}

func (r *Run) slice(f *frame, n *parse.Slice) object.Value {
	x, from, to, by := r.eval(f, n.X), r.eval(f, n.From), r.eval(f, n.To), r.eval(f, n.By)
	if r.mark(f, n.Start); x.Kind == object.Undefined && x.Mark != object.Blank {
		return x
	}
	return r.Slice(x, from, to, by)
}

func (r *Run) arguments(f *frame, a *parse.Arguments) (args object.Arguments) {
	args.Positional = r.evalAll(f, a.Positional)
	if a.Spread != nil {
		args.Positional = append(args.Positional, r.Elements(r.eval(f, a.Spread))...)
	}
	for _, named := range a.Named {
		args.Named = append(args.Named, object.Named{Name: named.Name, Value: r.eval(f, named.X)})
	}
	if a.SpreadNamed != nil {
		m := r.eval(f, a.SpreadNamed)
		if m.Kind != object.Map {
			object.Fail("** needs a map, not %s", m.Describe())
		}
		for _, key := range r.Elements(m) {
			if r.Spend(1); key.Kind != object.String {
				object.Fail("** needs keys that are text")
			}
			args.Named = append(args.Named, object.Named{Name: key.Text, Value: m.Entries().Get(key)})
		}
	}
	return args
}

func (r *Run) call(f *frame, n *parse.Call) object.Value {
	var callee object.Value
	if method, ok := n.X.(*parse.Attribute); ok {
		callee = r.attribute(f, method, true)
	} else {
		callee = r.eval(f, n.X)
	}
	args := r.arguments(f, &n.Arguments)
	if r.mark(f, n.Start); callee.Kind != object.Other || callee.Special().Call == nil {
		object.Fail("cannot call %s", callee.Describe())
	}
	return callee.Special().Call(args)
}

func (r *Run) filter(f *frame, n *parse.Filter) object.Value {
	in := f.captured
	if n.X != nil {
		in = r.eval(f, n.X)
	}
	// A name that Sinter lacks, as in port | default(ansible_port), is no fault while it is not needed.
	if r.Dialect == object.Ansible && in.IsDefined() && defaultsToName(n) {
		return in
	}
	args := r.arguments(f, &n.Arguments)
	if r.mark(f, n.NameAt); n.X != nil && in.Kind == object.Undefined {
		r.mark(f, n.Start)
	}
	return builtin.Family(n.IsTest).Apply(&r.Env, n.Name, in, args)
}

func defaultsToName(n *parse.Filter) bool {
	return (n.Name == "default" || n.Name == "d") && !n.IsTest && len(n.Positional) == 1 &&
		n.Named == nil && n.Spread == nil && n.SpreadNamed == nil && isName(n.Positional[0])
}

// isName reports whether n only looks something up, as a.b[c] does.
func isName(n parse.Node) bool {
	switch n := n.(type) {
	case *parse.Attribute:
		return isName(n.X)
	case *parse.Index:
		return isName(n.X) && (isName(n.Key) || isConstant(n.Key))
	}
	_, ok := n.(*parse.Name)
	return ok
}
