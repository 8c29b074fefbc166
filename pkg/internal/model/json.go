package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/value"
)

// parseJSON keeps the order of keys and the text of numbers. It is several
// times as fast as a [json.Decoder]'s tokens, and every run reads each resource through it.
func parseJSON(data []byte) (value.Value, error) {
	if !json.Valid(data) {
		return value.Value{}, errors.New("a value is not valid JSON")
	}
	p := jsonParser{rest: string(data)}
	v := p.value()
	return v, p.err
}

// jsonParser reads JSON that is known to be valid.
type jsonParser struct {
	rest string
	err  error
}

// more skips what separates values, and reports whether one follows in this list or object.
func (p *jsonParser) more() bool {
	p.rest = strings.TrimLeft(p.rest, " \t\r\n,:")
	if p.rest[0] == ']' || p.rest[0] == '}' {
		p.rest = p.rest[1:]
		return false
	}
	return true
}

func (p *jsonParser) value() value.Value {
	p.more()
	switch p.rest[0] {
	case '"':
		return value.Text(p.text())
	case '[':
		list := value.ListOf()
		for p.rest = p.rest[1:]; p.more(); {
			list.Items = append(list.Items, p.value())
		}
		return list
	case '{':
		return p.object()
	}
	end := strings.IndexAny(p.rest, " \t\r\n,]}")
	if end < 0 {
		end = len(p.rest)
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	switch word {
	case "null":
		return value.Value{}
	case "true", "false":
		return value.Value{Kind: value.Bool, Text: word}
	}
	return value.Value{Kind: value.Number, Text: word}
}

func (p *jsonParser) object() value.Value {
	fields, seen := make([]value.Field, 0, 8), map[string]bool{}
	for p.rest = p.rest[1:]; p.more(); {
		name := p.text()
		if seen[name] {
			p.err = fmt.Errorf("the key %q is there twice", name)
		}
		seen[name] = true
		fields = append(fields, value.Field{Name: name, Value: p.value()})
	}
	return value.MapOf(slices.Clone(fields)...)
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
	p.err = errors.Join(p.err, json.Unmarshal([]byte(quoted), &text))
	return text
}
