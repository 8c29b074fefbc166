package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

var quotedCharacter = lazy.Regexp(`^invalid character '.+?' `)

// parseJSON does not go through YAML, which refuses surrogate pairs and long keys.
func parseJSON(src *source) (value.Value, error) {
	if len(bytes.TrimSpace(src.text)) == 0 {
		return value.Value{At: diag.Position{File: src.name}}, nil
	}
	// Only a check of the whole text gives offsets that count from its start.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(src.text, new(json.RawMessage))); ok {
		at := src.at(int(syntax.Offset) - 1)
		if strings.Contains(syntax.Error(), "max depth") {
			return value.Value{}, tooDeep(at)
		}
		return value.Value{}, src.invalid(at, "JSON",
			quotedCharacter().ReplaceAllString(syntax.Error(), "unexpected character ")+" (JSON has no comments, single quotes or trailing commas)")
	}
	p := jsonParser{rest: string(src.text), file: src}
	v := p.value(0)
	return v, p.err
}

// RawJSON reads a value that is part of no file, and so has no positions.
func RawJSON(data []byte) (value.Value, error) {
	if !json.Valid(data) {
		return value.Value{}, errors.New("a value is not valid JSON")
	}
	p := jsonParser{rest: string(data)}
	v := p.value(0)
	return v, p.err
}

// jsonParser reads JSON that is known to be valid, and keeps the order of keys and the text of numbers. It is
// several times as fast as a [json.Decoder]'s tokens, and every run reads each resource through it.
type jsonParser struct {
	rest string
	// file is nil for [RawJSON].
	file *source
	err  error
}

func (p *jsonParser) at() diag.Position {
	if p.file == nil {
		return diag.Position{}
	}
	return p.file.at(len(p.file.text) - len(p.rest))
}

// more skips what separates values, and reports whether one follows in this list or object.
func (p *jsonParser) more() bool {
	if p.rest = strings.TrimLeft(p.rest, " \t\r\n,:"); p.err != nil {
		return false
	}
	if p.rest[0] == ']' || p.rest[0] == '}' {
		p.rest = p.rest[1:]
		return false
	}
	return true
}

func (p *jsonParser) value(depth int) value.Value {
	p.more()
	v := value.Value{At: p.at()}
	switch first := p.rest[0]; {
	case depth > maxDepth && p.file != nil:
		p.err = tooDeep(v.At)
	case first == '"':
		v.Kind, v.Text = value.String, p.text()
	case first == '{':
		v.Kind, v.Fields = value.Map, p.fields(depth+1)
	case first == '[':
		for v.Kind, p.rest = value.List, p.rest[1:]; p.more(); {
			v.Items = append(v.Items, p.value(depth+1))
		}
	case first == 't' || first == 'f':
		v.Kind, v.Text = value.Bool, p.word()
	case first == 'n':
		p.word()
	default:
		v = number(p.word(), v.At)
	}
	return v
}

func (p *jsonParser) fields(depth int) []value.Field {
	fields, seen := make([]value.Field, 0, 8), map[string]int{}
	for p.rest = p.rest[1:]; p.more(); {
		at := p.at()
		name := p.text()
		if first, repeated := seen[name]; repeated {
			p.err = Duplicate(name, at, fields[first].At)
			break
		}
		seen[name] = len(fields)
		fields = append(fields, value.Field{Name: name, At: at, Value: p.value(depth)})
	}
	return slices.Clone(fields) // without the spare room
}

func (p *jsonParser) word() (word string) {
	end := strings.IndexAny(p.rest, " \t\r\n,]}")
	if end < 0 {
		end = len(p.rest)
	}
	word, p.rest = p.rest[:end], p.rest[end:]
	return word
}

func (p *jsonParser) text() string {
	end, escaped := 1, false
	for ; p.rest[end] != '"'; end++ {
		if p.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	quoted := p.rest[:end+1]
	p.rest = p.rest[end+1:]
	if !escaped {
		return quoted[1:end]
	}
	var text string
	p.err = json.Unmarshal([]byte(quoted), &text)
	return text
}
