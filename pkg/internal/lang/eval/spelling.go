package eval

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/builtin"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// speller looks for undefined names wherever an evaluation may still lead once all is known. It has
// a Run of its own, and takes whatever it cannot compute there, for any reason, for not known yet.
type speller struct {
	*Run
	frame    *frame
	assigned map[string]bool
	found    []parse.Error
}

// reach says how an expression is arrived at.
type reach struct {
	// guarded says that a condition which is not known yet leads to it, and asked that it may well be undefined.
	guarded, asked bool
}

func newSpeller(s Scope, u *uses, source *Source) *speller {
	r := &Run{scope: s, spelling: true}
	r.Dialect = u.dialect
	return &speller{Run: r, frame: &frame{source: source}, assigned: u.assigned}
}

// value gives Missing for what cannot be told.
func (s *speller) value(n parse.Node) (v object.Value) {
	s.Sensitive = false
	s.try(func() {
		parse.Walk(n, func(n parse.Node) bool {
			s.Spend(1)
			if name, ok := n.(*parse.Name); ok && s.assigned[name.Name] {
				object.Abandon()
			}
			return true
		})
		v = s.eval(s.frame, n)
	})
	// What is found in a template is a warning, which anyone may read.
	if s.Sensitive && s.Dialect != object.Strict {
		return object.Value{}
	}
	return v
}

// is reports whether a condition is sure to be as wanted.
func (s *speller) is(n parse.Node, wanted bool) (sure bool) {
	if logic, ok := n.(*parse.Logic); ok {
		if logic.IsOr == wanted {
			return slices.ContainsFunc(logic.Operands, func(n parse.Node) bool { return s.is(n, wanted) })
		}
		return !slices.ContainsFunc(logic.Operands, func(n parse.Node) bool { return !s.is(n, wanted) })
	}
	if v := s.value(n); v.Kind != object.Missing {
		s.try(func() { sure = s.Truth(v) == wanted })
	}
	return sure
}

// branch walks what is reached if a condition is as wanted.
func (s *speller) branch(test parse.Node, wanted bool, how reach, nodes ...parse.Node) {
	if !s.is(test, !wanted) {
		how.guarded = how.guarded || !s.is(test, wanted)
		s.walk(how, nodes...)
	}
}

func (s *speller) walk(how reach, nodes ...parse.Node) {
	for _, n := range nodes {
		switch p, start := pathOf(n); {
		case start != nil:
			s.walkWithin(start, how)
		case len(p.words) > 0 && !how.asked:
			if fault := s.fault(p, how.guarded); fault != "" {
				s.found = append(s.found, parse.Error{Offset: n.Where().Start, Message: fault})
			}
		}
	}
}

func (s *speller) walkWithin(n parse.Node, how reach) {
	needed, passed := reach{guarded: how.guarded}, reach{guarded: how.guarded, asked: true}
	switch n := n.(type) {
	case *parse.Choice:
		s.walk(needed, n.Test)
		s.branch(n.Test, true, how, n.Then)
		s.branch(n.Test, false, how, n.Else)
	case *parse.If:
		s.walkIf(n, needed)
	case *parse.Logic:
		for _, operand := range n.Operands {
			if s.walk(needed, operand); s.is(operand, n.IsOr) {
				break
			}
			needed.guarded = needed.guarded || !s.is(operand, !n.IsOr)
		}
	case *parse.Compare:
		operands := parse.Children(n)
		s.walk(needed, operands[:2]...)
		s.walk(reach{guarded: true}, operands[2:]...)
	case *parse.Filter:
		s.walkFilter(n, how)
	case *parse.Call:
		callee := n.X
		if method, ok := callee.(*parse.Attribute); ok {
			callee = method.X
		}
		s.walk(needed, callee)
		if s.Dialect == object.Strict {
			passed = reach{guarded: true} // it has no macros, which may test what they are given
		}
		s.walk(passed, parse.Children(n)[1:]...)
	case *parse.Set, *parse.With:
		s.walk(passed, parse.Children(n)...)
	case *parse.Index, *parse.Slice, *parse.List, *parse.Map:
		s.walk(how, parse.Children(n)...)
	default:
		s.walk(needed, parse.Children(n)...)
	}
}

func (s *speller) walkIf(n *parse.If, how reach) {
	for i, test := range n.Tests {
		s.walk(how, test)
		if s.branch(test, true, how, n.Branches[i]...); s.is(test, true) {
			return
		}
	}
	s.walk(how, slices.Concat(n.Branches[len(n.Tests):]...)...)
}

func (s *speller) walkFilter(n *parse.Filter, how reach) {
	needed, arguments := reach{guarded: how.guarded}, parse.Children(n)[1:]
	asks := builtin.AsksIfDefined(n.Name) || n.IsTest && s.Dialect != object.Strict || slices.ContainsFunc(n.Positional, func(n parse.Node) bool {
		name, ok := n.(*parse.Literal) // as in select('defined')
		return ok && builtin.AsksIfDefined(name.Value.Text)
	})
	s.walk(reach{guarded: how.guarded, asked: asks}, n.X)
	switch {
	case builtin.AsksIfDefined(n.Name):
		if v := s.value(n.X); v.Kind == object.Missing || !v.IsDefined() {
			s.walk(reach{guarded: true, asked: how.asked}, arguments...)
		}
	case n.Name == "ternary" && len(n.Positional) >= 2:
		s.branch(n.X, true, how, n.Positional[0])
		s.branch(n.X, false, how, n.Positional[1])
	default:
		s.walk(needed, arguments...)
	}
}

// fault says why a name is undefined. If it is guarded it may be meant for
// other hosts, whose vars have it, and so counts only if it looks like a slip.
func (s *speller) fault(p path, guarded bool) string {
	var holder object.Value
	for i, n := range p.nodes {
		v := s.value(n)
		if v.Kind == object.Missing {
			break
		} else if v.Kind != object.Undefined {
			holder = v
			continue
		}
		if _, isSlip := diag.NearMiss(p.words[i], s.namesIn(holder)); guarded && !isSlip {
			break
		}
		return s.Try(func() { v.Defined() }).Error()
	}
	return ""
}

// namesIn lists the keys of a map or, for Missing, the names that a template needs no prefix for.
func (s *speller) namesIn(holder object.Value) []string {
	switch {
	case s.Sensitive:
	case holder.Kind == object.Map:
		return holder.Entries().Names()
	case holder.Kind == object.Missing && s.Dialect == object.Ansible:
		return s.scope.Vars.Names()
	}
	return nil
}

// checkSpelling fails for an undefined name in an expression whose value is not known yet.
func (r *Run) checkSpelling(u *uses, n parse.Node) error {
	if !slices.ContainsFunc(u.paths, func(p path) bool { return !p.certain && !p.asked }) {
		return nil
	}
	s := newSpeller(r.scope, u, u.source)
	if s.walk(reach{}, n); len(s.found) > 0 {
		return &s.found[0]
	}
	return nil
}

// Slips lists the names that look misspelt and that some host may reach. They are no errors, since it may be that none does.
func (t *Template) Slips(scope Scope) (all []diag.Problem) {
	s := newSpeller(scope, t.uses, t.main)
	// Most templates have no such name anywhere, which is quicker to tell.
	if !slices.ContainsFunc(t.uses.paths, func(p path) bool {
		s.frame.source = p.source
		return !p.asked && s.fault(p, true) != ""
	}) {
		return nil
	}
	for _, source := range t.sources {
		s = newSpeller(scope, t.uses, source)
		s.walk(reach{guarded: true}, source.Body)
		for _, found := range s.found[:min(len(s.found), diag.MaxProblems)] {
			all = append(all, diag.Problem{At: Position(source.Name, source.Source, found.Offset), Message: found.Message + ": a host that gets this far will fail"})
		}
	}
	return all
}
