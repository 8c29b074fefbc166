package template

import (
	"errors"
	"slices"
	"strings"

	control "github.com/nikolalohinski/gonja/v2/builtins/control_structures"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// guarding rewrites a parsed file so that it runs within limits and fails
// aloud. Left alone, gonja drops the errors of list items, tests and loop
// conditions, counts text as 0, and recurses until the process dies.
type guarding struct {
	file string
	crlf bool
}

func (g guarding) apply(t *nodes.Template) error {
	var problems []error
	for _, n := range descendants(t) {
		problems = append(problems, g.checkName(n))
		g.guard(n)
	}
	t.Nodes = g.enclose(t.Nodes)
	return errors.Join(problems...)
}

func (g guarding) checkName(n any) error {
	switch n := n.(type) {
	case *nodes.FilterCall:
		if !filters().Exists(n.Name) {
			return diag.Errorf(position(g.file, n.Token), "unknown filter %s%s", n.Name, diag.Hint(n.Name, filterNames))
		}
	case *nodes.TestCall:
		if !environment().Tests.Exists(n.Name) {
			return diag.Errorf(position(g.file, n.Token), "unknown test %s", n.Name)
		}
	}
	return nil
}

func (g guarding) guard(n any) {
	switch n := n.(type) {
	case *nodes.Wrapper:
		n.Nodes = g.enclose(n.Nodes)
	case *nodes.String:
		if g.crlf { // gonja gives even an escaped \n the file's line ending
			n.Val = strings.ReplaceAll(n.Val, "\r\n", "\n")
		}
	case *nodes.Output:
		n.Expression = through(n.Expression, printable)
		if n.Condition != nil {
			n.Condition = through(n.Condition, truth)
		}
	case *nodes.Negation:
		n.Term = through(n.Term, truth)
	case *control.IfControlStructure:
		for i, condition := range n.Conditions {
			n.Conditions[i] = through(condition, truth)
		}
	case *nodes.List:
		allDefined(n.Val)
	case *nodes.Tuple:
		allDefined(n.Val)
	case *nodes.TestExpression:
		if !asksIfDefined(n) {
			n.Expression = through(n.Expression, defined)
		}
	case *nodes.FilteredExpression:
		if !hasDefault(n) {
			n.Expression = through(n.Expression, defined)
		}
	case *nodes.GetItem:
		if n.Arg != nil {
			n.Arg = through(n.Arg, defined)
		}
	case *nodes.BinaryExpression:
		if operator := n.Operator.Token; operator.Type != tokens.And && operator.Type != tokens.Or {
			name := &nodes.String{Location: operator, Val: operator.Val}
			n.Left, n.Right = through(n.Left, leftOperand, name), through(n.Right, rightOperand, name)
			if slices.Contains(miscomputed, operator.Val) {
				// The left filter then gives false, and the right one the result.
				n.Operator = &nodes.BinOperator{Token: &tokens.Token{Type: tokens.Or, Val: "or"}}
			}
		}
	case *control.ForControlStructure:
		n.ObjectEvaluator = through(n.ObjectEvaluator, iterable, &nodes.Bool{Val: n.Value != ""})
		if n.IfCondition != nil {
			n.IfCondition = through(n.IfCondition, truth)
		}
	}
}

func allDefined(items []nodes.Expression) {
	for i, item := range items {
		items[i] = through(item, defined)
	}
}

func through(e nodes.Expression, filter string, args ...nodes.Expression) nodes.Expression {
	return &nodes.FilteredExpression{Expression: e, Filters: []*nodes.FilterCall{{Token: e.Position(), Name: filter, Args: args}}}
}

func (g guarding) enclose(inner []nodes.Node) []nodes.Node {
	start := &tokens.Token{}
	return []nodes.Node{&nodes.ControlStructureBlock{Location: start, ControlStructure: &body{start, g.file, inner}}}
}
