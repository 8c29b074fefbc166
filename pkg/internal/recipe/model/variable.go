package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// variable is one var of one scope: plain, an input, or computed.
type variable struct {
	name  string
	at    diag.Position
	scope *scope
	// index is its place in the scope's map.
	index int
	// secret is the age file that holds its value, if one does.
	secret string
	// expression computes its value, if it has none of its own. user is the node whose names it
	// sees: the use that gives it or, for a computed var, one of its own scope.
	expression value.Value
	user       *Node
	// folder is that of the file in which a use gives the expression.
	folder string
	// input is the type and the choices that the result is held to, if any.
	input *Input

	sensitive bool
	// secrets lists the age files that its value draws on, and needsHost says that it draws on facts.
	secrets   []string
	needsHost bool
	// ofOtherHosts says that it draws on the inventory's data about other hosts.
	ofOtherHosts bool
	// postponed says that it is unknown only because of [compiler.postpones].
	postponed bool
	// needs lists the late vars that its expression names.
	needs []*variable
	// settling is set while its expression is being checked, and settled afterwards.
	settling, settled bool
	// identity is kept by [compiler.identityOf].
	identity string
}

// late reports whether only a run can know the value.
func (v *variable) late() bool { return v.needsHost || len(v.secrets) > 0 }

// value returns what is known of it before connecting.
func (v *variable) value() value.Value { return v.scope.vars.Fields[v.index].Value }

// declareVar adds a var to its scope. One with a secret or an expression has no value yet.
func (c *compiler) declareVar(v *variable, known value.Value) {
	s := v.scope
	if first, taken := s.variables[v.name]; taken {
		c.reportIn(s, diag.Errorf(v.at, "the var %q is declared twice%s: remove one", v.name, also(first.at)))
		v.settled = true
		return
	}
	if len(s.variables) == maxVars {
		c.stop(v.at, "there are more than %d vars: put those that belong together in a list, and loop over it", maxVars)
		v.settled = true
		return
	}
	if v.secret != "" {
		v.secrets, v.sensitive, s.hasLate = []string{v.secret}, true, true
	}
	if v.settled = v.expression.Kind == value.Null; !v.settled || v.secret != "" {
		known = unknown
	}
	known.Sensitive = known.Sensitive || v.sensitive
	v.sensitive, v.index, s.variables[v.name] = known.HasSensitive(), len(s.vars.Fields), v
	s.vars.Fields = append(s.vars.Fields, value.Field{Name: v.name, Value: known})
	if s.use != nil {
		c.countBytes(v.at, value.ListOf(value.Text(v.name), known))
	}
}

// settleVars computes what can be known of a scope's vars before connecting, each after those that it names.
func (c *compiler) settleVars(s *scope) {
	for _, v := range s.named(expr.Reference{Root: "vars"}) {
		c.settle(v, nil)
	}
}

func (c *compiler) settle(v *variable, path []string) {
	path = append(path, v.name)
	if v.settling {
		cycle := path[slices.Index(path, v.name):]
		c.reportVar(v, diag.Errorf(v.at, "computed vars form a cycle: %s (each needs the next: give one a value of its own)", strings.Join(cycle, " -> ")))
	}
	if v.settled || v.settling || c.stopped {
		return
	}
	v.settling = true
	var problems []error
	derived := false
	c.references.each(v.expression, false, func(r expr.Reference, at diag.Position) {
		if r.Root == "registers" {
			problems = append(problems, diag.Errorf(at, "%s cannot use registers: a var is known before any command runs (use the register in a resource, or in the when of a use)", v.title()))
		}
		v.needsHost = v.needsHost || r.Root == "facts"
		for _, other := range v.user.scope.named(r) {
			c.settle(other, path)
			if v.needsHost = v.needsHost || other.needsHost; other.late() && other.settled {
				v.needs, v.secrets = append(v.needs, other), append(v.secrets, other.secrets...)
			}
		}
		derived, v.ofOtherHosts = derived || v.user.drawsOnSensitive(r), v.ofOtherHosts || v.user.namesOtherHosts(r)
	})
	slices.Sort(v.secrets)
	v.secrets, v.settling, v.settled = slices.Compact(v.secrets), false, true
	v.scope.hasLate, v.scope.hasOtherHosts = v.scope.hasLate || v.late(), v.scope.hasOtherHosts || v.ofOtherHosts

	user := *v.user
	if user.Sensitive = user.Sensitive || v.sensitive; problems == nil {
		problems = append(problems, c.checkNames(&user, field.Member{Name: v.title(), Secret: true, Shape: v.input.shape()}, v.expression))
	}
	if len(v.secrets) > 0 && !v.sensitive && v.isGiven() {
		problems = append(problems, diag.Errorf(v.expression.At, "%s is given a secret, but the component does not declare it sensitive: add sensitive: true there", v.title()))
	}
	v.sensitive = v.sensitive || derived
	known := value.Value{Kind: value.Unknown, Sensitive: v.sensitive}
	v.postponed = c.postpones && v.ofOtherHosts
	// The host stage is not told the choices of such a var.
	c.needsPostponed = c.needsPostponed || v.postponed && v.input != nil && v.input.Choices != nil
	if c.reportVar(v, errors.Join(problems...)) && !v.postponed {
		// Like those of a skipped resource, the values of a skipped use need not make sense.
		if computed, err := v.compute(c.static); err == nil {
			known = computed
		} else if !v.scope.off {
			// What a sensitive use gives may name things, so it is not marked. A message must still not show it.
			private := *v
			private.sensitive = user.Sensitive
			_, err = private.compute(c.static)
			c.reportVar(v, err)
		}
	}
	c.countBytes(v.at, known)
	v.scope.vars.Fields[v.index].Value = known
}

// compute evaluates the var's expression, and holds the result to its type.
func (v *variable) compute(env environment) (value.Value, error) {
	written := v.expression
	written.Sensitive = written.Sensitive || v.sensitive
	result, err := env.inventory.interpolate(written, env.of(v.user))
	result.Sensitive = result.Sensitive || v.sensitive
	switch {
	case err != nil:
		return unknown, err
	case result.Kind == value.Null:
		return unknown, diag.Errorf(written.At, "%s is null, which a var cannot be: give it a value, as with default", v.title())
	case v.input != nil:
		return v.input.admit(v.title(), result)
	}
	return result, nil
}

// isGiven reports whether the var gets its value from a use.
func (v *variable) isGiven() bool { return v.user != nil && v.user.scope != v.scope }

// title names the var in a message.
func (v *variable) title() string {
	if v.isGiven() {
		return "with." + v.name
	}
	return "vars." + v.name
}

// fullName names the var in the whole recipe.
func (v *variable) fullName() string { return v.scope.address.ID("vars." + v.name) }

func (c *compiler) reportVar(v *variable, err error) bool {
	return err == nil || c.reportIn(v.user.scope, about(v.at, v.fullName(), err))
}

// prepare works out the late vars that a name leads to. Unless told to decrypt, it leaves those that draw on a secret unknown.
// Every expression of the scope then sees them.
func (r *Run) prepare(s *scope, reference expr.Reference, decrypt bool) error {
	if !s.hasLate {
		return nil
	}
	for _, v := range s.named(reference) {
		if decrypt || len(v.secrets) == 0 {
			if err := r.workOut(v); err != nil {
				return err
			}
		}
	}
	return nil
}

// prepareAll is [Run.prepare] for every name in a value.
func (r *Run) prepareAll(s *scope, v value.Value, bare, decrypt bool) (err error) {
	if s.hasLate {
		eachReference(v, bare, func(reference expr.Reference, _ diag.Position) {
			if err == nil {
				err = r.prepare(s, reference, decrypt)
			}
		})
	}
	return err
}

func (r *Run) workOut(v *variable) (err error) {
	if !v.late() || r.known[v] {
		return nil
	}
	var result value.Value
	if v.secret != "" {
		result, err = r.secretText(v.secret)
	} else {
		for _, other := range v.needs {
			if err := r.workOut(other); err != nil {
				return err
			}
		}
		if result, err = v.compute(r.env); err != nil {
			return fmt.Errorf("cannot compute %s: %w", v.fullName(), err)
		}
	}
	if err == nil {
		eachSensitive(result, false, r.learn)
		r.env.vars[v.scope].Fields[v.index].Value, r.known[v] = result, true
	}
	return err
}

// secretText returns the text of an age file, less one final newline.
func (r *Run) secretText(path string) (value.Value, error) {
	data, err := r.decrypt(path)
	text, ended := strings.CutSuffix(string(data), "\n")
	if ended {
		text = strings.TrimSuffix(text, "\r")
	}
	return value.Value{Kind: value.String, Text: text, Sensitive: true}, err
}
