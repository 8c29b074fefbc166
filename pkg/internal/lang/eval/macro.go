package eval

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
)

// macro returns a macro, which sees the names of the frame that defines it.
func (r *Run) macro(f *frame, n *parse.Macro) object.Value {
	return (&object.Special{
		Name: "the macro " + n.Name,
		Attribute: func(name string) object.Value {
			parameters := make([]object.Value, len(n.Parameters))
			for i, p := range n.Parameters {
				parameters[i] = object.Text(p.Name)
			}
			called := object.Text(n.Name)
			if n.Name == "caller" {
				called = object.None
			}
			r.Spend(10 + len(parameters))
			return map[string]object.Value{
				"name": called, "arguments": object.TupleOf(parameters...), "caller": object.Boolean(n.HasCaller),
				"catch_varargs": object.Boolean(n.HasVarargs), "catch_kwargs": object.Boolean(n.HasKwargs),
			}[name]
		},
		Call: func(args object.Arguments) object.Value {
			body := f.inner(n.Body)
			body.extending = nil
			r.Spend(8 + len(n.Body.Hidden) + len(n.Parameters)*(1+len(args.Named)/8))
			r.bind(body, n, args)
			return r.output(r.Escaping, func() { r.execute(body, n.Body.Nodes) })
		},
	}).Value()
}

func notGiven(macro *parse.Macro, name string) object.Value {
	return object.Absent(func() string { return "undefined name " + name + ": the call of " + macro.Name + " does not give it" })
}

// bind gives the parameters their values.
func (r *Run) bind(body *frame, n *parse.Macro, args object.Arguments) {
	named := slices.Clone(args.Named)
	take := func(name string) (v object.Value) {
		if i := slices.IndexFunc(named, func(arg object.Named) bool { return arg.Name == name }); i >= 0 {
			v = named[i].Value
			named = slices.Delete(named, i, i+1)
		}
		return v
	}
	for i, p := range n.Parameters {
		if i < len(args.Positional) {
			body.define(p.Name, args.Positional[i])
		} else {
			body.define(p.Name, take(p.Name))
		}
	}
	if n.HasCaller {
		caller := take("caller")
		if caller.Kind == object.Missing || caller.Kind == object.Null {
			caller = notGiven(n, "caller")
		}
		body.define("caller", caller)
	}
	if n.HasKwargs {
		body.define("kwargs", object.MapOf(named...))
	} else if len(named) > 0 {
		object.Fail("the macro %s takes no argument %s, or is given it twice", n.Name, r.Show(named[0].Name))
	}
	if more := args.Positional[min(len(n.Parameters), len(args.Positional)):]; n.HasVarargs {
		body.define("varargs", object.TupleOf(more...))
	} else if len(more) > 0 {
		object.Fail("the macro %s takes at most %d arguments", n.Name, len(n.Parameters))
	}
	// A default may use the other parameters.
	for _, p := range n.Parameters {
		switch {
		case r.find(body, p.Name).Kind != object.Missing:
		case p.X == nil:
			body.define(p.Name, notGiven(n, p.Name))
		default:
			body.define(p.Name, r.eval(body, p.X))
		}
	}
}
