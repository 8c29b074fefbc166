package model

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// packedField is a scalar field that has no position, in a quarter of the memory of a [value.Field].
type packedField struct {
	name, text string
	kind       value.Kind
	sensitive  bool
}

// pack shrinks a checked node's `with`, if that loses nothing. A large program consists mostly of these.
func (n *Node) pack() {
	if slices.ContainsFunc(n.with.Fields, func(f value.Field) bool {
		return !f.Value.IsScalar() || f.At != diag.Position{} || f.Value.At != diag.Position{}
	}) {
		return
	}
	n.packed = make([]packedField, len(n.with.Fields))
	for i, f := range n.with.Fields {
		n.packed[i] = packedField{f.Name, f.Value.Text, f.Value.Kind, f.Value.Sensitive}
	}
	n.with.Fields = nil
}

// fields returns the node's `with`, in a slice that is the caller's own.
func (n *Node) fields() value.Value {
	with := n.with
	with.Fields = append(make([]value.Field, 0, len(with.Fields)+len(n.packed)), with.Fields...)
	for _, f := range n.packed {
		with.Fields = append(with.Fields, value.Field{Name: f.name, Value: value.Value{Kind: f.kind, Text: f.text, Sensitive: f.sensitive}})
	}
	return with
}
