package expr

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

const (
	// maxDepth counts parentheses and negations within each other.
	maxDepth = 100
	// maxTerms counts the names and literals in the expressions of one text.
	maxTerms = 500_000
)

// node is an operator with operands, a name with a path, or else a literal.
type node struct {
	offset   int
	operator string
	operands []*node
	path     []string
	literal  *value.Value
}

type parser struct {
	text                 string
	offset, depth, terms int
}

func parseBare(source string) (*node, error) {
	p := parser{text: source}
	if p.sees(opening) {
		return nil, errorAt(p.offset, "a condition is a bare expression: leave out the {{ }}")
	}
	n, err := p.expression()
	if p.skipSpace(); err == nil && p.offset < len(source) {
		return nil, p.unexpected("an operator or the end")
	}
	return n, err
}

func (p *parser) rest() string { return p.text[p.offset:] }

func (p *parser) skipSpace() {
	p.offset = len(p.text) - len(strings.TrimLeft(p.rest(), " \t\r\n"))
}

func (p *parser) sees(token string) bool {
	p.skipSpace()
	return strings.HasPrefix(p.rest(), token)
}

func (p *parser) takes(token string) bool {
	if !p.sees(token) {
		return false
	}
	p.offset += len(token)
	return true
}

// habits are what people bring from other languages.
var habits = [][2]string{
	{"and ", "write && for and"}, {"or ", "write || for or"}, {"=", "write == to compare"}, {"&", "write && for and"},
	{"|", "write || for or; filters need a template with engine: jinja"}, {"[", "write .name to reach into a map"},
}

func (p *parser) unexpected(want string) error {
	for _, habit := range habits {
		if p.sees(habit[0]) {
			return errorAt(p.offset, "invalid expression: expected %s (%s)", want, habit[1])
		}
	}
	return errorAt(p.offset, "invalid expression: expected %s", want)
}

func (p *parser) expression() (*node, error) {
	return p.chain("||", func() (*node, error) { return p.chain("&&", p.comparison) })
}

// chain keeps a || b || c flat, so that length is not depth.
func (p *parser) chain(operator string, operand func() (*node, error)) (*node, error) {
	first, err := operand()
	if err != nil || !p.sees(operator) {
		return first, err
	}
	n := &node{offset: p.offset, operator: operator, operands: []*node{first}}
	for p.takes(operator) {
		next, err := operand()
		if err != nil {
			return nil, err
		}
		n.operands = append(n.operands, next)
	}
	return n, nil
}

func (p *parser) comparison() (*node, error) {
	left, err := p.term()
	if err != nil {
		return nil, err
	}
	for _, operator := range [...]string{"==", "!=", "<=", ">=", "<", ">"} {
		if p.takes(operator) {
			offset := p.offset - len(operator)
			right, err := p.term()
			return &node{offset: offset, operator: operator, operands: []*node{left, right}}, err
		}
	}
	return left, nil
}

func (p *parser) term() (*node, error) {
	p.skipSpace()
	offset := p.offset
	defer func() { p.depth-- }()
	if p.depth++; p.depth > maxDepth+1 {
		return nil, errorAt(offset, "the expression is nested deeper than the limit of %d levels", maxDepth)
	}
	if p.terms++; p.terms > maxTerms {
		return nil, errorAt(offset, "the expressions have more than the limit of %d terms", maxTerms)
	}
	switch {
	case p.takes("!"):
		operand, err := p.term()
		return &node{offset: offset, operator: "!", operands: []*node{operand}}, err
	case p.takes("("):
		inner, err := p.expression()
		if err == nil && !p.takes(")") {
			err = p.unexpected("an operator or )")
		}
		return inner, err
	}
	return p.atom()
}
