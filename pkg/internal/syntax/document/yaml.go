package document

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

func parseYAML(src *source) (value.Value, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(src.text))
	var root *yaml.Node
	for {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case err == io.EOF && root == nil:
			return value.Value{At: diag.Position{File: src.name}}, nil
		case err == io.EOF:
			tree := yamlTree{source: src, anchors: map[*yaml.Node]weighed{}, bangs: loneBangs(src)}
			built, err := tree.build(root)
			return built.Value, errors.Join(append(tree.problems, err)...)
		case err != nil:
			return value.Value{}, explainYAML(src, decoder, err)
		case doc.Content[0].Tag == "!!null" && doc.Content[0].Value == "":
			// Nothing is lost by passing over a stray ---.
		case root != nil:
			return value.Value{}, diag.Errorf(diag.Position{File: src.name, Line: doc.Line, Column: doc.Column},
				"a second YAML document starts here: remove the ---, or move the rest to its own file")
		default:
			root = doc.Content[0]
		}
	}
}

// loneBangs finds each "! ". YAML drops one that starts a value, which would
// turn the condition "! vars.x" into its opposite without a word.
func loneBangs(src *source) map[diag.Position]bool {
	found := map[diag.Position]bool{}
	for i := 1; i < len(src.text)-1 && len(found) < maxEntries; i++ {
		if src.text[i] == '!' && strings.IndexByte(" \t\n", src.text[i+1]) >= 0 && strings.IndexByte(" \t\n[,", src.text[i-1]) >= 0 {
			found[src.at(i)] = true
		}
	}
	return found
}

type weighed struct {
	value.Value
	weight weight
}

// yamlTree builds values from nodes. An alias shares its anchor's value, so expansion costs no memory.
type yamlTree struct {
	*source
	anchors map[*yaml.Node]weighed
	bangs   map[diag.Position]bool
	// problems are those after which building can go on.
	problems []error
}

func (t *yamlTree) position(n *yaml.Node) diag.Position {
	return diag.Position{File: t.name, Line: n.Line, Column: n.Column}
}

func (t *yamlTree) report(err error) {
	const enough = 100
	if len(t.problems) < enough {
		t.problems = append(t.problems, err)
	}
}

func (t *yamlTree) build(n *yaml.Node) (built weighed, err error) {
	at := t.position(n)
	if n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!") || n.Kind == yaml.ScalarNode && t.bangs[at] {
		t.report(diag.Errorf(at, "YAML reads a leading ! as a tag, and Sinter has none: put the value in quotes"))
	}
	switch n.Kind {
	case yaml.AliasNode:
		anchored, done := t.anchors[n.Alias]
		if !done {
			return built, diag.Errorf(at, "this alias is inside the value that it refers to")
		}
		return anchored, nil
	case yaml.SequenceNode:
		built, err = t.list(n)
	case yaml.MappingNode:
		built, err = t.mapping(n)
	default:
		built = weighed{t.scalar(n, at), weight{bytes: len(n.Value)}}
		built.Unquoted = built.Kind == value.String && isDoubtful(n)
	}
	built.At = at
	if n.Anchor != "" {
		t.anchors[n] = built
	}
	n.Content = nil // nodes outweigh values, so they go as soon as they can
	return built, err
}

// isDoubtful reports whether a scalar has no quotes and may be a boolean, a number or a date in YAML 1.1.
func isDoubtful(n *yaml.Node) bool {
	if n.Kind != yaml.ScalarNode || n.Style != 0 || n.Value == "" {
		return false
	}
	switch n.Value {
	case "yes", "Yes", "YES", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF":
		return true
	}
	return n.Tag == "!!bool" || strings.IndexByte("0123456789+-.", n.Value[0]) >= 0 && strings.Count(n.Value, ".") < 2
}

func (t *yamlTree) scalar(n *yaml.Node, at diag.Position) value.Value {
	switch n.Tag {
	case "!!null":
		return value.Value{}
	case "!!int", "!!float":
		return number(n.Value, at)
	case "!!bool":
		if strings.EqualFold(n.Value, "true") || strings.EqualFold(n.Value, "false") {
			return value.Value{Kind: value.Bool, Text: n.Value}
		}
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(n.Value), ""))
		if err != nil {
			t.report(diag.Errorf(at, "a !!binary value must be base64"))
		}
		return value.Text(string(data))
	case "!!str", "!!timestamp", "!!merge":
	default:
		t.report(diag.Errorf(at, "YAML reads a leading !! as a tag, and this is not one that Sinter knows: put the value in quotes"))
	}
	return value.Text(n.Value)
}

func (t *yamlTree) list(n *yaml.Node) (weighed, error) {
	list := weighed{Value: value.ListOf(make([]value.Value, len(n.Content))...)}
	for i, child := range n.Content {
		item, err := t.build(child)
		if err == nil {
			err = list.weight.hold(item.weight, t.position(child))
		}
		if err != nil {
			return weighed{}, err
		}
		list.Items[i], n.Content[i] = item.Value, nil
	}
	return list, nil
}

func (t *yamlTree) mapping(n *yaml.Node) (weighed, error) {
	built := weighed{Value: value.MapOf(make([]value.Field, 0, len(n.Content)/2)...)}
	seen := map[string]diag.Position{}
	var merged []value.Value
	for i := 0; i < len(n.Content); i += 2 {
		key, at := n.Content[i], t.position(n.Content[i])
		name, err := t.build(key)
		if err != nil {
			return weighed{}, err
		}
		entry, err := t.build(n.Content[i+1])
		if entry.weight.bytes += name.weight.bytes; err == nil {
			err = built.weight.hold(entry.weight, at)
		}
		if err != nil {
			return weighed{}, err
		}
		if name.Kind == value.Null {
			name.Text = key.Value
		}
		switch first, repeated := seen[name.Text]; {
		case name.Kind == value.Map && n.Style&yaml.FlowStyle != 0:
			t.report(diag.Errorf(t.position(n), "%s", UnquotedBraces))
		case name.Kind == value.Map || name.Kind == value.List:
			t.report(diag.Errorf(at, "a key must be text, not %s: quote it", name.Kind))
		case repeated && entry.Kind == value.Null && n.Style&yaml.FlowStyle != 0:
			t.report(diag.Errorf(at, "duplicate key with no value: %s", diag.CommaAdvice))
		case repeated:
			t.report(Duplicate(name.Text, at, first))
		case key.Tag == "!!merge" && entry.Kind == value.List:
			seen[name.Text], merged = at, entry.Items
		case key.Tag == "!!merge":
			seen[name.Text], merged = at, []value.Value{entry.Value}
		default:
			seen[name.Text] = at
			built.Fields = append(built.Fields, value.Field{Name: name.Text, Unquoted: isDoubtful(key), At: at, Value: entry.Value})
		}
	}
	// A map's own keys outrank merged ones, and an earlier merge outranks a later.
	for _, other := range merged {
		if other.Kind != value.Map {
			t.report(diag.Errorf(seen["<<"], "<< merges a map or a list of maps, not %s", other.Kind))
		}
		for _, f := range other.Fields {
			if _, set := seen[f.Name]; !set {
				seen[f.Name] = f.At
				built.Fields = append(built.Fields, f)
			}
		}
	}
	return built, nil
}
