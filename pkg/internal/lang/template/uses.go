package template

import (
	"cmp"
	"reflect"
	"slices"

	control "github.com/nikolalohinski/gonja/v2/builtins/control_structures"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// use is a name in a template, as far as it is spelled out: vars.db[key] uses vars.db.
type use struct {
	path []string
	at   diag.Position
	// certain says that it is an error for the name to be undefined, whatever the values.
	certain bool
}

// findUses lists the names in one file. The main file is sure to be rendered.
func findUses(file string, t *nodes.Template, main bool) []use {
	var uses []use
	evaluated, tested, inner := map[any]bool{}, map[any]bool{}, map[any]bool{}
	whole := map[string]bool{}
	for _, n := range t.Nodes {
		evaluated[evaluatedFirst(n)] = main && t.Parent == nil
	}
	for _, n := range descendants(t) {
		switch n := n.(type) {
		case *nodes.Call:
			if method, ok := n.Func.(*nodes.GetAttribute); ok {
				inner[method] = true // items in vars.items() is not a var
			}
		case *nodes.TestExpression:
			tested[n.Expression] = asksIfDefined(n)
		case *nodes.FilteredExpression:
			tested[n.Expression] = hasDefault(n)
		case *control.ForControlStructure:
			whole[n.Key], whole[n.Value] = true, true
		case nodes.Node:
			path, start := pathOf(n)
			if path == nil || inner[n] {
				continue
			}
			for part := holder(n); part != nil; part = holder(part) {
				inner[part] = true
			}
			whole[path[0]] = whole[path[0]] || len(path) == 1
			// Facts have the same names on every host, so no branch can excuse a wrong one.
			certain := slices.Contains(roots, path[0]) && (evaluated[n] || path[0] == "facts" && !tested[n])
			uses = append(uses, use{path, position(file, start), certain})
		}
	}
	for i, u := range uses {
		uses[i].certain = u.certain && main && !whole[u.path[0]] // the template may have set that name itself
	}
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Or(a.at.Line-b.at.Line, a.at.Column-b.at.Column) })
	return uses
}

func asksIfDefined(n *nodes.TestExpression) bool {
	return n.Test.Name == "defined" || n.Test.Name == "undefined"
}

func hasDefault(n *nodes.FilteredExpression) bool {
	return n.Filters[0].Name == "default" || n.Filters[0].Name == "d"
}

// evaluatedFirst returns the expression that running n cannot avoid.
func evaluatedFirst(n nodes.Node) nodes.Node {
	switch n := n.(type) {
	case *nodes.Output:
		return evaluatedFirst(cmp.Or(n.Condition, n.Expression))
	case *nodes.ControlStructureBlock:
		return evaluatedFirst(n.ControlStructure)
	case *control.ForControlStructure:
		return evaluatedFirst(n.ObjectEvaluator)
	case *control.IfControlStructure:
		return evaluatedFirst(n.Conditions[0])
	case *nodes.BinaryExpression:
		return evaluatedFirst(n.Left)
	case *nodes.Negation:
		return evaluatedFirst(n.Term)
	case *nodes.FilteredExpression:
		if !hasDefault(n) {
			return evaluatedFirst(n.Expression)
		}
	case link:
		return nil
	}
	return n
}

func holder(n nodes.Node) nodes.Node {
	switch n := n.(type) {
	case *nodes.GetAttribute:
		return n.Node
	case *nodes.GetItem:
		return n.Node
	}
	return nil
}

// pathOf returns the words of a.b["c"], or nil if n is anything else.
func pathOf(n nodes.Node) (path []string, start *tokens.Token) {
	for len(path) <= maxNesting {
		switch part := n.(type) {
		case *nodes.Name:
			path = append(path, part.Name.Val)
			slices.Reverse(path)
			return path, part.Name
		case *nodes.GetAttribute:
			if part.Attribute == "" {
				return nil, nil
			}
			path = append(path, part.Attribute)
		case *nodes.GetItem:
			key, ok := part.Arg.(*nodes.String)
			if !ok {
				return nil, nil
			}
			path = append(path, key.Val)
		default:
			return nil, nil
		}
		n = holder(n)
	}
	return nil, nil
}

// descendants lists the nodes of one file, each before those within it. Gonja's
// own walk enters neither expressions nor tags, some of which export nothing.
func descendants(t *nodes.Template) []any {
	var all []any
	seen := map[any]bool{}
	var visit func(v reflect.Value)
	visit = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Interface:
			visit(v.Elem())
		case reflect.Pointer:
			if v.IsNil() {
				return
			}
			n := reflect.NewAt(v.Type().Elem(), v.UnsafePointer()).Interface()
			if _, isToken := n.(*tokens.Token); !isToken && !seen[n] {
				seen[n], all = true, append(all, n)
				visit(v.Elem())
			}
		case reflect.Struct:
			if v.Type() != reflect.TypeFor[link]() {
				for i := range v.NumField() {
					visit(v.Field(i))
				}
			}
		case reflect.Slice, reflect.Map:
			for _, element := range v.Seq2() {
				visit(element)
			}
		}
	}
	visit(reflect.ValueOf(t.Nodes))
	visit(reflect.ValueOf(t.Blocks))
	return all
}
