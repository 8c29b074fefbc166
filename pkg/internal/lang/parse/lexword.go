package parse

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// word reads one token within a tag.
func (l *lexer) word() token {
	l.skipSpace()
	t := token{Span: Span{Start: l.offset}}
	first, _ := utf8.DecodeRuneInString(l.rest())
	isDigit := first >= '0' && first <= '9'
	// What follows a dot in the strict dialect is a key, such as my-var or 2fa.
	isKey := l.afterDot && l.Dialect == object.Strict
	switch {
	case l.offset == len(l.source):
		if l.Dialect != object.Strict {
			fail(l.tagStart, "invalid Jinja: this tag is not closed")
		}
	case l.closes():
		t.kind, l.inside = tokenClose, false
	case first == '_' || unicode.IsLetter(first) || isKey && (unicode.IsDigit(first) || first == '-'):
		after := strings.TrimLeftFunc(l.rest(), func(r rune) bool {
			return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' && isKey
		})
		t.kind, l.offset = tokenName, len(l.source)-len(after)
	case isDigit:
		t.kind, t.value = tokenLiteral, l.number()
	case first == '"' || first == '\'':
		t.kind, t.value = tokenLiteral, object.Text(l.quoted())
	default:
		t.kind = tokenOperator
		l.operator()
	}
	t.End, t.text = l.offset, l.source[t.Start:l.offset]
	l.afterDot = t.text == "."
	return t
}

func (l *lexer) closes() bool {
	switch {
	case l.brackets > 0 || l.closer == "":
		return false
	case l.Dialect == object.Strict:
		return l.takes(l.closer)
	}
	return l.takesCloser(l.closer, l.inBlock)
}

// operator reads one. It takes any other character too, for the parser to refuse.
func (l *lexer) operator() {
	for _, pair := range [...]string{"==", "!=", "<=", ">=", "//", "**", "&&", "||"} {
		if l.takes(pair) {
			return
		}
	}
	r, size := utf8.DecodeRuneInString(l.rest())
	switch l.offset += size; r {
	case '(', '[', '{':
		l.brackets++
	case ')', ']', '}':
		l.brackets--
	}
}

var (
	decimal  = regexp.MustCompile(`^\d+(\.\d+)?([eE][-+]?\d+)?`)
	fraction = regexp.MustCompile(`^\d(_?\d)*((\.\d(_?\d)*)?[eE][-+]?\d(_?\d)*|\.\d(_?\d)*)`)
	integer  = regexp.MustCompile(`^(?i:0b(_?[01])+|0o(_?[0-7])+|0x(_?[\da-f])+|[1-9](_?\d)*|0(_?0)*)`)
)

func (l *lexer) number() object.Value {
	start := l.offset
	if l.Dialect == object.Strict {
		// A plain number keeps the way it was typed. 0x1f and 1_000 are longer, and read as in Jinja.
		if typed := decimal.FindString(l.rest()); len(typed) >= max(len(integer.FindString(l.rest())), len(fraction.FindString(l.rest()))) {
			if _, err := strconv.ParseFloat(typed, 64); err != nil {
				fail(start, "this number is too large")
			}
			l.offset += len(typed)
			return object.Typed(typed)
		}
	}
	if digits := fraction.FindString(l.rest()); digits != "" && !l.afterDot {
		l.offset += len(digits)
		f, err := strconv.ParseFloat(strings.ReplaceAll(digits, "_", ""), 64)
		if err != nil {
			fail(start, "this number is too large")
		}
		return object.Real(f)
	}
	digits := integer.FindString(l.rest())
	var n object.Value
	if err := new(object.Env).Try(func() {
		whole, _ := object.ParseWhole(strings.ReplaceAll(digits, "_", ""), 0)
		n = object.Whole(whole)
	}); err != nil {
		fail(start, "this number is too large")
	}
	l.offset += len(digits)
	return n
}

func (l *lexer) quoted() string {
	start, quote := l.offset, l.source[l.offset]
	var text []byte
	for l.offset++; l.offset < len(l.source); {
		switch rest := l.rest(); {
		case rest[0] == quote:
			l.offset++
			return string(text)
		case rest[0] == '\n' && l.Dialect == object.Ansible:
			text = append(text, l.Newline...)
			l.offset++
		case rest[0] != '\\' || len(rest) == 1:
			text = append(text, rest[0])
			l.offset++
		case rest[1] == '"' || rest[1] == '\'':
			text = append(text, rest[1])
			l.offset += 2
		case l.Dialect == object.Strict:
			text = l.strictEscape(text)
		default:
			text = l.pythonEscape(text)
		}
	}
	fail(start, "%s: a string is never closed", l.invalid())
	return ""
}

// strictEscape takes \xff for a byte, and refuses an escape that it does not know.
func (l *lexer) strictEscape(text []byte) []byte {
	r, wide, tail, err := strconv.UnquoteChar(l.rest(), 0)
	if err != nil {
		fail(l.offset, `invalid expression: unknown escape in a string (write \\ for a backslash)`)
	}
	if l.offset = len(l.source) - len(tail); wide {
		return utf8.AppendRune(text, r)
	}
	return append(text, byte(r))
}

// pythonEscape takes \xff for a letter, and keeps the backslash of an escape that it does not know.
func (l *lexer) pythonEscape(text []byte) []byte {
	after := l.rest()[1:]
	head := after[:min(3, len(after))]
	if octal := len(head) - len(strings.TrimLeft(head, "01234567")); octal > 0 {
		n, _ := strconv.ParseInt(head[:octal], 8, 32)
		l.offset += 1 + octal
		return utf8.AppendRune(text, rune(n))
	}
	r, _, tail, err := strconv.UnquoteChar(l.rest(), 0)
	switch {
	case err == nil:
		l.offset = len(l.source) - len(tail)
		return utf8.AppendRune(text, r)
	case after[0] == '\n':
		l.offset += 2
		return text
	case strings.IndexByte("xuUN", after[0]) >= 0 || after[0] >= utf8.RuneSelf:
		fail(l.offset, `invalid Jinja: cannot read this escape in a string (write \\ for a backslash)`)
	}
	l.offset++
	return append(text, '\\')
}
