package parse

import (
	"slices"
	"strings"
)

// This file has the tags with which templates are put together: macros, blocks and other files.

func (p *parser) parameters() (all []Named) {
	p.expect("(")
	p.separated(")", func() {
		start := p.token.Start
		parameter := Named{Name: p.name("a parameter's name")}
		if p.accepts("=") {
			parameter.X = p.expression()
		} else if len(all) > 0 && all[len(all)-1].X != nil {
			p.unexpected("a default, since the parameter before has one")
		}
		const maxParameters = 1000
		if len(all) == maxParameters || slices.ContainsFunc(all, func(other Named) bool { return other.Name == parameter.Name }) {
			fail(start, "invalid Jinja: this parameter is there twice, or is past the limit of %d", maxParameters)
		}
		all = append(all, parameter)
	})
	return all
}

func (p *parser) macro(at Span, name string, parameters []Named) *Macro {
	n := &Macro{Span: at, Name: name, Parameters: parameters}
	p.within.looping = false
	n.Body, _ = p.body()
	implicit := func(name string) bool {
		return mentions(n.Body, name) && !slices.ContainsFunc(parameters, func(p Named) bool { return p.Name == name })
	}
	n.HasCaller, n.HasVarargs, n.HasKwargs = implicit("caller"), implicit("varargs"), implicit("kwargs")
	return n
}

func (p *parser) callTag(at Span) Node {
	var parameters []Named
	if p.sees("(") {
		parameters = p.parameters()
	}
	call, ok := p.expression().(*Call)
	if !ok {
		fail(at.Start, "invalid Jinja: call needs a macro and its arguments, as in call row(1)")
	}
	call.Named = append(call.Named, Named{"caller", p.macro(at, "caller", parameters)})
	return &Emit{at, call}
}

func (p *parser) blockTag(at Span) Node {
	n := &Block{Span: at, Name: p.name("the block's name"), Scoped: p.accepts("scoped"), Required: p.accepts("required")}
	if p.file.Blocks[n.Name] != nil {
		fail(at.Start, "invalid Jinja: the block %s is defined twice", n.Name)
	}
	p.file.Blocks[n.Name] = n
	p.within.looping, p.within.escaping = false, false
	n.Body, _ = p.body()
	p.accepts(n.Name)
	for _, inner := range n.Body.Nodes {
		if text, ok := inner.(*Text); n.Required && (!ok || strings.TrimSpace(text.Text) != "") {
			fail(at.Start, "invalid Jinja: a required block may hold only comments and white space")
		}
	}
	return n
}

func (p *parser) loadTag(at Span, tag string) Node {
	n := &Load{Span: at, Tag: tag, X: p.expression(), WithContext: tag == "include"}
	switch tag {
	case "extends":
		if p.within.scoped {
			fail(at.Start, "invalid Jinja: extends belongs at the top of the template, or in an if there")
		}
		return n
	case "include":
		n.IgnoreMissing = p.acceptsPair("ignore", "missing")
	case "import":
		p.expect("as")
		n.Imports = []Import{{As: p.name("a name for the file")}}
	case "from":
		p.expect("import")
		for more := true; more; more = p.accepts(",") && p.peek().text != "context" {
			n.Imports = append(n.Imports, p.imported())
		}
	}
	if p.acceptsPair("with", "context") {
		n.WithContext = true
	} else if p.acceptsPair("without", "context") {
		n.WithContext = false
	}
	return n
}

func (p *parser) imported() Import {
	if strings.HasPrefix(p.token.text, "_") {
		p.unexpected("a name that does not start with _, which is private to its file")
	}
	name := p.name("a name to import")
	if p.accepts("as") {
		return Import{name, p.name("a name after as")}
	}
	return Import{name, name}
}
