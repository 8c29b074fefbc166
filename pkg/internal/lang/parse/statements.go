package parse

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// surroundings is what the tags around a statement allow it.
type surroundings struct {
	// tag is the innermost, which starts at start and ends with one of ends.
	tag   string
	start int
	ends  []string
	// scoped is off at the top of the file, and in an if there.
	scoped, looping, escaping bool
}

var tagNames = strings.Fields("autoescape block break call continue do extends filter for from if import include macro print raw set with")

// statements reads up to the name in the tag that ends them, or to the end of the file.
func (p *parser) statements() (nodes []Node) {
	for {
		p.chain = 0
		switch t := p.advance(); t.kind {
		case tokenEnd:
			if w := p.within; w.tag != "" {
				fail(w.start, "invalid Jinja: this %s has no end%[1]s", w.tag)
			}
			return nodes
		case tokenText:
			nodes = append(nodes, &Text{t.Span, strings.ReplaceAll(t.text, "\n", p.Newline)})
		case tokenPrint:
			x := p.tuple(p.expression)
			nodes = append(nodes, &Print{p.from(t.Start), x, p.within.escaping})
			p.close()
		default:
			if slices.ContainsFunc(p.within.ends, p.sees) {
				return nodes
			}
			nodes = append(nodes, p.statement(t.Start))
			p.close()
		}
	}
}

func (p *parser) close() {
	if p.token.kind != tokenClose {
		p.unexpected("an operator or the end of the tag")
	}
	p.advance()
}

// branch reads the end of a tag and the statements after it, and returns the name of the tag that ends them.
func (p *parser) branch(others ...string) (nodes []Node, end string) {
	p.accepts(":")
	p.close()
	p.within.ends = append(others, "end"+p.within.tag)
	nodes = nested(p, p.statements)
	return nodes, p.advance().text
}

// body is [parser.branch] for statements with a scope of their own.
func (p *parser) body(others ...string) (_ *Body, end string) {
	p.within.scoped = true
	nodes, end := p.branch(others...)
	return &Body{Nodes: nodes}, end
}

func (p *parser) statement(start int) Node {
	outer := p.within
	defer func() { p.within = outer }()
	tag := p.name("the name of a tag")
	at := p.from(start)
	p.within.tag, p.within.start = tag, start
	switch tag {
	case "if":
		return p.ifTag(at)
	case "for":
		return p.forTag(at)
	case "break", "continue":
		if !outer.looping {
			fail(start, "invalid Jinja: %s belongs right within a for", tag)
		}
		return &Jump{at, tag == "break"}
	case "set":
		return p.setTag(at)
	case "with":
		return p.withTag(at)
	case "do":
		return &Do{at, p.tuple(p.expression)}
	case "print":
		return &Print{at, p.expression(), outer.escaping}
	case "filter":
		return &Emit{at, p.capture(at, p.filter(nil, p.token.Start))}
	case "autoescape":
		return p.autoescapeTag(at)
	case "macro":
		name := p.name("the macro's name")
		return &Set{at, Target{Name: name}, p.macro(at, name, p.parameters())}
	case "call":
		return p.callTag(at)
	case "block":
		return p.blockTag(at)
	case "extends", "include", "import", "from":
		return p.loadTag(at, tag)
	}
	if strings.HasPrefix(tag, "end") || tag == "else" || tag == "elif" {
		if outer.tag == "" {
			fail(start, "invalid Jinja: this %s belongs to no open tag", tag)
		}
		fail(start, "invalid Jinja: expected end%s, not %s", outer.tag, tag)
	}
	fail(start, "invalid Jinja: unknown tag %s%s", tag, diag.Hint(tag, slices.Concat(outer.ends, tagNames)))
	return nil
}

func (p *parser) ifTag(at Span) Node {
	n := &If{Span: at}
	for end := "elif"; end != "endif"; {
		var nodes []Node
		if end == "elif" {
			n.Tests = append(n.Tests, p.tuple(p.or))
			nodes, end = p.branch("elif", "else")
		} else {
			nodes, end = p.branch()
		}
		n.Branches = append(n.Branches, nodes)
	}
	return n
}

func (p *parser) forTag(at Span) Node {
	n := &For{Span: at, Target: p.target(p.tuple(p.primary))}
	p.expect("in")
	if n.X = p.tuple(p.or); p.accepts("if") {
		n.Test = p.expression()
	}
	n.Recursive = p.accepts("recursive")
	looping, end := p.within.looping && !n.Recursive, ""
	p.within.looping = true
	if n.Body, end = p.body("else"); end == "else" {
		p.within.looping = looping
		n.Else, _ = p.body()
	}
	n.HasLoop = n.Recursive || mentions(n.Body, "loop") || has(n.Body, func(n Node) bool {
		block, isBlock := n.(*Block)
		_, isLoad := n.(*Load)
		return isBlock && block.Scoped || isLoad && p.Dialect == object.Jinja
	})
	return n
}

// target reads an expression as something to assign to.
func (p *parser) target(n Node) (t Target) {
	if name, ok := n.(*Name); ok && (name.Name != "loop" || !p.within.looping && p.within.tag != "for") {
		return Target{Name: name.Name}
	}
	tuple, ok := n.(*List)
	if !ok || tuple.Flavor != object.Tuple {
		fail(n.Where().Start, "invalid Jinja: cannot assign to this")
	}
	for _, item := range tuple.Items {
		t.Parts = append(t.Parts, p.target(item))
	}
	return t
}

func (p *parser) setTag(at Span) Node {
	n := &Set{Span: at, Target: p.target(p.tuple(p.primary))}
	if n.Target.Name != "" && p.accepts(".") {
		n.Target.Attribute = p.name("a name after the dot")
	}
	if p.accepts("=") {
		n.X = p.tuple(p.expression)
	} else {
		n.X = p.capture(at, nil)
	}
	return n
}

func (p *parser) capture(at Span, filters Node) Node {
	for p.accepts("|") {
		filters = p.filter(filters, at.Start)
	}
	n := &Capture{Span: at, Filters: filters, Escaping: p.within.escaping, IsPrinted: p.within.tag == "filter"}
	n.Body, _ = p.body()
	return n
}

func (p *parser) withTag(at Span) Node {
	n := &With{Span: at}
	for more := p.token.kind != tokenClose; more; more = p.accepts(",") {
		n.Targets = append(n.Targets, p.target(p.tuple(p.primary)))
		p.expect("=")
		n.Values = append(n.Values, p.expression())
	}
	n.Body, _ = p.body()
	return n
}

func (p *parser) autoescapeTag(at Span) Node {
	literal, ok := p.expression().(*Literal)
	if !ok || literal.Value.Kind != object.Bool {
		fail(at.Start, "autoescape takes true or false")
	}
	n := &Autoescape{Span: at, On: literal.Value.Int() != 0}
	if n.On && p.Dialect == object.Ansible {
		fail(at.Start, "Ansible does not escape what autoescape prints (use the escape filter)")
	}
	p.within.escaping = n.On
	n.Body, _ = p.body()
	return n
}
