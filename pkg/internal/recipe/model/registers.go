package model

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// unknownResult is what a command offers before it has run.
var unknownResult = func() (result value.Value) {
	result.Kind = value.Map
	for _, name := range []string{"executed", "execution", "changed", "exit_code", "stdout", "stderr", "stdout_complete", "stderr_complete"} {
		result.Fields = append(result.Fields, value.Field{Name: name, Value: unknown})
	}
	return result
}()

func (c *compiler) declareRegister(d *draft, spec kind.Spec) error {
	command, ok := spec.(kind.Registering)
	if !ok || command.Registers() == "" {
		return nil
	}
	d.register = command.Registers()
	written, _ := d.with.Get("register")
	if d.LoopIndex != nil {
		return diag.Errorf(written.At, "a looped command cannot register: remove register or loop")
	}
	if first, taken := c.registers[d.scope.address.ID(d.register)]; taken {
		return diag.Errorf(written.At, "%q registers the name %q too%s: rename one", first.Label(), d.register, also(first.at))
	}
	c.registers[d.scope.address.ID(d.register)] = d.Node
	return nil
}

// registersOf lists the dependencies that offer a result.
func registersOf(edges []Edge) []*Node {
	var all []*Node
	for _, e := range edges {
		if e.To.register != "" && (e.Kind == Require || e.Kind == OnChange) {
			all = append(all, e.To)
		}
	}
	return all
}

// registersBehind lists the nodes whose results a name that n uses leads to. A register stays within its scope.
func (n *Node) registersBehind(r expr.Reference) []*Node {
	var all []*Node
	for _, from := range n.reads {
		if r.Root == "registers" && from.scope == n.scope && (r.Name == "" || r.Name == from.register) {
			all = append(all, from)
		}
	}
	return all
}

// registerAdvice explains a register that n depends on and still cannot read.
func (n *Node) registerAdvice(name string) string {
	if slices.ContainsFunc(n.reads, func(from *Node) bool { return from.register == name }) {
		return " (it must be in the same recipe or component: a register does not cross a use)"
	}
	return ""
}
