package document

import (
	"reflect"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

// UnquotedBraces is the message for a value that starts with {{ and has no quotes.
const UnquotedBraces = `YAML reads a leading {{ as a map: quote it, as in "{{ vars.name }}"`

var (
	yamlPrefix   = lazy.Regexp(`^yaml: (line \d+: )?`)
	jinjaLine    = lazy.Regexp(`^\s*(- +)?\{[%#]|:\s+\{%`)
	bracesFirst  = lazy.Regexp(`(^\s*|[:,-]\s+|\[\s*)\{\{`)
	tabbedIndent = lazy.Regexp(`^[ -]*\t`)
)

// explainYAML turns the parser's complaint into the mistake that most likely caused it.
func explainYAML(src *source, decoder *yaml.Decoder, err error) error {
	problem := yamlPrefix().ReplaceAllString(err.Error(), "")
	at := mark(src, decoder, "parser", "problem_mark")
	switch {
	case strings.HasPrefix(problem, "unknown anchor"):
		return diag.Errorf(mark(src, decoder, "event", "start_mark"),
			"YAML reads a leading * as an alias, and no anchor has this name: define it first, or put the value in quotes")
	case strings.HasPrefix(problem, "exceeded max depth"):
		return tooDeep(at)
	case strings.HasPrefix(problem, "control characters"):
		offset := parserState(decoder, "parser").FieldByName("problem_offset").Int()
		return diag.Errorf(src.at(int(offset)), `YAML allows no control character here: remove it, or write it as an escape such as "\x1b"`)
	case problem == "found unexpected end of stream":
		return diag.Errorf(mark(src, decoder, "parser", "context_mark"), "this quote is never closed")
	case problem == "could not find expected ':'":
		at = mark(src, decoder, "parser", "context_mark")
	case strings.HasPrefix(problem, "did not find expected ','"):
		problem += " to go on with or close the bracket at " + mark(src, decoder, "parser", "context_mark").String()
	}
	if opened := mark(src, decoder, "parser", "context_mark"); strings.Contains(problem, "bracket") && jinjaLine().MatchString(src.lineText(opened.Line)) {
		at = opened // YAML reads {# as a map that a comment leaves open
	}
	switch line := src.lineText(at.Line); {
	case tabbedIndent().MatchString(line):
		at.Column = strings.IndexByte(line, '\t') + 1
		return diag.Errorf(at, "this line is indented with a tab, which YAML forbids: use spaces")
	case jinjaLine().MatchString(line):
		return diag.Errorf(at, "Jinja is not supported in this file: use it in a template, and names or loop to repeat something")
	case bracesFirst().MatchString(line):
		return diag.Errorf(at, "%s", UnquotedBraces)
	case strings.Contains(problem, "unknown escape"), strings.Contains(problem, "hexdecimal"):
		return diag.Errorf(at, "invalid YAML: unknown escape in double quotes (double the backslash, or use single quotes)")
	case strings.Contains(problem, "mapping values are not allowed"):
		problem += ` (check the indentation, and quote a value that holds ": ")`
	case strings.Contains(problem, "expected key"), strings.Contains(problem, "expected '-'"):
		problem += " (check the indentation and the quotes)"
	case strings.Contains(problem, "cannot start any token"), strings.Contains(problem, "expected whitespace"):
		problem += " (put the value in quotes)"
	}
	return src.invalid(at, "YAML", problem)
}

// mark reads a position out of the decoder. The errors of yaml.v3 have no
// column, and their line is often that of the enclosing block.
func mark(src *source, decoder *yaml.Decoder, part, name string) diag.Position {
	m := parserState(decoder, part).FieldByName(name)
	return diag.Position{File: src.name, Line: int(m.FieldByName("line").Int()) + 1, Column: int(m.FieldByName("column").Int()) + 1}
}

func parserState(decoder *yaml.Decoder, part string) reflect.Value {
	return reflect.ValueOf(decoder).Elem().FieldByName("parser").Elem().FieldByName(part)
}
