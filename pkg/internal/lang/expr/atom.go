package expr

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

var numeral = regexp.MustCompile(`^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?`)

// atom reads a literal or a name.
func (p *parser) atom() (*node, error) {
	n := &node{offset: p.offset}
	first, _ := utf8.DecodeRuneInString(p.rest())
	switch {
	case first == '"' || first == '\'':
		text, err := p.quoted()
		n.literal = new(value.Text(text))
		return n, err
	case first == '_' || unicode.IsLetter(first):
		return n, p.name(n)
	}
	digits := numeral.FindString(p.rest())
	if _, err := strconv.ParseFloat(digits, 64); err != nil {
		return nil, p.unexpected("a name, a quoted string, a number, true or false")
	}
	p.offset += len(digits)
	n.literal = &value.Value{Kind: value.Number, Text: digits}
	return n, nil
}

func (p *parser) name(n *node) error {
	for {
		// The language has no subtraction, so a dash can be part of a name.
		after := strings.TrimLeftFunc(p.rest(), func(r rune) bool { return r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		word := p.text[p.offset : len(p.text)-len(after)]
		if word == "" {
			return p.unexpected("a name after the dot")
		}
		p.offset += len(word)
		if n.path = append(n.path, word); len(n.path) > maxDepth {
			return errorAt(n.offset, "the name has more than the limit of %d parts", maxDepth)
		}
		if !strings.HasPrefix(after, ".") {
			break
		}
		p.offset++
	}
	if len(n.path) > 1 {
		return nil
	}
	switch word := n.path[0]; word {
	case "true", "True", "false", "False":
		n.path, n.literal = nil, new(value.Boolean(strings.EqualFold(word, "true")))
	case "not":
		return errorAt(n.offset, "invalid expression: write ! for not")
	}
	return nil
}

func (p *parser) quoted() (string, error) {
	start, quote := p.offset, p.text[p.offset]
	var text []byte
	for p.offset++; p.offset < len(p.text); {
		switch rest := p.rest(); {
		case rest[0] == quote:
			p.offset++
			return string(text), nil
		case rest[0] != '\\':
			text = append(text, rest[0])
			p.offset++
		case strings.HasPrefix(rest, `\"`), strings.HasPrefix(rest, `\'`):
			text = append(text, rest[1])
			p.offset += 2
		default:
			r, wide, tail, err := strconv.UnquoteChar(rest, quote)
			if err != nil {
				return "", errorAt(p.offset, `invalid expression: unknown escape in a string (write \\ for a backslash)`)
			}
			if wide {
				text = utf8.AppendRune(text, r)
			} else {
				text = append(text, byte(r))
			}
			p.offset = len(p.text) - len(tail)
		}
	}
	return "", errorAt(start, "invalid expression: a string is never closed")
}
