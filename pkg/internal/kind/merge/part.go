// Package merge owns editing one part of a text file: a line, a marked block, the value
// of a key, or what a pattern matches. Every other byte stays, and ambiguity is an error.
package merge

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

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
