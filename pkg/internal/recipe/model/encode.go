package model

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// In the stream a value is plain JSON, but for what JSON or a filter would
// lose. That is an object with a single key, its tag.
const (
	tagRef     = "ref"     // a value to read from a file of the controller
	tagBytes   = "base64"  // text that is not UTF-8
	tagNumber  = "number"  // a number as it was typed, such as 007 or 1.10
	tagBoolean = "boolean" // a boolean as it was typed, such as True
	tagMap     = "map"     // a map whose only key would pass for a tag
)

var tags = []string{tagRef, tagBytes, tagNumber, tagBoolean, tagMap}

// encode returns v as the stream has it, or nothing for null.
func encode(v value.Value) json.RawMessage { return encoder{}.encode(v) }

type encoder struct{ keepsUnquoted bool }

func (enc encoder) encode(v value.Value) json.RawMessage {
	if v.Kind == value.Null {
		return nil
	}
	return enc.appendValue(nil, v)
}

func (enc encoder) appendValue(b []byte, v value.Value) []byte {
	switch v.Kind {
	case value.String:
		if enc.tagsText(v) {
			return appendUnquoted(b, v.Text)
		}
		if !utf8.ValidString(v.Text) {
			return appendTagged(b, tagBytes, base64.StdEncoding.EncodeToString([]byte(v.Text)))
		}
		return appendString(b, v.Text)
	case value.Number:
		if !survivesFilters(v.Text) {
			return appendTagged(b, tagNumber, v.Text)
		}
		return append(b, v.Text...)
	case value.Bool:
		if v.Text != "true" && v.Text != "false" {
			return appendTagged(b, tagBoolean, v.Text)
		}
		return append(b, v.Text...)
	case value.List:
		b = append(b, '[')
		for i, item := range v.Items {
			if i > 0 {
				b = append(b, ',')
			}
			b = enc.appendValue(b, item)
		}
		return append(b, ']')
	case value.Map:
		if enc.tagsKeys(v) {
			return enc.appendPairs(b, v)
		}
		return enc.appendMap(b, v)
	}
	return append(b, "null"...)
}

func (enc encoder) appendMap(b []byte, v value.Value) []byte {
	disguised := len(v.Fields) == 1 && slices.Contains(tags, v.Fields[0].Name)
	if disguised {
		b = appendKey(append(b, '{'), tagMap)
	}
	b = append(b, '{')
	for _, f := range v.Fields {
		b = enc.appendValue(appendKey(b, f.Name), f.Value)
	}
	if disguised {
		b = append(b, '}')
	}
	return append(b, '}')
}

// appendKey starts the next member of an open object.
func appendKey(b []byte, name string) []byte {
	if b[len(b)-1] != '{' {
		b = append(b, ',')
	}
	return append(appendString(b, name), ':')
}

func appendTagged(b []byte, tag, text string) []byte {
	return append(appendString(appendKey(append(b, '{'), tag), text), '}')
}

func appendString(b []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return append(b, quoted...)
}

// survivesFilters reports whether a program that reads the number as a float writes the same text back.
func survivesFilters(number string) bool {
	f, err := strconv.ParseFloat(number, 64)
	size := math.Abs(f)
	return err == nil && strconv.FormatFloat(f, 'f', -1, 64) == number && (number == "0" || 1e-4 <= size && size < 1e15)
}
