package parse

import "slices"

// Walk calls visit for n and then, if that gives true, for all within it in the order of the source.
func Walk(n Node, visit func(Node) bool) {
	if n != nil && visit(n) {
		for _, child := range Children(n) {
			Walk(child, visit)
		}
	}
}

// Children lists the nodes right within n. Some may be nil.
func Children(n Node) (all []Node) {
	switch n := n.(type) {
	case *Attribute:
		return []Node{n.X}
	case *Index:
		return []Node{n.X, n.Key}
	case *Slice:
		return []Node{n.X, n.From, n.To, n.By}
	case *List:
		return n.Items
	case *Map:
		return slices.Concat(n.Keys, n.Values)
	case *Unary:
		return []Node{n.X}
	case *Binary:
		return []Node{n.Left, n.Right}
	case *Compare:
		all = append(all, n.Left)
		for _, operation := range n.Rest {
			all = append(all, operation.Right)
		}
	case *Concat:
		return n.Parts
	case *Logic:
		return n.Operands
	case *Choice:
		return []Node{n.Then, n.Test, n.Else}
	case *Call:
		return n.Arguments.after(n.X)
	case *Filter:
		return n.Arguments.after(n.X)
	case *Body:
		return n.Nodes
	case *Print:
		return []Node{n.X}
	case *If:
		for i, branch := range n.Branches {
			if i < len(n.Tests) {
				all = append(all, n.Tests[i])
			}
			all = append(all, branch...)
		}
	case *For:
		if all = []Node{n.X, n.Test, n.Body}; n.Else != nil {
			all = append(all, n.Else)
		}
	case *Set:
		return []Node{n.X}
	case *Capture:
		return []Node{n.Filters, n.Body}
	case *Emit:
		return []Node{n.X}
	case *Do:
		return []Node{n.X}
	case *With:
		return append(slices.Clip(n.Values), n.Body)
	case *Autoescape:
		return []Node{n.Body}
	case *Macro:
		for _, parameter := range n.Parameters {
			all = append(all, parameter.X)
		}
		return append(all, n.Body)
	case *Block:
		return []Node{n.Body}
	case *Load:
		return []Node{n.X}
	}
	return all
}

func (a Arguments) after(first Node) []Node {
	all := append([]Node{first}, a.Positional...)
	for _, named := range a.Named {
		all = append(all, named.X)
	}
	return append(all, a.Spread, a.SpreadNamed)
}

// mentions reports whether anything in n reads a name. A block does not count, as it cannot see the names around it.
func mentions(n Node, name string) (found bool) {
	Walk(n, func(n Node) bool {
		word, isName := n.(*Name)
		_, isBlock := n.(*Block)
		found = found || isName && word.Name == name
		return !found && !isBlock
	})
	return found
}

// has reports whether test holds for n or for anything in it.
func has(n Node, test func(Node) bool) (found bool) {
	Walk(n, func(n Node) bool {
		found = found || test(n)
		return !found
	})
	return found
}
