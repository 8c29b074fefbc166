// Package merge owns editing one part of a text file: a line, a marked block, the value
// of a key, or what a pattern matches. Every other byte stays, and ambiguity is an error.
package merge

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/syntax/field"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Part holds the fields of file_merge that describe the part.
type Part struct {
	Merge string `field:"merge,required,public" enum:"line,block,key_value,ini,json,replace" doc:"What kind of part is managed."`

	Line  oneLine  `field:"line,secret" doc:"For line: the whole line."`
	Match *pattern `field:"match" doc:"For line: a regular expression that finds the line to replace or remove. For replace: what to replace."`

	Marker        name   `field:"marker" doc:"For block: the name in its two marker lines."`
	Content       string `field:"content,secret" doc:"For block: the lines between the markers."`
	CommentPrefix name   `field:"comment_prefix" doc:"For block: what starts a marker line. The default is #."`

	Key       name        `field:"key" doc:"For key_value and ini: the key."`
	Value     value.Value `field:"value,secret" doc:"For key_value and ini: its value. For json: any value."`
	Separator oneLine     `field:"separator" doc:"For key_value and ini: what stands between the two. The default is =."`
	Section   name        `field:"section" doc:"For ini: the section. Without one, the key comes before all sections."`

	Pointer     *pointer `field:"pointer" doc:"For json: the way to the value, such as /server/port."`
	Replacement string   `field:"replacement,secret" doc:"For replace: the new text, with \\1 or \\g<name> for a group."`

	Before *pattern `field:"before" doc:"For line, block and key_value: what is new goes before the first line that matches this."`
	After  *pattern `field:"after" doc:"For line, block and key_value: what is new goes after the last line that matches this."`
}

// text is the value of a key. A YAML block scalar ends in a newline that nobody means.
func (p Part) text() string { return strings.TrimSuffix(p.Value.Text, "\n") }

type oneLine string

// ParseField implements [field.Parser].
func (l *oneLine) ParseField(text string) error {
	// A YAML block scalar ends in a newline that nobody means.
	if text = strings.TrimSuffix(text, "\n"); strings.ContainsAny(text, "\r\n\x00") {
		return errors.New("it must be one line of text (use merge: block for several)")
	}
	*l = oneLine(text)
	return nil
}

type name string

// ParseField implements [field.Parser].
func (n *name) ParseField(text string) error {
	if text = strings.TrimSpace(text); text == "" || strings.ContainsAny(text, "\r\n\x00") {
		return errors.New("it must be one line of text, and not blank")
	}
	*n = name(text)
	return nil
}

type pattern struct{ compiled *regexp.Regexp }

// ParseField implements [field.Parser].
func (p *pattern) ParseField(text string) (err error) {
	if p.compiled, err = regexp.Compile(strings.TrimSuffix(text, "\n")); err != nil {
		return errors.New("it must be a regular expression in RE2 syntax")
	}
	return nil
}

// usage says, for each kind of part, which fields find it, which give its text, and which are optional.
var usage = map[string]struct{ find, text, optional string }{
	"line":      {"", "line", "match before after"},
	"block":     {"marker", "content", "comment_prefix before after"},
	"key_value": {"key", "value", "separator before after"},
	"ini":       {"key", "value", "section separator"},
	"json":      {"pointer", "value", ""},
	"replace":   {"match", "replacement", ""},
}

// takers lists the kinds of part that have a field.
func takers(name string) (kinds []string) {
	for kind, fields := range usage {
		if slices.Contains(append(strings.Fields(fields.optional), fields.find, fields.text), name) {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	return kinds
}

// Check requires the fields that the kind of part needs, and refuses those of the other kinds.
func Check(with value.Value) error {
	kind, _ := with.Get("merge")
	own, known := usage[kind.Text]
	if !known {
		return nil
	}
	var problems []error
	state, _ := with.Get("state")
	for _, needed := range []string{own.find, own.text} {
		needless := needed == own.text && state.Text == "absent" && (own.find != "" || with.Has("match"))
		if needed != "" && !needless && !with.Has(needed) {
			problems = append(problems, diag.Errorf(with.At, "merge: %s needs the field %q: add it", kind.Text, needed))
		}
	}
	for _, f := range with.Fields {
		if kinds := takers(f.Name); kinds != nil && f.Value.Kind != value.Null && !slices.Contains(kinds, kind.Text) {
			problems = append(problems, diag.Errorf(f.At, "%s belongs to merge: %s, not %s: remove it", f.Name, strings.Join(kinds, " or "), kind.Text))
		}
	}
	if with.Has("before") && with.Has("after") {
		problems = append(problems, diag.Errorf(with.At, "before and after cannot both be set: remove one"))
	}
	return errors.Join(append(problems, checkValue(kind.Text, with))...)
}

// checkValue refuses what the file's own format cannot hold.
func checkValue(kind string, with value.Value) error {
	v, _ := with.Get("value")
	key, _ := with.Get("key")
	switch notJSON := func(v value.Value) bool {
		return v.Kind == value.Number && !json.Valid([]byte(v.Text)) || !utf8.ValidString(v.Text)
	}; {
	case kind == "json" && v.Any(notJSON):
		return diag.Errorf(v.At, "value must hold only UTF-8 text, and numbers as JSON writes them: put anything else in quotes")
	case kind == "ini" && (strings.ContainsAny(key.Text, "=") || strings.Contains(key.Text, ":") && !with.Has("separator") || strings.IndexAny(strings.TrimSpace(key.Text), "[#;") == 0):
		return diag.Errorf(key.At, "key cannot hold the separator, or start as a section or a comment does")
	case kind != "json" && v.Kind != value.Null:
		return field.Decode("value", v, new(oneLine))
	}
	return nil
}

// Into returns the text with the part present in it, or removed from it.
func (p Part) Into(old []byte, present bool) ([]byte, error) {
	if bytes.Contains(old, []byte{0}) {
		return nil, errors.New("it holds NUL bytes, so it is not a text file (manage the whole file instead)")
	}
	if present && strings.Contains(p.Content+p.Replacement, "\x00") {
		return nil, errors.New("content holds a NUL byte, so the file would no longer be text (manage the whole file instead)")
	}
	if p.Merge == "json" {
		return p.json(old, present)
	}
	t := split(string(old))
	var err error
	switch p.Merge {
	case "line":
		err = p.line(t, present)
	case "block":
		err = p.block(t, present)
	case "ini":
		err = p.ini(t, present)
	case "replace":
		err = p.replaceAll(t, present)
	default:
		err = p.keyValue(t, present)
	}
	return t.bytes(), err
}
