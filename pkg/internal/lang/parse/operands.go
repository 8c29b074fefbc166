package parse

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

func (p *parser) postfix() Node {
	start := p.token.Start
	for n := p.primary(); ; {
		switch {
		case p.accepts("."):
			if p.lengthen(); p.token.kind == tokenLiteral && p.token.value.Kind == object.Int {
				key := p.primary()
				n = &Index{p.from(start), n, key}
			} else {
				name := p.name("a name after the dot")
				n = &Attribute{p.from(start), n, name}
			}
		case p.accepts("["):
			p.lengthen()
			n = nested(p, func() Node { return p.subscript(n, start) })
		case p.sees("("):
			n = p.call(n, start)
		default:
			return n
		}
	}
}

func (p *parser) subscript(x Node, start int) Node {
	part := func() Node {
		if p.sees(":") || p.sees("]") {
			return nil
		}
		return p.expression()
	}
	from := part()
	if from != nil && p.accepts("]") {
		return &Index{p.from(start), x, from}
	}
	if !p.accepts(":") {
		p.unexpected("a key and ], or a slice")
	}
	n := &Slice{X: x, From: from, To: part()}
	if p.accepts(":") {
		n.By = part()
	}
	p.expect("]")
	n.Span = p.from(start)
	return n
}

func (p *parser) primary() Node {
	t := p.token
	if p.terms++; p.terms > maxTerms {
		fail(t.Start, "the expressions have more than the limit of %d terms", maxTerms)
	}
	switch {
	case t.kind == tokenName:
		p.advance()
		switch t.text {
		case "true", "True", "false", "False":
			return &Literal{t.Span, object.Boolean(strings.EqualFold(t.text, "true"))}
		case "none", "None":
			return &Literal{t.Span, object.None}
		}
		return &Name{Span: t.Span, Name: t.text}
	case t.kind == tokenLiteral && t.value.Kind == object.String:
		var text strings.Builder
		for p.token.kind == tokenLiteral && p.token.value.Kind == object.String {
			text.WriteString(p.advance().value.Text)
		}
		return &Literal{p.from(t.Start), object.Text(text.String()).AsLiteral()}
	case t.kind == tokenLiteral:
		return &Literal{t.Span, p.advance().value.AsLiteral()}
	case p.accepts("("):
		if p.accepts(")") {
			return &List{p.from(t.Start), nil, object.Tuple}
		}
		n := nested(p, func() Node { return p.tuple(p.expression) })
		if !p.accepts(")") {
			p.unexpected("an operator or )")
		}
		return n
	case p.accepts("["):
		n := &List{}
		p.separated("]", func() { n.Items = append(n.Items, p.expression()) })
		n.Span = p.from(t.Start)
		return n
	case p.accepts("{"):
		n := &Map{}
		p.separated("}", func() {
			n.Keys = append(n.Keys, p.expression())
			p.expect(":")
			n.Values = append(n.Values, p.expression())
		})
		n.Span = p.from(t.Start)
		return n
	}
	p.unexpected("a name, a quoted string, a number, true or false")
	return nil
}

// separated reads items with commas between them, and the bracket that closes them.
func (p *parser) separated(closer string, item func()) {
	chain, longest := p.chain, p.chain
	for !p.accepts(closer) {
		p.chain = chain
		nested(p, func() bool { item(); return true })
		if longest = max(longest, p.chain); !p.sees(closer) && !p.accepts(",") {
			p.unexpected("a comma or " + closer)
		}
	}
	p.chain = longest
}

// tuple reads one item, or a tuple that needs no parentheses.
func (p *parser) tuple(item func() Node) Node {
	start := p.token.Start
	first := item()
	if !p.sees(",") {
		return first
	}
	items := []Node{first}
	for p.accepts(",") && p.token.kind != tokenClose && !p.sees(")") && !p.sees("in") && !p.sees("recursive") {
		items = append(items, item())
	}
	return &List{p.from(start), items, object.Tuple}
}

func (p *parser) call(x Node, start int) Node {
	p.lengthen()
	arguments := p.arguments()
	return &Call{p.from(start), x, arguments}
}

func (p *parser) arguments() (a Arguments) {
	p.expect("(")
	p.separated(")", func() {
		switch {
		case a.SpreadNamed != nil:
			p.unexpected(") after **")
		case p.accepts("**"):
			a.SpreadNamed = p.expression()
		case a.Spread == nil && p.accepts("*"):
			a.Spread = p.expression()
		case p.token.kind == tokenName && p.peek().text == "=":
			name := p.advance().text
			p.advance()
			a.Named = append(a.Named, Named{name, p.expression()})
		case a.Spread != nil || a.Named != nil:
			p.unexpected("name=value, since the argument before has a name")
		default:
			a.Positional = append(a.Positional, p.expression())
		}
	})
	return a
}
