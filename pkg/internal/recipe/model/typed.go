package model

import (
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

var (
	namedVar = lazy.Regexp(`\\?\{\{\s*vars\.([\w-]+)\s*\}\}`)
	bareVar  = lazy.Regexp(`^\s*vars\.([\w-]+)\s*$`)
)

// checkTypes holds an input whose value is not known yet to its type, wherever a field takes it as it is.
func (n *Node) checkTypes(m field.Member, v value.Value) error {
	pattern := namedVar
	if m.Expression {
		pattern = bareVar
	}
	if len(n.scope.kinds) == 0 || v.Kind != value.String {
		return nil
	}
	for _, found := range pattern().FindAllStringSubmatch(v.Text, -1) {
		input, kind := n.scope.variables[found[1]], n.scope.kinds[found[1]]
		if input == nil || kind == value.Null || input.value().Kind != value.Unknown || found[0][0] == '\\' {
			continue
		}
		if want := misfit(m, kind, found[0] == v.Text); want != "" {
			return diag.Errorf(v.At, "%s needs %s here, but the input %q is %s", m.Name, want, input.name, kind)
		}
	}
	return nil
}

// misfit says what a field takes, if that is never a value of the given kind. Whole says that the value is all of the field.
func misfit(m field.Member, kind value.Kind, whole bool) string {
	form := field.Free
	switch {
	case m.Expression && kind != value.Bool:
		return "true or false"
	case !whole:
		form = field.Text
	case m.Shape != nil && (!m.Shape.OrText || kind == value.Map):
		form = m.Shape.Form
	case m.Shape != nil:
		form = field.Text
	}
	switch {
	case form == field.List && kind != value.List:
		return "a list"
	case (form == field.Table || form == field.Record) && kind != value.Map:
		return "a map"
	case form == field.Boolean && kind != value.Bool && kind != value.String:
		return "true or false"
	case form == field.Integer && kind != value.Number && kind != value.String:
		return "a number"
	case form == field.Text && (kind == value.List || kind == value.Map):
		return "text"
	}
	return ""
}

// shape returns what a use may give to the input.
func (in *Input) shape() *field.Shape {
	if in == nil {
		return nil
	}
	switch InputTypes[in.Type] {
	case value.List:
		return &field.Shape{Form: field.List}
	case value.Map:
		return &field.Shape{Form: field.Table}
	}
	return &field.Shape{Form: field.Text}
}
