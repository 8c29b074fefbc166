package model

import (
	"github.com/sinter/sinter/pkg/internal/kind"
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
	if first, taken := c.registers[d.register]; taken {
		return diag.Errorf(written.At, "%q registers the name %q too%s: rename one", first.Label(), d.register, also(first.at))
	}
	c.registers[d.register] = d.Node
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
