package parse

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenText
	tokenPrint
	tokenBlock
	// tokenClose ends a print or a block tag.
	tokenClose
	tokenName
	tokenLiteral
	tokenOperator
)

type token struct {
	Span
	kind  tokenKind
	text  string
	value object.Value
}

// lexer cuts a source into tokens, one at a time. This file has what lies between tags.
type lexer struct {
	*Settings
	source string
	offset int
	// inside says that a tag is open. It started at tagStart, and ends with closer.
	inside, inBlock bool
	tagStart        int
	closer          string
	// brackets counts the open ones, within which no tag ends.
	brackets int
	afterDot bool
}

func (l *lexer) rest() string { return l.source[l.offset:] }

func (l *lexer) skipSpace() {
	l.offset = len(l.source) - len(strings.TrimLeftFunc(l.rest(), object.IsSpace))
}

func (l *lexer) takes(text string) bool {
	found := strings.HasPrefix(l.rest(), text)
	if found {
		l.offset += len(text)
	}
	return found
}

func (l *lexer) next() token {
	for !l.inside && l.offset < len(l.source) {
		if t := l.outside(); t.kind != tokenText || t.text != "" {
			return t
		}
	}
	if !l.inside {
		return token{Span: Span{l.offset, l.offset}}
	}
	return l.word()
}

// findTag returns where the next tag or comment starts, and its opening delimiter.
func (l *lexer) findTag() (start int, opener string) {
	for start = l.offset; start < len(l.source); start++ {
		for _, candidate := range [...]string{l.PrintOpen, l.BlockOpen, l.CommentOpen} {
			if l.source[start] == candidate[0] && len(candidate) > len(opener) && strings.HasPrefix(l.source[start:], candidate) {
				opener = candidate
			}
		}
		if opener != "" {
			break
		}
	}
	return start, opener
}

// outside reads text, which may be empty, or else opens a tag.
func (l *lexer) outside() token {
	start, opener := l.findTag()
	if start > l.offset {
		return l.textBefore(start, opener)
	}
	l.offset += len(opener)
	_ = l.takes("-") || l.takes("+")
	switch {
	case opener == l.CommentOpen:
		l.skipComment(start)
		return token{kind: tokenText}
	case opener == l.BlockOpen && l.takesBare("raw", false):
		return l.raw(start)
	}
	l.inside, l.inBlock, l.tagStart, l.closer = true, opener == l.BlockOpen, start, l.PrintClose
	if l.inBlock {
		l.closer = l.BlockClose
		return token{Span: Span{start, l.offset}, kind: tokenBlock}
	}
	return token{Span: Span{start, l.offset}, kind: tokenPrint}
}

// textBefore reads up to a tag, less the white space that the tag strips.
func (l *lexer) textBefore(end int, opener string) token {
	t := token{Span: Span{l.offset, end}, kind: tokenText, text: l.source[l.offset:end]}
	switch after := l.source[end+len(opener):]; {
	case strings.HasPrefix(after, "-"):
		t.text = strings.TrimRightFunc(t.text, object.IsSpace)
	case l.LstripBlocks && opener != "" && opener != l.PrintOpen && !strings.HasPrefix(after, "+"):
		kept := strings.TrimRightFunc(t.text, func(r rune) bool { return r != '\n' && object.IsSpace(r) })
		if at := l.offset + len(kept); at == 0 || l.source[at-1] == '\n' {
			t.text = kept
		}
	}
	l.offset = end
	return t
}

// takesCloser reads the end of a tag, and the white space that it strips. Only a block or a comment trims its line.
func (l *lexer) takesCloser(closer string, trims bool) bool {
	start := l.offset
	if l.takes("-") && l.takes(closer) {
		l.skipSpace()
		return true
	}
	if l.offset = start; trims && l.takes("+") && l.takes(closer) {
		return true
	}
	if l.offset = start; !l.takes(closer) {
		return false
	}
	if trims && l.TrimBlocks {
		l.takes("\n")
	}
	return true
}

// takesBare reads the rest of a block tag that holds only word.
func (l *lexer) takesBare(word string, trims bool) bool {
	start := l.offset
	if l.skipSpace(); l.takes(word) {
		if l.skipSpace(); l.takesCloser(l.BlockClose, trims) {
			return true
		}
	}
	l.offset = start
	return false
}

func (l *lexer) skipComment(start int) {
	length := strings.Index(l.rest(), l.CommentClose)
	if length < 0 {
		fail(start, "invalid Jinja: this comment is not closed (put text such as ${#list} between {%% raw %%} and {%% endraw %%})")
	}
	if length > 0 && strings.IndexByte("+-", l.rest()[length-1]) >= 0 {
		length--
	}
	l.offset += length
	l.takesCloser(l.CommentClose, true)
}

func (l *lexer) raw(start int) token {
	for probe := *l; ; {
		gap := strings.Index(probe.rest(), l.BlockOpen)
		if gap < 0 {
			fail(start, "invalid Jinja: this raw has no endraw")
		}
		end := probe.offset + gap
		probe.offset = end + len(l.BlockOpen)
		if _ = probe.takes("-") || probe.takes("+"); probe.takesBare("endraw", true) {
			t := l.textBefore(end, l.BlockOpen)
			l.offset = probe.offset
			return t
		}
		probe.offset = end + 1
	}
}
