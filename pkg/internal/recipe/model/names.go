package model

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// eachReference visits every name that the strings in v use, with the position of its string.
func eachReference(v value.Value, bare bool, visit func(expr.Reference, diag.Position)) {
	references(nil).each(v, bare, visit)
}

// references keeps the names in recent expressions, since every item of a loop and every use of a component repeats them.
type references map[expression][]expr.Reference

// each is [eachReference]. A nil map keeps nothing.
func (known references) each(v value.Value, bare bool, visit func(expr.Reference, diag.Position)) {
	v.Any(func(part value.Value) bool {
		if part.Kind == value.String && (bare || strings.Contains(part.Text, "{{")) {
			for _, r := range known.in(part, bare) {
				visit(r, part.At)
			}
		}
		return false
	})
}

func (known references) in(text value.Value, bare bool) []expr.Reference {
	const maxKept = 1000
	key := expression{text: text.Text, bare: bare}
	names, kept := known[key]
	if kept {
		return names
	}
	if len(known) == maxKept {
		clear(known)
	}
	if names = expr.References(text, bare); known != nil {
		known[key] = names
	}
	return names
}

// checkNames holds the names in a field to what that field may use, whether or
// not evaluating it would reach them.
func (c *compiler) checkNames(n *Node, m field.Member, v value.Value) error {
	var problems []error
	c.references.each(v, m.Expression, func(r expr.Reference, at diag.Position) {
		vars := n.scope.named(r)
		// What looks like a name in a sensitive resource may be part of a password.
		name := r.Name
		if n.Sensitive && vars == nil {
			name = "…"
		}
		early := m.Identifier || m.Source
		if early || m.Expression {
			c.needsPostponed = c.needsPostponed || slices.ContainsFunc(vars, func(v *variable) bool { return v.postponed })
		}
		fromHost := slices.IndexFunc(vars, func(v *variable) bool { return v.needsHost })
		secret := slices.IndexFunc(vars, func(v *variable) bool { return len(v.secrets) > 0 })
		switch {
		case r.Root == "vars" && r.Name != "" && vars == nil && !r.Optional:
			problems = append(problems, diag.Errorf(at, "vars.%s is not defined%s", name, c.varHint(n.scope, r.Name)))
		case early && (r.Root == "facts" || r.Root == "registers"):
			problems = append(problems, diag.Errorf(at, "%s cannot use %s: it must be known before connecting (use vars or item, and a when for each case)", m.Name, r.Root))
		case early && fromHost >= 0:
			problems = append(problems, diag.Errorf(at, "%s cannot use vars.%s, which depends on facts%s: it must be known before connecting (use a when for each case)", m.Name, vars[fromHost].name, vars[fromHost].where()))
		case !m.Secret && secret >= 0:
			problems = append(problems, diag.Errorf(at, "%s cannot use the secret vars.%s: a secret may go only into a file's content or a template", m.Name, vars[secret].name))
		case r.Root == "registers" && r.Name != "" && n.registersBehind(r) == nil:
			problems = append(problems, diag.Errorf(at, "registers.%s is not available here: list the command that registers it in this resource's depends_on%s", name, n.registerAdvice(r.Name)))
		}
		c.noteReference(n, r)
	})
	return errors.Join(append(problems, n.checkTypes(m, v))...)
}

// noteReference is told of every name in a field, a condition, a loop, a var's expression or a template.
func (c *compiler) noteReference(n *Node, r expr.Reference) {
	n.Sensitive = n.Sensitive || n.drawsOnSensitive(r)
	n.registersUsed = append(n.registersUsed, n.registersBehind(r)...)
	c.noteHostData(r)
}

func (c *compiler) varHint(s *scope, name string) string {
	if caller := s.caller(); caller != nil && caller.variables[name] != nil {
		return " (a component sees none of its caller's vars: declare it as an input, and give it in with)"
	}
	return hint(c, name, s.variables)
}

// where says where a var gets its value, if that is known.
func (v *variable) where() string {
	if v.at.File == "" {
		return ""
	}
	return " (at " + v.at.String() + ")"
}

// drawsOnSensitive reports whether a name that n uses leads to anything sensitive.
func (n *Node) drawsOnSensitive(r expr.Reference) bool {
	if r.Root == "item" {
		if part, ok := n.item.get().Get(r.Name); ok {
			return part.HasSensitive()
		}
		return n.item.get().HasSensitive()
	}
	return slices.ContainsFunc(n.scope.named(r), func(v *variable) bool { return v.sensitive }) ||
		slices.ContainsFunc(n.registersBehind(r), func(from *Node) bool { return from.Sensitive })
}

// identifier evaluates a name that the stream carries as plain text: an id, a unit, a backup path.
// The result is unknown only where [compiler.tolerates] that.
func (c *compiler) identifier(user *Node, name string, v value.Value) (value.Value, error) {
	if strings.Contains(v.Text, "{{") && !c.stopped {
		// An id that draws on a sensitive value is refused below, and must not make its resource sensitive first.
		names := &Node{scope: user.scope, item: user.item}
		err := c.checkNames(names, field.Member{Name: name, Identifier: true}, v)
		if err != nil {
			return v, err
		}
		at := v.At
		if v, err = expr.Interpolate(v, c.static.of(names)); err != nil {
			return v, err
		}
		v.At = at
		c.countBytes(at, v)
	}
	if err := c.checkPublic(user.scope, name, v); err != nil || v.Kind == value.Unknown {
		return v, err
	}
	if !v.IsScalar() || !utf8.ValidString(v.Text) {
		return v, diag.Errorf(v.At, "%s must be UTF-8 text, not %s", name, v.Describe())
	}
	v.Kind = value.String
	return v, nil
}

// tolerates reports whether an identifier may be unknown in a scope: while an input has no value, or in a use that is skipped.
func (c *compiler) tolerates(s *scope) bool { return c.incomplete || s.off }

func (c *compiler) checkPublic(s *scope, name string, v value.Value) error {
	if v.HasSensitive() {
		return diag.Errorf(v.At, "%s cannot use a sensitive value, because reports show it: use a public var", name)
	}
	if v.HasUnknown() && !c.tolerates(s) {
		return diag.Errorf(v.At, "%s must be known before connecting: use only valid vars and item", name)
	}
	return nil
}
