package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/facts"
)

// scope is the recipe itself, or one use of a component. It has its own vars, ids and registers.
type scope struct {
	address address.Scope
	// use is the entry that opened it, as a node of the calling scope that has a condition and
	// an item but no fields. It is nil for the recipe itself.
	use *Node
	// vars is the map that expressions see before connecting. What is late is unknown in it.
	vars      value.Value
	variables map[string]*variable
	// hasLate says that one of them is late.
	hasLate bool
	// kinds holds the declared type of each input.
	kinds map[string]value.Kind
	// env is the default environment as it is written, or null.
	env value.Value
	// sensitiveEnv lists the variables in it that draw on anything sensitive.
	sensitiveEnv []string
	// hasOtherHosts says that a var draws on the inventory's data about other hosts.
	hasOtherHosts bool
	// conditional says that its use or an outer one has a condition, and off that one is false on every host.
	conditional, off bool
	// keys are those of its use, once asked for.
	keys keys
	// idsUnknown says that not all the ids in it can be known, for want of an input.
	idsUnknown bool
}

func newScope(at address.Scope, use *Node) *scope {
	return &scope{address: at, use: use, vars: value.MapOf(), variables: map[string]*variable{}, kinds: map[string]value.Kind{}}
}

// caller returns the scope that uses this one, or nil.
func (s *scope) caller() *scope {
	if s.use == nil {
		return nil
	}
	return s.use.scope
}

// outward yields s and those that use it, down to the recipe itself.
func (s *scope) outward(yield func(*scope) bool) {
	for ; s != nil && yield(s); s = s.caller() {
	}
}

// named lists the vars that a name leads to.
func (s *scope) named(r expr.Reference) []*variable {
	switch {
	case r.Root != "vars":
		return nil
	case r.Name == "":
		all := make([]*variable, len(s.vars.Fields))
		for i, f := range s.vars.Fields {
			all[i] = s.variables[f.Name]
		}
		return all
	case s.variables[r.Name] != nil:
		return []*variable{s.variables[r.Name]}
	}
	return nil
}

// chain says by which uses s was reached, to follow a message.
func (s *scope) chain() string {
	var places []string
	for outer := range s.outward {
		if outer.use != nil && outer.use.at.File != "" {
			places = append(places, outer.use.at.String())
		}
	}
	if places == nil {
		return ""
	}
	return fmt.Sprintf("; in %s, used at %s", s.address, strings.Join(places, ", from "))
}

// guards returns the uses around n that have a condition, outermost first. Each sees the registers that n may.
func (n *Node) guards() []*Node {
	if !n.scope.conditional {
		return nil
	}
	var all []*Node
	for s := range n.scope.outward {
		if s.use != nil && s.use.hasWhen() {
			guard := *s.use
			guard.reads = n.reads
			all = append(all, &guard)
		}
	}
	slices.Reverse(all)
	return all
}

// environment is what is known at one time: before connecting, or on a host.
type environment struct {
	facts     value.Value
	inventory *hostInventory
	// vars holds the scopes in which a late var may have become known.
	vars    map[*scope]value.Value
	results map[*Node]value.Value
}

// beforeConnecting returns the environment in which nothing of a host is known.
func beforeConnecting() environment {
	return environment{facts: facts.Unknown(), inventory: unknownInventory}
}

// of returns what a node's expressions see. Every expression of the package is evaluated in such a scope.
func (e environment) of(n *Node) expr.Scope {
	registers := value.MapOf()
	for _, from := range n.reads {
		if from.scope != n.scope {
			continue
		}
		result, ran := e.results[from]
		if !ran {
			result = unknownResult
		}
		result.Sensitive = result.Sensitive || from.Sensitive
		registers.Fields = append(registers.Fields, value.Field{Name: from.register, Value: result})
	}
	vars, own := e.vars[n.scope]
	if !own {
		vars = n.scope.vars
	}
	return expr.Scope{Vars: vars, VarKinds: n.scope.kinds, Item: n.item.get(), Facts: e.facts, Registers: registers, Inventory: e.inventory.whole, Exports: e.inventory.exports()}
}

// openScope adds the scope that a use opens.
func (c *compiler) openScope(use *Node) *scope {
	caller := use.scope
	s := newScope(use.address().Inside(), use)
	s.conditional, s.off = caller.conditional || use.hasWhen(), caller.off
	if *c.uses++; *c.uses > MaxUses {
		c.stop(use.at, "%v%s", errTooManyUses, caller.chain())
	}
	depth := 0
	for range caller.outward {
		depth++
	}
	if depth > MaxDepth {
		c.stop(use.at, "%v%s", ErrTooDeep, caller.chain())
	}
	c.countBytes(use.at, value.ListOf(value.Text(use.ID), use.item.get()))
	if use.hasWhen() && !s.off {
		s.off = c.isOff(use)
	}
	c.scopes[s.address], c.program.scopes = s, append(c.program.scopes, s)
	c.declareUse(use)
	return s
}

// isOff reports whether an entry's condition is false whatever the facts and the registers.
// The condition is checked with each resource, when the registers that it may read are known.
func (c *compiler) isOff(entry *Node) bool {
	before := c.static.of(entry)
	before.Registers = unknown
	holds, err := c.static.inventory.condition(entry.when.get(), before)
	return err == nil && holds.Kind == value.Bool && !holds.IsTrue()
}

// scopeOf returns the scope that a full id lies in.
func (c *compiler) scopeOf(id string) *scope {
	return c.scopes[address.Parse(id, nil, func(s address.Scope) bool { return c.scopes[s] != nil }).Scope]
}

// address returns the node's address, with its scope apart from its name.
func (n *Node) address() address.Address {
	return n.scope.address.Address(strings.TrimPrefix(n.ID, n.scope.address.ID("")), n.LoopIndex)
}
