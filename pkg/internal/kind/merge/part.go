// Package merge owns editing one part of a text file: a line, a marked block,
// or the value of a key. Every other byte stays, and ambiguity is an error.
package merge

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Part holds the fields of file_merge that describe the part.
type Part struct {
	Merge string `field:"merge,required,public" enum:"line,block,key_value" doc:"What kind of part is managed."`

	Line  oneLine  `field:"line,secret" doc:"For line: the whole line."`
	Match *pattern `field:"match" doc:"For line: a regular expression that finds the line to replace or remove."`

	Marker        name   `field:"marker" doc:"For block: the name in its two marker lines."`
	Content       string `field:"content,secret" doc:"For block: the lines between the markers."`
	CommentPrefix name   `field:"comment_prefix" doc:"For block: what starts a marker line. The default is #."`

	Key       name    `field:"key" doc:"For key_value: the key."`
	Value     oneLine `field:"value,secret" doc:"For key_value: its value."`
	Separator oneLine `field:"separator" doc:"For key_value: what stands between the two. The default is =."`
}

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
	if p.compiled, err = regexp.Compile(text); err != nil {
		return errors.New("it must be a regular expression in RE2 syntax")
	}
	return nil
}

// usage says, for each kind of part, which fields find it, which give its text, and which are optional.
var usage = map[string]struct{ find, text, optional string }{
	"line":      {"", "line", "match"},
	"block":     {"marker", "content", "comment_prefix"},
	"key_value": {"key", "value", "separator"},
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
		spared := needed == own.text && state.Text == "absent" && (own.find != "" || with.Has("match"))
		if needed != "" && !spared && !with.Has(needed) {
			problems = append(problems, diag.Errorf(with.At, "merge: %s needs the field %q: add it", kind.Text, needed))
		}
	}
	for _, f := range with.Fields {
		for other, fields := range usage {
			if other != kind.Text && f.Value.Kind != value.Null && slices.Contains([]string{fields.find, fields.text, fields.optional}, f.Name) {
				problems = append(problems, diag.Errorf(f.At, "%s belongs to merge: %s, not %s: remove it", f.Name, other, kind.Text))
			}
		}
	}
	return errors.Join(problems...)
}

// Into returns the text with the part present in it, or removed from it.
func (p Part) Into(old []byte, present bool) ([]byte, error) {
	if bytes.Contains(old, []byte{0}) {
		return nil, errors.New("it holds NUL bytes, so it is not a text file (manage the whole file instead)")
	}
	if present && strings.Contains(p.Content, "\x00") {
		return nil, errors.New("content holds a NUL byte, so the file would no longer be text (manage the whole file instead)")
	}
	t := split(string(old))
	var err error
	switch p.Merge {
	case "line":
		err = p.line(t, present)
	case "block":
		err = p.block(t, present)
	default:
		err = p.keyValue(t, present)
	}
	return t.bytes(), err
}
