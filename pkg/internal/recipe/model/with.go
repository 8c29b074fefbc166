package model

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// validateField is the one field that may use {{ staged }}.
const validateField = "validate"

// interpolate evaluates one field of `with`.
func interpolate(m field.Member, written value.Value, scope expr.Scope) (value.Value, error) {
	if m.Name == validateField {
		scope.Staged = value.Text(kind.Staged)
	}
	v, err := expr.Interpolate(written, scope)
	v.At = written.At
	return v, err
}

// decodeWith fills spec from the evaluated fields of a node.
func decodeWith(n *Node, spec kind.Spec, with value.Value) error {
	name := "a " + n.Type
	if n.State != nil {
		name = n.State.Function
	}
	decode := field.Decode
	if n.Sensitive {
		decode = field.DecodePrivate
		// A public field is harmless once it is valid. Until then it may hold anything.
		with.Fields = slices.Clone(with.Fields)
		for i, f := range with.Fields {
			m, _ := n.shape.Member(f.Name)
			with.Fields[i].Value.Sensitive = f.Value.Sensitive || m.Public && !m.Identifier
		}
	}
	if err := decode(name, with, spec); err != nil {
		return err
	}
	return spec.Check(with)
}

func isAbsent(with value.Value) bool {
	state, _ := with.Get("state")
	return state.Text == "absent"
}

// needed reports whether a field's secrets must be decrypted. Removing a thing
// takes knowing which it is, but not what it would have held.
func needed(m field.Member, absent bool) bool {
	return !absent || !takesSecret(m) && !slices.Contains([]string{"content", "vars", "value"}, m.Name)
}

// set replaces the field at index i, which the items of a loop share until then.
func (n *Node) set(i int, v value.Value) {
	v.At = n.with.Fields[i].Value.At
	n.with.Fields = slices.Clone(n.with.Fields)
	n.with.Fields[i].Value = v
}

// conceal marks what is written in a sensitive resource, so that neither a message nor the stream shows it.
func (n *Node) conceal() {
	if !n.Sensitive {
		return
	}
	when := n.when.get()
	when.Sensitive = when.Kind == value.String
	n.when = Maybe(when)
	n.with.Fields = slices.Clone(n.with.Fields)
	for i, f := range n.with.Fields {
		m, known := n.shape.Member(f.Name)
		if m = asWritten(m, f.Value); known && !m.Public && !(takesSecret(m) && f.Value.Has("secret")) {
			n.with.Fields[i].Value.Sensitive = true
		}
	}
}

// literals returns `with` less all that needs evaluating, or a file of the controller.
func (n *Node) literals() value.Value {
	with := n.with
	with.Fields = slices.Clone(with.Fields)
	for i, f := range with.Fields {
		m, known := n.shape.Member(f.Name)
		computed := known && m.Source && f.Value.Kind != value.Null
		eachReference(f.Value, m.Expression, func(expr.Reference, diag.Position) { computed = true })
		if computed {
			with.Fields[i].Value = value.Value{Kind: value.Unknown, At: f.Value.At}
		}
	}
	return with
}
