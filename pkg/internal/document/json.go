package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/sinter/sinter/pkg/internal/diag"
	"github.com/sinter/sinter/pkg/internal/value"
)

var quotedCharacter = regexp.MustCompile(`^invalid character '.+?' `)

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
			quotedCharacter.ReplaceAllString(syntax.Error(), "unexpected character ")+" (JSON has no comments, single quotes or trailing commas)")
	}
	tree := jsonTree{src, json.NewDecoder(bytes.NewReader(src.text))}
	tree.decoder.UseNumber()
	return tree.build(0)
}

type jsonTree struct {
	*source
	decoder *json.Decoder
}

func (t jsonTree) build(depth int) (value.Value, error) {
	rest := bytes.TrimLeft(t.text[t.decoder.InputOffset():], " \t\r\n,:")
	v := value.Value{At: t.at(len(t.text) - len(rest))}
	if depth > maxDepth {
		return v, tooDeep(v.At)
	}
	token, err := t.decoder.Token()
	switch token := token.(type) {
	case string:
		v.Kind, v.Text = value.String, token
	case bool:
		v.Kind, v.Text = value.Bool, value.Boolean(token).Text
	case json.Number:
		v = number(token.String(), v.At)
	case json.Delim:
		if token == '[' {
			v.Kind = value.List
			v.Items, err = t.items(depth + 1)
		} else {
			v.Kind = value.Map
			v.Fields, err = t.fields(depth + 1)
		}
		if err == nil {
			_, err = t.decoder.Token()
		}
	}
	return v, err
}

func (t jsonTree) items(depth int) (items []value.Value, err error) {
	for t.decoder.More() {
		item, err := t.build(depth)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func (t jsonTree) fields(depth int) (fields []value.Field, err error) {
	seen := map[string]diag.Position{}
	for t.decoder.More() {
		key, err := t.build(depth)
		if err != nil {
			return nil, err
		}
		if first, repeated := seen[key.Text]; repeated {
			return nil, duplicate(key.Text, key.At, first)
		}
		seen[key.Text] = key.At
		entry, err := t.build(depth)
		if err != nil {
			return nil, err
		}
		fields = append(fields, value.Field{Name: key.Text, At: key.At, Value: entry})
	}
	return fields, nil
}
