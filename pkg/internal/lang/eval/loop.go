package eval

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
)

// looping is a for tag at work. Its test is applied only when the next item is needed, since the body may change what it reads.
type looping struct {
	*Run
	tag   *parse.For
	outer *frame
	items *object.Items
	// taken counts the items that have been tested, and ahead holds those that passed and wait their turn.
	taken int
	ahead []object.Value
	// turn and depth count from 0. length is -1 until it is asked for.
	turn, depth, length     int
	previous, current, seen object.Value
}

func (r *Run) loop(f *frame, n *parse.For, over object.Value, depth int) flow {
	r.mark(f, n.X.Where().Start)
	if over.Mark != object.Blank && (over.Defined().Kind < object.String || over.Kind == object.Other) {
		object.Fail("for needs a list, a map or text, not %s", over.Describe())
	}
	if over.Kind == object.Map && r.Dialect == object.Jinja && len(n.Target.Parts) == 2 && !r.hasPairsForKeys(over) {
		over = over.Entries().Live(object.Pairs)
	}
	l := &looping{Run: r, tag: n, outer: f, items: r.Iterate(over), depth: depth, length: -1}
	var self object.Value
	if n.HasLoop {
		self = (&object.Special{Name: "the loop", Attribute: l.attribute, Call: l.recurse}).Value()
	}
	body, ran := f.inner(n.Body), false
	for ; l.advance(); l.turn++ {
		r.Spend(len(n.Body.Hidden))
		body.reset(n.Body)
		r.mark(f, n.Start)
		if r.assign(body, &n.Target, l.current); n.HasLoop {
			body.define("loop", self)
		}
		result := r.execute(body, n.Body.Nodes)
		// Jinja runs the else unless some turn got to the end of the body.
		if ran = ran || result == finished; result == broken {
			break
		}
	}
	if n.Else == nil || ran {
		return finished
	}
	return r.execute(f.inner(n.Else), n.Else.Nodes)
}

// hasPairsForKeys reports whether Jinja can take each key apart. Where it cannot, two names have always got key and value.
func (r *Run) hasPairsForKeys(m object.Value) bool {
	return !slices.ContainsFunc(r.Elements(m), func(key object.Value) bool {
		return key.Kind != object.String && key.Kind != object.List || r.Len(key) != 2
	})
}

// fetch returns the next item that passes the test, or Missing.
func (l *looping) fetch() object.Value {
	var test *frame
	for l.mark(l.outer, l.tag.Start); l.taken < l.items.Len(); {
		item := l.items.At(l.taken)
		if l.taken++; l.tag.Test == nil {
			return item
		}
		if test == nil {
			test = l.outer.inner(&parse.Body{})
		}
		if l.assign(test, &l.tag.Target, item); l.holds(test, l.tag.Test, "if") {
			return item
		}
	}
	return object.Value{}
}

func (l *looping) advance() bool {
	l.previous = l.current
	if len(l.ahead) > 0 {
		l.current, l.ahead = l.ahead[0], l.ahead[1:]
	} else {
		l.current = l.fetch()
	}
	return l.current.Kind != object.Missing
}

// lookAhead reports whether there is one more item for ahead.
func (l *looping) lookAhead() bool {
	item := l.fetch()
	if item.Kind != object.Missing {
		l.ahead = append(l.ahead, item)
	}
	return item.Kind != object.Missing
}

func (l *looping) count() int {
	if l.length < 0 && l.tag.Test == nil {
		l.length = l.items.Len()
	} else if l.length < 0 {
		for l.lookAhead() {
		}
		l.length = l.turn + 1 + len(l.ahead)
	}
	return l.length
}

func (l *looping) attribute(name string) (v object.Value) {
	switch name {
	case "index":
		return object.Integer(l.turn + 1)
	case "index0":
		return object.Integer(l.turn)
	case "revindex":
		return object.Integer(l.count() - l.turn)
	case "revindex0":
		return object.Integer(l.count() - l.turn - 1)
	case "length":
		return object.Integer(l.count())
	case "depth":
		return object.Integer(l.depth + 1)
	case "depth0":
		return object.Integer(l.depth)
	case "first":
		return object.Boolean(l.turn == 0)
	case "last":
		return object.Boolean(len(l.ahead) == 0 && !l.lookAhead())
	case "previtem":
		return l.previous
	case "nextitem":
		if len(l.ahead) > 0 || l.lookAhead() {
			return l.ahead[0]
		}
	case "cycle":
		return object.Function(func(args object.Arguments) object.Value {
			if len(args.Positional) == 0 || len(args.Named) > 0 {
				object.Fail("loop.cycle needs the items to cycle through")
			}
			return args.Positional[l.turn%len(args.Positional)]
		})
	case "changed":
		return object.Function(func(args object.Arguments) object.Value {
			before := l.seen
			l.seen = object.TupleOf(args.Positional...)
			return object.Boolean(!l.Equal(before, l.seen))
		})
	}
	return v
}

func (l *looping) recurse(args object.Arguments) object.Value {
	if !l.tag.Recursive || len(args.Positional) != 1 || len(args.Named) > 0 {
		object.Fail("loop can be called only in a for that is marked recursive, with the items to go through")
	}
	return l.output(l.Escaping, func() { l.loop(l.outer, l.tag, args.Positional[0], l.depth+1) })
}
