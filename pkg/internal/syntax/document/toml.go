package document

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// tomlEcho matches the parts of the library's messages that quote the input.
var tomlEcho = lazy.Regexp(`(,? but got|,? not|:)? ?(U\+[0-9A-F]+.*|strconv\..*|"[^"]*")`)

// parseTOML builds on the library's syntax tree, which has order, positions and
// text. Its decoder has none of them, and takes quadratic time over a table's keys.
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
	if err := parser.Error(); err != nil {
		at := diag.Position{File: src.name}
		if located, ok := errors.AsType[*unstable.ParserError](err); ok {
			at = src.at(cap(src.text) - cap(located.Highlight))
		}
		return value.Value{}, tree.invalidTOML(at, err)
	}
	return root.finish(), nil
}

func (t tomlTree) invalidTOML(at diag.Position, err error) error {
	return t.invalid(at, "TOML", tomlEcho().ReplaceAllString(strings.TrimPrefix(err.Error(), "toml: "), ""))
}

// origin is how a node came to be, which decides what may add to it.
type origin uint8

const (
	fresh    origin = iota
	implied         // by a longer [header]
	headed          // by its own [header]
	repeated        // by [[headers]]
	dotted          // by a dotted key
	assigned        // by key = value
)

// tomlNode is a value that later lines may still add to.
type tomlNode struct {
	value.Value
	origin   origin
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

// descend follows a dotted key. The tables that it makes on the way get the origin via.
func (t tomlTree) descend(n *tomlNode, keys unstable.Iterator, via origin) (_ *tomlNode, at diag.Position, _ error) {
	for keys.Next() {
		key := string(keys.Node().Data)
		at = t.at(int(keys.Node().Raw.Offset))
		if n.byKey == nil {
			n.byKey = map[string]*tomlNode{}
		}
		if n.byKey[key] == nil {
			n.byKey[key] = n.add(value.Map, at)
		}
		n = n.byKey[key]
		switch n.key = key; {
		case n.depth > maxDepth:
			return nil, at, tooDeep(at)
		case keys.IsLast():
		case n.origin == fresh:
			n.origin = via
		case n.origin == assigned, via == dotted && n.origin != dotted:
			return nil, at, Duplicate(key, at, n.keyAt)
		case n.origin == repeated:
			n = n.children[len(n.children)-1]
		}
	}
	return n, at, nil
}

func (t tomlTree) header(root *tomlNode, e *unstable.Node) (*tomlNode, error) {
	table, at, err := t.descend(root, e.Key(), implied)
	switch {
	case err != nil:
		return nil, err
	case e.Kind == unstable.ArrayTable && (table.origin == fresh || table.origin == repeated):
		table.Kind, table.origin = value.List, repeated
		return table.add(value.Map, at), nil
	case e.Kind == unstable.Table && (table.origin == fresh || table.origin == implied):
		table.origin = headed
		return table, nil
	}
	return nil, Duplicate(table.key, at, table.keyAt)
}

func (t tomlTree) assign(table *tomlNode, e *unstable.Node) error {
	n, at, err := t.descend(table, e.Key(), dotted)
	switch {
	case err != nil:
		return err
	case n.origin != fresh:
		return Duplicate(n.key, at, n.keyAt)
	}
	n.origin = assigned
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
	case unstable.String:
		n.Kind, n.Text = value.String, string(e.Data)
	default: // a date or a time, which the parser only finds the end of
		n.Kind, n.Text = value.String, string(e.Data)
		if err := toml.Unmarshal([]byte("v = "+n.Text), new(struct{ V any })); err != nil {
			return t.invalidTOML(n.At, err)
		}
	}
	return err
}
