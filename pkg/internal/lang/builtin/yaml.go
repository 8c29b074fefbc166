package builtin

import (
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

var yamlFilters = []definition{
	{"to_yaml", ": indent? width? sort_keys? explicit_start? default_flow_style?", yielding(func(c *call) string {
		w := newYAMLWriter(c, 2)
		if w.flowsLeaves = !c.given(4); c.given(4) {
			w.flowsAll = c.flag(4, false)
		}
		return w.dump()
	})},
	{"to_nice_yaml", "indent? : width? sort_keys? explicit_start?", yielding(func(c *call) string { return newYAMLWriter(c, 4).dump() })},
	{"from_yaml", "", fromYAML},
}

// fromYAML has the library parse, and reads plain scalars itself, as YAML 1.1 does.
func fromYAML(c *call) object.Value {
	if c.in.Kind != object.String {
		return c.in
	}
	// The library's tree takes some hundred bytes for each byte of a dense text.
	const maxBytes = 1 << 20
	if c.Spend(8 * len(c.in.Text)); len(c.in.Text) > maxBytes {
		c.fail("is past its limit of %d MiB", maxBytes>>20)
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(c.in.Text))
	err := decoder.Decode(&document)
	if err == io.EOF {
		return object.None
	}
	if err != nil || decoder.Decode(&second) != io.EOF {
		c.fail("is given text that is not one YAML document") // the library's message may quote it
	}
	return c.readYAML(document.Content[0], map[*yaml.Node]object.Value{})
}

func (c *call) readYAML(n *yaml.Node, anchors map[*yaml.Node]object.Value) (v object.Value) {
	c.Enter()
	defer c.Leave()
	switch {
	case n.Kind == yaml.AliasNode:
		if v = anchors[n.Alias]; v.Kind == object.Missing {
			c.fail("finds an alias inside the value that it refers to")
		}
	case n.Style&yaml.TaggedStyle != 0 && (n.Tag != "!!str" || n.Kind != yaml.ScalarNode):
		c.fail("reads no tag but !!str")
	case n.Kind == yaml.SequenceNode:
		list := &object.Items{}
		for _, child := range n.Content {
			list.Append(c.readYAML(child, anchors))
		}
		v = list.Value()
	case n.Kind == yaml.MappingNode:
		v = c.readYAMLMap(n, anchors)
	case n.Style != 0:
		v = object.Text(n.Value)
	default:
		v = object.ResolveYAML(n.Value)
	}
	if n.Anchor != "" {
		anchors[n] = v
	}
	return v
}

// readYAMLMap puts what << merges first, and lets the map's own keys and earlier merges win.
func (c *call) readYAMLMap(n *yaml.Node, anchors map[*yaml.Node]object.Value) object.Value {
	merged, own := &object.Entries{}, &object.Entries{}
	for i := 0; i < len(n.Content); i += 2 {
		if n.Content[i].Tag != "!!merge" {
			own.Put(c.readYAML(n.Content[i], anchors), c.readYAML(n.Content[i+1], anchors))
			continue
		}
		others := c.readYAML(n.Content[i+1], anchors)
		if others.Kind != object.List {
			others = object.ListOf(others)
		}
		for j := others.Items().Len() - 1; j >= 0; j-- {
			if others.Items().At(j).Kind != object.Map {
				c.fail("finds a << that merges something other than maps")
			}
			c.Merge(merged, others.Items().At(j).Entries())
		}
	}
	return c.Merge(merged, own).Value()
}
