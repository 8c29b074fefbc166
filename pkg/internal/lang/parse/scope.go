package parse

// Jinja settles what a name means when it compiles a template, one scope at a time. This file
// works out the part of that which looking names up while rendering would get wrong.

// binding is what the first mention of a name in a scope makes of it.
type binding uint8

const (
	// outside is a name that may come from the data.
	outside binding = iota + 1
	// own is a parameter, or a name that is set before anything else mentions it.
	own
)

type scope struct {
	parent *scope
	body   *Body
	names  map[string]binding
	// assigned gathers every name that the file sets anywhere.
	assigned map[string]bool
	// branches counts the if tags around what is being visited.
	branches int
	// later holds the inner scopes, which see all of this one.
	later []func()
}

func (s *scope) find(name string) binding {
	for ; s != nil; s = s.parent {
		if b := s.names[name]; b != 0 {
			return b
		}
	}
	return 0
}

// resolve works through a scope within s, which starts with the targets and then evaluates the nodes.
func (s *scope) resolve(body *Body, targets []Target, nodes ...Node) *scope {
	inner := &scope{parent: s, body: body, names: map[string]binding{}, assigned: s.assigned}
	for _, target := range targets {
		target.each(func(name string) { inner.names[name], s.assigned[name] = own, true })
	}
	for _, n := range nodes {
		Walk(n, inner.visit)
	}
	for _, resolve := range inner.later {
		resolve()
	}
	return inner
}

func (s *scope) nest(body *Body, targets []Target, nodes ...Node) {
	s.later = append(s.later, func() { s.resolve(body, targets, nodes...) })
}

func (t Target) each(visit func(name string)) {
	if t.Name != "" && t.Attribute == "" {
		visit(t.Name)
	}
	for _, part := range t.Parts {
		part.each(visit)
	}
}

func (s *scope) set(name string) {
	s.assigned[name] = true
	switch {
	case s.find(name) != 0:
	case s.branches > 0:
		s.names[name] = outside
	default:
		s.names[name], s.body.Hidden = own, append(s.body.Hidden, name)
	}
}

func (s *scope) visit(n Node) bool {
	switch n := n.(type) {
	case *Name:
		if s.find(n.Name) == 0 {
			s.names[n.Name] = outside
		}
		n.Local = s.find(n.Name) == own
	case *If:
		s.branches++
		for _, child := range Children(n) {
			Walk(child, s.visit)
		}
		s.branches--
	case *Set:
		Walk(n.X, s.visit)
		n.Target.each(s.set)
	case *Load:
		Walk(n.X, s.visit)
		for _, imported := range n.Imports {
			s.set(imported.As)
		}
	case *For:
		Walk(n.X, s.visit)
		s.nest(nil, []Target{n.Target}, n.Test)
		s.nest(n.Body, []Target{n.Target, {Name: "loop"}}, n.Body)
		if n.Else != nil {
			s.nest(n.Else, nil, n.Else)
		}
	case *With:
		for _, v := range n.Values {
			Walk(v, s.visit)
		}
		s.nest(n.Body, n.Targets, n.Body)
	case *Capture:
		s.nest(n.Body, nil, n.Body, n.Filters)
	case *Autoescape:
		s.nest(n.Body, nil, n.Body)
	case *Macro:
		targets := []Target{{Name: "caller"}, {Name: "varargs"}, {Name: "kwargs"}}
		for _, parameter := range n.Parameters {
			targets = append(targets, Target{Name: parameter.Name})
		}
		s.nest(n.Body, targets, Children(n)...)
	case *Block:
		(&scope{assigned: s.assigned}).resolve(n.Body, []Target{{Name: "self"}, {Name: "super"}}, n.Body)
	default:
		return true
	}
	return false
}
