// Package schema owns the JSON Schemas of what Sinter reads and writes. Each is
// derived from the Go types that do the reading or the writing.
package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// draft is the newest that every release of yaml-language-server reads.
const draft = "http://json-schema.org/draft-07/schema#"

type format struct {
	name, title string
	build       func() *node
}

var formats = []format{
	{"recipe", "Sinter recipe", recipeSchema},
	{"inventory", "Sinter inventory", inventorySchema},
	{"bundle", "Sinter bundle", bundleSchema},
	{"report", "Sinter JSON report", reportSchema},
	{"stream", "One record of a Sinter stream", streamSchema},
}

// Names lists the schemas.
func Names() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// JSON returns the named schema, ending in a newline.
func JSON(name string) ([]byte, error) {
	i := slices.Index(Names(), name)
	if i < 0 {
		return nil, fmt.Errorf("unknown schema %q%s", name, diag.Hint(name, Names()))
	}
	root := formats[i].build()
	root.Schema, root.Title = draft, formats[i].title
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(root)
	return text.Bytes(), err
}

// node is the part of JSON Schema that these formats need.
type node struct {
	Schema      string `json:"$schema,omitempty"`
	Ref         string `json:"$ref,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`

	Type    types    `json:"type,omitempty"`
	Enum    []string `json:"enum,omitempty"`
	Pattern string   `json:"pattern,omitempty"`
	Minimum *int     `json:"minimum,omitempty"`
	Maximum *int     `json:"maximum,omitempty"`
	Items   *node    `json:"items,omitempty"`

	Properties map[string]*node `json:"properties,omitempty"`
	Required   []string         `json:"required,omitempty"`
	Others     *others          `json:"additionalProperties,omitempty"`

	AllOf []*node `json:"allOf,omitempty"`
	AnyOf []*node `json:"anyOf,omitempty"`
	If    *node   `json:"if,omitempty"`
	Then  *node   `json:"then,omitempty"`
	Not   *node   `json:"not,omitempty"`

	Definitions map[string]*node `json:"definitions,omitempty"`
}

type types []string

func (t types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

// others describes the members of an object that have no property. Without a node, none is allowed.
type others struct{ each *node }

func (o others) MarshalJSON() ([]byte, error) {
	if o.each == nil {
		return []byte("false"), nil
	}
	return json.Marshal(o.each)
}

func typed(names ...string) *node { return &node{Type: names} }

func anyOf(choices ...*node) *node { return &node{AnyOf: choices} }

func orNull(n *node) *node {
	switch {
	case n.AnyOf != nil:
		n.AnyOf = append(n.AnyOf, typed("null"))
	case n.Ref != "", n.Enum != nil:
		return anyOf(n, typed("null"))
	case n.Type != nil:
		n.Type = append(n.Type, "null")
	}
	return n
}

// when applies then to an object whose member has the given value.
func when(member, is string, then *node) *node {
	return &node{If: &node{Required: []string{member}, Properties: map[string]*node{member: {Enum: []string{is}}}}, Then: then}
}
