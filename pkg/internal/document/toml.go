package document

import (
	"errors"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sinter/sinter/pkg/internal/diag"
	"github.com/sinter/sinter/pkg/internal/value"
)

// tomlEcho matches the parts of the library's messages that quote the input.
var tomlEcho = regexp.MustCompile(`:? ?(U\+[0-9A-F]+.*|strconv\..*|"[^"]*")`)

// parseTOML takes order, positions and text from the syntax tree, and leaves
// the finer rules of the language to the library's decoder.
func parseTOML(src *source) (value.Value, error) {
	tree := tomlTree{src}
	root := &tomlNode{Value: value.Value{Kind: value.Map, At: src.at(0)}}
	var parser unstable.Parser
	parser.Reset(src.text)
	for table := root; parser.NextExpression(); {
		var err error
		if e := parser.Expression(); e.Kind == unstable.KeyValue {
			err = tree.assign(table, e)
		} else {
			table, err = tree.header(root, e)
		}
		if err != nil {
			return value.Value{}, err
		}
	}
	if err := toml.Unmarshal(src.text, new(map[string]any)); err != nil {
		at := diag.Position{File: src.name}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			at.Line, at.Column = located.Position()
		}
		return value.Value{}, diag.Errorf(at, "invalid TOML: %s", tomlEcho.ReplaceAllString(strings.TrimPrefix(err.Error(), "toml: "), ""))
	}
	return root.finish(), nil
}

// tomlNode is a value that later lines may still add to.
type tomlNode struct {
	value.Value
	key      string
	keyAt    diag.Position
	depth    int
	children []*tomlNode
	byKey    map[string]*tomlNode
}

func (n *tomlNode) add(kind value.Kind, at diag.Position) *tomlNode {
	child := &tomlNode{Value: value.Value{Kind: kind, At: at}, keyAt: at, depth: n.depth + 1}
	n.children = append(n.children, child)
	return child
}

func (n *tomlNode) finish() value.Value {
	for _, child := range n.children {
		if n.Kind == value.List {
			n.Items = append(n.Items, child.finish())
		} else {
			n.Fields = append(n.Fields, value.Field{Name: child.key, At: child.keyAt, Value: child.finish()})
		}
	}
	n.children, n.byKey = nil, nil
	return n.Value
}

type tomlTree struct {
	*source
}

// descend follows a dotted key, making what is missing. What it makes last is null.
func (t tomlTree) descend(n *tomlNode, keys unstable.Iterator) (_ *tomlNode, at diag.Position, _ error) {
	for keys.Next() {
		if n.Kind == value.List && len(n.children) > 0 {
			n = n.children[len(n.children)-1]
		}
		if n.byKey == nil {
			n.Kind, n.byKey = value.Map, map[string]*tomlNode{}
		}
		key := string(keys.Node().Data)
		at = t.at(int(keys.Node().Raw.Offset))
		if n.byKey[key] == nil {
			n.byKey[key] = n.add(value.Null, at)
		}
		n = n.byKey[key]
		if n.key = key; n.depth > maxDepth {
			return nil, at, tooDeep(at)
		}
	}
	return n, at, nil
}

func (t tomlTree) header(root *tomlNode, e *unstable.Node) (*tomlNode, error) {
	table, at, err := t.descend(root, e.Key())
	if err != nil {
		return nil, err
	}
	if e.Kind == unstable.ArrayTable {
		table.Kind = value.List
		return table.add(value.Map, at), nil
	}
	table.Kind = value.Map
	return table, nil
}

func (t tomlTree) assign(table *tomlNode, e *unstable.Node) error {
	n, at, err := t.descend(table, e.Key())
	switch {
	case err != nil:
		return err
	case n.Kind != value.Null:
		return duplicate(n.key, at, n.keyAt)
	}
	return t.fill(n, e.Value())
}

func (t tomlTree) fill(n *tomlNode, e *unstable.Node) (err error) {
	if e.Raw.Length > 0 { // an array has no range, and stands at its key
		n.At = t.at(int(e.Raw.Offset))
	}
	if n.depth > maxDepth {
		return tooDeep(n.At)
	}
	switch children := e.Children(); e.Kind {
	case unstable.Array:
		for n.Kind = value.List; err == nil && children.Next(); {
			err = t.fill(n.add(value.Null, n.At), children.Node())
		}
	case unstable.InlineTable:
		for n.Kind = value.Map; err == nil && children.Next(); {
			err = t.assign(n, children.Node())
		}
	case unstable.Bool:
		n.Kind, n.Text = value.Bool, string(e.Data)
	case unstable.Integer, unstable.Float:
		n.Value = number(strings.ReplaceAll(string(e.Data), "_", ""), n.At)
	default:
		n.Kind, n.Text = value.String, string(e.Data)
	}
	return err
}
