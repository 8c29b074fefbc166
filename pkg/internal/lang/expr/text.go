package expr

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

const (
	opening, closing = "{{", "}}"
	escapedOpening   = `\{{`
)

// MaxOutput is the most bytes that one text, or all those in one value, may render to.
const MaxOutput = 64 << 20

func tooLong(offset int) error {
	return errorAt(offset, "the text grows past the limit of %d MiB", MaxOutput>>20)
}

// Text is text with {{ }} in it, parsed.
type Text []part

// part is an expression with its source, braces included, or else literal text.
type part struct {
	text       string
	expression *node
}

// ParseText splits text into what is literal and what is to be computed.
func ParseText(text string) (Text, error) {
	var parts Text
	p := parser{text: text}
	for literal := 0; ; {
		gap := strings.Index(p.rest(), opening)
		start := p.offset + gap
		if gap < 0 {
			return parts.withLiteral(text[literal:]), nil
		}
		if p.offset = start + len(opening); gap > 0 && text[start-1] == '\\' {
			continue
		}
		n, err := p.expression()
		if err == nil && !p.takes(closing) {
			err = p.unexpected("an operator or }}")
		}
		if fault, ok := err.(*Error); ok {
			if !strings.HasSuffix(fault.Message, ")") {
				fault.Message += ` (write \{{ for a literal {{)`
			}
			return nil, fault
		}
		parts = append(parts.withLiteral(text[literal:start]), part{text[start:p.offset], n})
		literal = p.offset
	}
}

func (t Text) withLiteral(escaped string) Text {
	if escaped == "" {
		return t
	}
	return append(t, part{text: strings.ReplaceAll(escaped, escapedOpening, opening)})
}

// References lists, once each, what the text refers to.
func (t Text) References() []Reference {
	var found references
	found.collectText(t)
	return found.list
}

// Render returns a String, or Unknown if any part is.
func (t Text) Render(s Scope) (value.Value, error) {
	result := value.Text("")
	var out strings.Builder
	for _, p := range t {
		v, err := p.scalar(&s, out.Len())
		if err != nil {
			return value.Value{}, err
		}
		if result.Sensitive = result.Sensitive || v.Sensitive; v.Kind == value.Unknown {
			result.Kind = value.Unknown
		}
		out.WriteString(v.Text)
	}
	if result.Kind == value.String {
		result.Text = out.String()
	}
	return result, nil
}

// isWhole reports whether t is exactly one expression, and so keeps its type.
func (t Text) isWhole() bool { return len(t) == 1 && t[0].expression != nil }

func (p part) eval(s *Scope) (value.Value, error) {
	n := p.expression
	v, err := n.eval(s)
	// Null means unset, and a field must not go unmanaged because a guard held.
	if err == nil && v.Kind == value.Null && n.path[0] == "registers" {
		err = errorAt(n.offset, "cannot use %s: its command did not run (test executed in a when)", strings.Join(n.path, "."))
	}
	return v, err
}

// scalar computes a part that is to follow so many bytes of text.
func (p part) scalar(s *Scope, written int) (value.Value, error) {
	if p.expression == nil {
		return value.Text(p.text), nil
	}
	v, err := p.eval(s)
	switch {
	case err != nil:
	case !v.IsScalar() && v.Kind != value.Unknown:
		err = errorAt(p.expression.offset, "cannot put %s into text: %s is not text, a number or a boolean", v.Kind, strings.Join(p.expression.path, "."))
	case written+len(v.Text) > MaxOutput:
		err = tooLong(p.expression.offset)
	}
	return v, err
}
