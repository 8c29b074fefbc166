package schema

import (
	"github.com/sinter/sinter/pkg/internal/fleet/inventory"
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/registry"
	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/bundle"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
)

// These schemas forgive what decoding forgives, so that an editor marks nothing that Sinter takes.

const (
	booleanText = `^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[Yy][Ee][Ss]|[Nn][Oo]|[Oo][Nn]|[Oo][Ff][Ff])$`
	integerText = `^[+-]?[0-9]+$`
	// interpolated matches text whose value an editor cannot know.
	interpolated = `\{\{`
)

func inventorySchema() *node { return shaper{}.shape(field.ShapeOf(inventory.File{})) }

func bundleSchema() *node { return shaper{}.shape(field.ShapeOf(bundle.File{})) }

func recipeSchema() *node {
	root := shaper{}.shape(field.ShapeOf(recipe.File{}))
	version := root.Properties["version"]
	version.Minimum, version.Maximum = new(1), new(1)

	long := shaper{}.shape(field.ShapeOf(recipe.Var{}))
	root.Properties["vars"].Others.each = &node{
		Not: typed("null"),
		If:  &node{Type: types{"object"}, AnyOf: []*node{{Required: []string{"value"}}, {Required: []string{"secret"}}}}, Then: long,
	}

	root.Properties["computed"].Others.each = &node{Not: typed("null")}

	resource, use := root.Properties["resources"].Items, shaper{}.shape(field.ShapeOf(recipe.Use{}))
	resource.Properties["type"].Type, resource.Properties["type"].Enum = types{"string"}, registry.Types()
	resource.Properties["when"].Type = types{"string", "boolean", "null"}
	resource.Properties["loop"].Type = types{"array", "string", "null"}
	// One object has the keys of both, so that an editor can offer them before it is clear which is meant.
	resource.Properties["use"], resource.Required = use.Properties["use"], []string{"id"}
	resource.Properties["with"].Description = "The fields of that type, or values for a component's inputs and vars."
	resource.AnyOf = []*node{
		{Required: []string{"type", "with"}, Not: &node{Required: []string{"use"}}},
		{Required: []string{"use"}, Not: &node{Required: []string{"type"}}, Properties: map[string]*node{"with": use.Properties["with"]}},
	}
	for _, name := range registry.Types() {
		spec, _ := registry.Lookup(name, "")
		with := shaper{interpolates: true}.shape(field.ShapeOf(spec))
		for _, m := range field.ShapeOf(recipe.Reactions{}).Members {
			if _, service := spec.(kind.Service); service || m.Name == "retry" {
				with.Properties[m.Name] = resource.Properties[m.Name]
			}
		}
		if name == "command" {
			root.Properties["handlers"].Items.Properties["command"] = with
		}
		resource.AllOf = append(resource.AllOf, when("type", name, &node{Properties: map[string]*node{"with": with}}))
	}

	handler := root.Properties["handlers"].Items
	handler.AnyOf = []*node{{Required: []string{"service", "action"}}, {Required: []string{"command"}}}
	for _, m := range field.ShapeOf(recipe.Handler{}).Members {
		if m.Shape.Form == field.Record { // check and verify
			handler.Properties[m.Name] = shaper{interpolates: true}.member(m)
		}
	}
	return root
}

// shaper describes what [field.Decode] accepts.
type shaper struct {
	// interpolates says that an expression may stand for any value.
	interpolates bool
}

func (s shaper) member(m field.Member) *node {
	n := s.value(m.Shape, m)
	if !m.Required {
		n = orNull(n)
	}
	n.Description = m.Doc
	return n
}

// value describes a member, or one element of it.
func (s shaper) value(shape *field.Shape, m field.Member) *node {
	var n *node
	switch shape.Form {
	case field.Free:
		return new(node)
	case field.Text:
		if m.Enum == nil {
			return typed("string", "number", "boolean")
		}
		n = &node{Enum: m.Enum}
	case field.Boolean:
		n = &node{Type: types{"boolean", "string"}, Pattern: booleanText}
	case field.Integer:
		n = &node{Type: types{"integer", "string"}, Pattern: integerText}
		if m.Range != nil {
			n.Minimum, n.Maximum = &m.Range[0], &m.Range[1]
		}
	case field.List:
		n = &node{Type: types{"array"}, Items: s.value(shape.Elem, m)}
	case field.Table:
		each := s.value(shape.Elem, m)
		if shape.Elem.Form == field.Record && each.Required == nil {
			each = orNull(each) // a bare key is an entry with nothing set
		}
		n = &node{Type: types{"object"}, Others: &others{each}}
	case field.Record:
		if n = s.shape(shape); shape.OrText {
			n.Type = append(n.Type, "string", "number", "boolean")
			return n
		}
	}
	if s.interpolates {
		return anyOf(n, &node{Type: types{"string"}, Pattern: interpolated})
	}
	return n
}

// shape describes a record.
func (s shaper) shape(record *field.Shape) *node {
	n := &node{Type: types{"object"}, Properties: map[string]*node{}, Others: &others{}}
	for _, m := range record.Members {
		n.Properties[m.Name] = s.member(m)
		if m.Required {
			n.Required = append(n.Required, m.Name)
		}
	}
	return n
}
