// Package parse owns turning expressions and templates into trees, in all three dialects.
package parse

import (
	"fmt"
	"strings"
)

const (
	// maxNesting counts brackets, signs and tags within each other.
	maxNesting = 100
	// maxChain counts the operators, filters and dots that one expression applies in a row. Each is a level of its tree.
	maxChain = 10_000
	// maxTerms counts the names and literals in one text.
	maxTerms = 500_000
)

// Opening starts an expression in the strict dialect, unless a backslash is before it.
const Opening, Closing, EscapedOpening = "{{", "}}", `\{{`

// Error is a fault at a place in a source.
type Error struct {
	// Offset is in bytes.
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

func fail(offset int, format string, args ...any) {
	panic(&Error{Offset: offset, Message: fmt.Sprintf(format, args...)})
}

func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case *Error:
		*err = p
	default:
		panic(p)
	}
}

// Expression parses a bare expression of the strict dialect.
func Expression(source string) (n Node, err error) {
	defer catch(&err)
	p := parser{lexer: lexer{Settings: &strict, source: source, inside: true}}
	if p.skipSpace(); strings.HasPrefix(p.rest(), Opening) {
		fail(p.offset, "a condition is a bare expression: leave out the {{ }}")
	}
	p.advance()
	if n = p.expression(); p.token.kind != tokenEnd {
		p.unexpected("an operator or the end")
	}
	return n, nil
}

// Interpolation parses text of the strict dialect, into [Text] and [Print] nodes.
func Interpolation(source string) (nodes []Node, err error) {
	defer func() {
		if fault, ok := err.(*Error); ok && !strings.HasSuffix(fault.Message, ")") {
			fault.Message += ` (write \{{ for a literal {{)`
		}
	}()
	defer catch(&err)
	p := parser{lexer: lexer{Settings: &strict, source: source, closer: Closing}}
	literal := 0
	addText := func(end int) {
		if end > literal {
			nodes = append(nodes, &Text{Span{literal, end}, strings.ReplaceAll(source[literal:end], EscapedOpening, Opening)})
		}
	}
	for {
		gap := strings.Index(p.rest(), Opening)
		if gap < 0 {
			addText(len(source))
			return nodes, nil
		}
		start := p.offset + gap
		if p.offset = start + len(Opening); gap > 0 && source[start-1] == '\\' {
			continue
		}
		addText(start)
		p.inside, p.chain = true, 0
		p.advance()
		x := p.expression()
		if p.token.kind != tokenClose {
			p.unexpected("an operator or }}")
		}
		nodes, literal = append(nodes, &Print{Span: Span{start, p.offset}, X: x}), p.offset
	}
}

// File is a parsed template of the Jinja or the Ansible dialect.
type File struct {
	// Source has every line ending as \n. All spans refer to it.
	Source string
	Body   *Body
	Blocks map[string]*Block
	// Assigned holds every name that the file sets, in any scope.
	Assigned map[string]bool
	// AtTop holds the names that its outermost scope takes from the data.
	AtTop map[string]bool
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Template parses a template, from the byte start on. With an error it still returns the Source.
func Template(source string, start int, settings *Settings) (f *File, err error) {
	defer catch(&err)
	head := lineEndings.Replace(source[:start])
	f = &File{Source: head + lineEndings.Replace(source[start:]), Blocks: map[string]*Block{}, Assigned: map[string]bool{}}
	if !settings.KeepsLastNewline && len(f.Source) > len(head) {
		f.Source = strings.TrimSuffix(f.Source, "\n")
	}
	p := parser{lexer: lexer{Settings: settings, source: f.Source, offset: len(head)}, file: f}
	p.advance()
	f.Body = &Body{Nodes: p.statements()}
	top := (&scope{assigned: f.Assigned}).resolve(f.Body, []Target{{Name: "self"}}, f.Body)
	f.AtTop = map[string]bool{}
	for name, b := range top.names {
		f.AtTop[name] = b == outside
	}
	return f, nil
}

type parser struct {
	lexer
	token token
	// end is where the token before this one ended.
	end                   int
	nesting, chain, terms int
	file                  *File
	within                surroundings
}

func (p *parser) advance() token {
	t := p.token
	p.end, p.token = t.End, p.next()
	return t
}

func (p *parser) peek() token {
	ahead := p.lexer
	return ahead.next()
}

func (p *parser) from(start int) Span { return Span{start, p.end} }

// sees reports whether the token is this operator or word.
func (p *parser) sees(text string) bool {
	return p.token.text == text && (p.token.kind == tokenName || p.token.kind == tokenOperator)
}

func (p *parser) accepts(text string) bool {
	found := p.sees(text)
	if found {
		p.advance()
	}
	return found
}

// acceptsPair reads two words, or neither.
func (p *parser) acceptsPair(first, second string) bool {
	return p.sees(first) && p.peek().text == second && p.accepts(first) && p.accepts(second)
}

func (p *parser) expect(text string) {
	if !p.accepts(text) {
		p.unexpected(text)
	}
}

func (p *parser) name(what string) string {
	if p.token.kind != tokenName {
		p.unexpected(what)
	}
	return p.advance().text
}

// habits are what people bring from other languages.
var habits = map[string]string{
	"=": " (write == to compare)", "&": " (write and)", "&&": " (write and)", "||": " (write or)", "!": " (write not)", "?": " (write a if b else c)",
}

func (p *parser) unexpected(want string) {
	fail(p.token.Start, "%s: expected %s%s", p.invalid(), want, habits[p.token.text])
}

// nested parses one level further in.
func nested[T any](p *parser, parse func() T) T {
	if p.nesting++; p.nesting > maxNesting {
		fail(p.token.Start, "this is nested deeper than the limit of %d levels", maxNesting)
	}
	result := parse()
	p.nesting--
	return result
}

// lengthen counts one more link of a chain.
func (p *parser) lengthen() {
	if p.chain++; p.chain > maxChain {
		fail(p.token.Start, "the expression has more than the limit of %d operators, filters and dots", maxChain)
	}
}
