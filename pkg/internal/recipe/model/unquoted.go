package model

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// An Ansible template reads yes, 0x1F and the key 80 otherwise if they have no quotes, so the stream
// of a recipe that has one says which do. The forms were errors before, and so mean nothing else:
//
//	{"boolean": {"text": "yes"}}  {"number": {"text": "0x1F"}}  {"map": [[{"number": {"text": "80"}}, "http"]]}

const unquotedText = "text"

func rendersAsAnsible(d *draft) bool {
	templated, ok := d.Spec.(kind.Templated)
	return ok && templated.Template().Engine == "ansible"
}

// staysUnquoted reports whether the text that a var is given counts as having no quotes. Ansible takes tls: yes for
// a boolean, and so --var tls=no and an inventory's false are booleans too. An input has the type that it declares.
func staysUnquoted(v Var, given value.Value, from string) bool {
	standsIn := v.Value.Unquoted && !object.IsYAMLText(v.Value.Text) && (from == FromFlag || given.Kind != value.String)
	return v.Input == nil && (given.Unquoted || standsIn && given.Text != "")
}

// encodeData is [encode] for a value that a template may come to read.
func (e *expander) encodeData(v value.Value) json.RawMessage {
	return encoder{keepsUnquoted: e.hasAnsibleTemplate}.encode(v)
}

// keepUnquoted encodes the public vars anew, since their records are made before any template is seen.
func (e *expander) keepUnquoted() {
	e.hasAnsibleTemplate = true
	for _, u := range e.units {
		for i, record := range u.record.Vars {
			if record.Value != nil && !record.Sensitive {
				u.record.Vars[i].Value = e.encodeData(u.variables[record.Name].value())
			}
		}
	}
}

func (enc encoder) tagsText(v value.Value) bool {
	return enc.keepsUnquoted && v.Unquoted && !object.IsYAMLText(v.Text)
}

func keyOf(f value.Field) value.Value {
	return value.Value{Kind: value.String, Text: f.Name, Unquoted: f.Unquoted}
}

func (enc encoder) tagsKeys(v value.Value) bool {
	return slices.ContainsFunc(v.Fields, func(f value.Field) bool { return enc.tagsText(keyOf(f)) })
}

func appendUnquoted(b []byte, text string) []byte {
	tag := tagNumber
	if text != "" && text[0] > '9' {
		tag = tagBoolean
	}
	return append(appendTagged(appendKey(append(b, '{'), tag), unquotedText, text), '}')
}

func (enc encoder) appendPairs(b []byte, v value.Value) []byte {
	pairs := value.ListOf()
	for _, f := range v.Fields {
		pairs.Items = append(pairs.Items, value.ListOf(keyOf(f), f.Value))
	}
	return append(enc.appendValue(appendKey(append(b, '{'), tagMap), pairs), '}')
}

// unquotedIn returns the text that a tag holds, if it holds one.
func unquotedIn(tag string, inner value.Value) (_ value.Value, ok bool) {
	text, _ := inner.Get(unquotedText)
	text.Unquoted = true
	return text, (tag == tagNumber || tag == tagBoolean) && len(inner.Fields) == 1 && text.Kind == value.String
}

func (d *decoder) mapOfPairs(pairs value.Value) (value.Value, error) {
	if err := d.untag(&pairs); err != nil {
		return value.Value{}, err
	}
	m, seen := value.MapOf(), map[string]bool{}
	for _, pair := range pairs.Items {
		if len(pair.Items) != 2 || pair.Items[0].Kind != value.String || pair.Items[0].Sensitive || seen[pair.Items[0].Text] {
			return value.Value{}, errors.New(`{"map": […]} needs pairs of a key and a value, with each key once`)
		}
		key := pair.Items[0]
		m.Fields, seen[key.Text] = append(m.Fields, value.Field{Name: key.Text, Unquoted: key.Unquoted, Value: pair.Items[1]}), true
	}
	return m, nil
}
