package parse

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// The functions of this file go from the loosest operator to the tightest.

func (p *parser) expression() Node {
	start := p.token.Start
	n := p.or()
	for p.accepts("if") {
		p.lengthen()
		choice := &Choice{Then: n, Test: p.or()}
		if p.accepts("else") {
			choice.Else = p.expression()
		} else if p.Dialect == object.Strict {
			p.unexpected("else")
		}
		choice.Span, n = p.from(start), choice
	}
	return n
}

func (p *parser) or() Node  { return p.logic("or", "||", p.and) }
func (p *parser) and() Node { return p.logic("and", "&&", p.not) }

func (p *parser) logic(word, symbol string, operand func() Node) Node {
	sees := func() bool { return p.sees(word) || p.Dialect == object.Strict && p.sees(symbol) }
	start, chain := p.token.Start, p.chain
	first := operand()
	if !sees() {
		return first
	}
	n, longest := &Logic{Operator: p.token.text, IsOr: word == "or", Operands: []Node{first}}, p.chain
	for sees() {
		p.advance()
		p.chain = chain // operands stand side by side, so their lengths do not add up
		n.Operands, longest = append(n.Operands, operand()), max(longest, p.chain)
	}
	n.Span, p.chain = p.from(start), longest
	return n
}

func (p *parser) not() Node {
	if start := p.token.Start; p.accepts("not") {
		x := nested(p, p.not)
		return &Unary{p.from(start), "not", x}
	}
	return p.comparison()
}

func (p *parser) comparison() Node {
	start := p.token.Start
	left := p.arithmetic(p.concat, "+", "-")
	var rest []Operation
	for {
		operation := Operation{Operator: p.token.text, At: p.token.Start}
		if p.acceptsPair("not", "in") {
			operation.Operator = "not in"
		} else if !slices.ContainsFunc([]string{"==", "!=", "<", "<=", ">", ">=", "in"}, p.accepts) {
			break
		}
		operation.Right = p.arithmetic(p.concat, "+", "-")
		rest = append(rest, operation)
	}
	if rest == nil {
		return left
	}
	return &Compare{p.from(start), left, rest}
}

func (p *parser) concat() Node {
	start := p.token.Start
	first := p.arithmetic(p.power, "*", "/", "//", "%")
	if !p.sees("~") {
		return first
	}
	parts := []Node{first}
	for p.accepts("~") {
		parts = append(parts, p.arithmetic(p.power, "*", "/", "//", "%"))
	}
	return &Concat{p.from(start), parts, p.within.escaping}
}

func (p *parser) power() Node { return p.arithmetic(p.filtered, "**") }

func (p *parser) arithmetic(operand func() Node, operators ...string) Node {
	start := p.token.Start
	n := operand()
	for slices.ContainsFunc(operators, p.sees) {
		p.lengthen()
		t := p.advance()
		right := operand()
		folded := t.text == "**" && p.Dialect != object.Strict && hasName(right) && !hasName(n)
		n = &Binary{p.from(start), n, Operation{t.text, t.Start, right}, folded}
	}
	return n
}

func hasName(n Node) bool {
	return has(n, func(n Node) bool { _, ok := n.(*Name); return ok })
}

func (p *parser) filtered() Node {
	start := p.token.Start
	if p.Dialect == object.Strict && p.accepts("!") {
		x := nested(p, p.filtered)
		return &Unary{p.from(start), "!", x}
	}
	for n := p.signed(); ; {
		switch {
		case p.accepts("|"):
			n = p.filter(n, start)
		case p.accepts("is"):
			n = p.test(n, start)
		case p.sees("("):
			n = p.call(n, start)
		default:
			return n
		}
	}
}

func (p *parser) signed() Node {
	start, sign := p.token.Start, p.token.text
	if !p.accepts("-") && !p.accepts("+") {
		return p.postfix()
	}
	x := nested(p, p.signed)
	if literal, ok := x.(*Literal); ok && p.Dialect == object.Strict && sign == "-" && literal.Start == start+1 && literal.Value.Text != "" {
		if v := literal.Value; (v.Kind == object.Int || v.Kind == object.Float) && v.Text[0] != '-' {
			return &Literal{p.from(start), object.Typed(sign + v.Text)}
		}
	}
	return &Unary{p.from(start), sign, x}
}

func (p *parser) filter(x Node, start int) *Filter {
	p.lengthen()
	n := &Filter{X: x, NameAt: p.token.Start}
	for n.Name = p.name("the name of a filter or a test"); p.accepts("."); {
		n.Name += "." + p.name("a name after the dot")
		p.lengthen()
	}
	if p.sees("(") {
		n.Arguments = p.arguments()
	}
	n.Span = p.from(start)
	return n
}

func (p *parser) test(x Node, start int) Node {
	negated := p.accepts("not")
	n := p.filter(x, start)
	n.IsTest = true
	// One argument may follow with no parentheses. Jinja takes even the if of a choice for it, and then fails.
	isOperand := p.token.kind == tokenName || p.token.kind == tokenLiteral || p.sees("[") || p.sees("{")
	isOperator := p.sees("else") || p.sees("or") || p.sees("and") || p.Dialect == object.Strict && p.sees("if")
	if isOperand && !isOperator && p.source[p.end-1] != ')' {
		if p.sees("is") {
			p.unexpected("parentheses around the first of two tests")
		}
		n.Positional = []Node{p.postfix()}
		n.Span = p.from(start)
	}
	if negated {
		return &Unary{n.Span, "not", n}
	}
	return n
}
