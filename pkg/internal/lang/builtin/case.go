package builtin

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// The standard library maps one letter to one letter, where Python makes SS of ß.

func upper(text string) string {
	if object.IsASCII(text) {
		return strings.ToUpper(text)
	}
	return cases.Upper(language.Und).String(text)
}

func lower(text string) string {
	if object.IsASCII(text) {
		return strings.ToLower(text)
	}
	return cases.Lower(language.Und).String(text)
}

func capitalize(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	first := text[:size]
	if size == 1 {
		return upper(first) + lower(text)[size:]
	}
	return cases.Title(language.Und).String(first) + strings.TrimPrefix(lower(text), lower(first))
}

func isLower(r rune) bool { return unicode.In(r, unicode.Lower, unicode.Other_Lowercase) }
func isUpper(r rune) bool { return unicode.In(r, unicode.Upper, unicode.Other_Uppercase) }
func isCased(r rune) bool { return isLower(r) || isUpper(r) || unicode.IsTitle(r) }

// isWord is \w.
func isWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

// mapRuns changes each longest run of letters for which within holds.
func mapRuns(text string, within func(rune) bool, change func(string) string) string {
	var out object.Buffer
	for text != "" {
		start := strings.TrimLeftFunc(text, func(r rune) bool { return !within(r) })
		after := strings.TrimLeftFunc(start, within)
		if out.Add(text[:len(text)-len(start)]); start != "" {
			out.Add(change(start[:len(start)-len(after)]))
		}
		text = after
	}
	return out.String()
}

func title(text string) string { return mapRuns(text, isCased, capitalize) }

// allOfCase reports whether text has letters with a case, and all are of this one.
func allOfCase(text string, is func(rune) bool) bool {
	return strings.ContainsFunc(text, is) && !strings.ContainsFunc(text, func(r rune) bool { return isCased(r) && !is(r) })
}

func changing(change func(string) string) func(*call) object.Value {
	return func(c *call) object.Value { return c.in.Like(change(c.printed())) }
}

func consistsOf(is func(rune) bool, whenEmpty bool) func(*call) object.Value {
	return deciding(func(c *call) bool {
		return (c.in.Text != "" || whenEmpty) && !strings.ContainsFunc(c.in.Text, func(r rune) bool { return !is(r) })
	})
}

var caseMethods = []definition{
	{"upper", "", changing(upper)},
	{"lower", "", changing(lower)},
	{"capitalize", "", changing(capitalize)},
	{"title", "", changing(title)},
	{"casefold", "", yielding(func(c *call) string { return cases.Fold().String(c.in.Text) })},
	{"swapcase", "", changing(func(text string) string {
		if strings.ContainsRune(text, 'Σ') {
			object.Fail("swapcase cannot tell which small sigma Python would choose")
		}
		return mapRuns(text, isCased, func(word string) string {
			var out object.Buffer
			for _, r := range word {
				switch letter := string(r); {
				case isUpper(r):
					out.Add(lower(letter))
				case isLower(r):
					out.Add(upper(letter))
				default:
					out.Add(letter)
				}
			}
			return out.String()
		})
	})},
	{"islower", "", deciding(func(c *call) bool { return allOfCase(c.in.Text, isLower) })},
	{"isupper", "", deciding(func(c *call) bool { return allOfCase(c.in.Text, isUpper) })},
	{"istitle", "", deciding(func(c *call) bool { return strings.ContainsFunc(c.in.Text, isCased) && title(c.in.Text) == c.in.Text })},
	{"isalpha", "", consistsOf(unicode.IsLetter, false)},
	{"isalnum", "", consistsOf(func(r rune) bool { return r != '_' && isWord(r) }, false)},
	{"isdecimal", "", consistsOf(unicode.IsDigit, false)},
	{"isdigit", "", consistsOf(func(r rune) bool {
		if unicode.Is(unicode.No, r) {
			object.Fail("isdigit cannot tell whether Python takes a sign such as ² for a digit (use isdecimal)")
		}
		return unicode.IsDigit(r)
	}, false)},
	{"isnumeric", "", consistsOf(func(r rune) bool {
		if unicode.Is(unicode.Han, r) {
			object.Fail("isnumeric cannot tell which Chinese characters Python takes for numbers (use isdecimal)")
		}
		return unicode.IsNumber(r)
	}, false)},
	{"isspace", "", consistsOf(object.IsSpace, false)},
	{"isprintable", "", consistsOf(unicode.IsPrint, true)},
	{"isascii", "", deciding(func(c *call) bool { return object.IsASCII(c.in.Text) })},
}
