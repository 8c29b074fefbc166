package builtin

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

func isYAMLPrintable(r rune) bool {
	return r == '\n' || r >= ' ' && r <= '~' || r >= 0xa0 && r <= 0xfffd && r != 0xfeff
}

// yamlQuote returns the quotes that text needs, if any.
func yamlQuote(text string, inFlow bool) string {
	spaced := text + " "
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return !isYAMLPrintable(r) }) || strings.Contains(text, " \n") || strings.Contains(text, "\n "):
		return `"`
	case !object.IsYAMLText(text), strings.Contains(text, "\n"), strings.HasSuffix(text, " "),
		strings.ContainsAny(text[:1], " #,[]{}&*!|>'\"%@`"), strings.HasPrefix(text, "---"), strings.HasPrefix(text, "..."),
		strings.HasPrefix(spaced, "- "), strings.HasPrefix(spaced, "? "), strings.Contains(spaced, ": "), strings.Contains(text, " #"),
		inFlow && strings.ContainsAny(text, ",?[]{}:"):
		return "'"
	}
	return ""
}

// yamlText writes text, and folds it at the first single space past the width.
func (w *yamlWriter) yamlText(text string, at yamlPlace) {
	quote := yamlQuote(text, at.inFlow)
	w.word(quote)
	var previous rune
	for i, r := range text {
		folds := r == ' ' && previous != ' ' && !at.isKey && w.column > w.width && i > 0 && i < len(text)-1
		switch {
		case folds && text[i+1] != ' ':
			w.lineAt(at.indent)
		case folds && quote == `"`:
			w.lineAt(at.indent)
			w.write(`\`)
		case quote == `"`:
			w.write(yamlEscape(r))
		case r == '\n':
			// Between single quotes one line ending only folds, so the first of a run is doubled.
			if previous != '\n' {
				w.endLine()
			}
			if w.endLine(); !strings.HasPrefix(text[i+1:], "\n") {
				w.lineAt(at.indent)
			}
		case r == '\'' && quote != "":
			w.write("''")
		default:
			w.write(string(r))
		}
		previous = r
	}
	w.write(quote)
}

func yamlEscape(r rune) string {
	switch i := strings.IndexRune("\x00\a\b\t\n\v\f\r\x1b\"\\", r); {
	case i >= 0:
		return `\` + `0abtnvfre"\`[i:i+1]
	case isYAMLPrintable(r):
		return string(r)
	case r <= 0xff:
		return fmt.Sprintf(`\x%02X`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04X`, r)
	}
	return fmt.Sprintf(`\U%08X`, r)
}
