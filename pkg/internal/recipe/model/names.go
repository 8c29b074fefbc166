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
	v.Any(func(part value.Value) bool {
		if part.Kind == value.String && (bare || strings.Contains(part.Text, "{{")) {
			for _, r := range expr.References(part, bare) {
				visit(r, part.At)
			}
		}
		return false
	})
}

// checkNames holds the names in a field to what that field may use, whether or
// not evaluating it would reach them.
func (c *compiler) checkNames(n *Node, m field.Member, v value.Value) error {
	var problems []error
	eachReference(v, m.Expression, func(r expr.Reference, at diag.Position) {
		_, declared := c.varsAt[r.Name]
		// What looks like a name in a sensitive resource may be part of a password.
		name := r.Name
		if n.Sensitive && !declared {
			name = "…"
		}
		switch {
		case r.Root == "vars" && r.Name != "" && !declared && !r.Optional:
			problems = append(problems, diag.Errorf(at, "vars.%s is not defined%s", name, hint(c, r.Name, c.varsAt)))
		case (m.Identifier || m.Source) && (r.Root == "facts" || r.Root == "registers"):
			problems = append(problems, diag.Errorf(at, "%s cannot use %s: it must be known before connecting (use vars or item, and a when for each case)", m.Name, r.Root))
		case !m.Secret && len(c.program.secretVars(r)) > 0:
			problems = append(problems, diag.Errorf(at, "%s cannot use the secret vars.%s: a secret may go only into a file's content or a template", m.Name, c.program.secretVars(r)[0]))
		case r.Root == "registers" && r.Name != "" && !slices.ContainsFunc(n.reads, func(from *Node) bool { return from.register == r.Name }):
			problems = append(problems, diag.Errorf(at, "registers.%s is not available here: list the command that registers it in this resource's depends_on", name))
		}
		n.Sensitive = n.Sensitive || c.isSensitive(n, r)
	})
	return errors.Join(problems...)
}

// isSensitive reports whether a name that n uses leads to anything sensitive.
func (c *compiler) isSensitive(n *Node, r expr.Reference) bool {
	switch r.Root {
	case "vars":
		return c.sensitiveVars[r.Name] || r.Name == "" && c.program.vars.HasSensitive()
	case "item":
		if part, ok := n.item.get().Get(r.Name); ok {
			return part.HasSensitive()
		}
		return n.item.get().HasSensitive()
	case "registers":
		return slices.ContainsFunc(n.reads, func(from *Node) bool { return from.Sensitive && (r.Name == "" || r.Name == from.register) })
	}
	return false
}

// secretVars lists the secret vars that a name leads to.
func (p *Program) secretVars(r expr.Reference) []string {
	switch {
	case r.Root != "vars":
		return nil
	case r.Name == "":
		return slices.DeleteFunc(p.vars.Names(), func(name string) bool { return p.secrets[name] == "" })
	case p.secrets[r.Name] != "":
		return []string{r.Name}
	}
	return nil
}

// identifier evaluates a name that the stream carries as plain text: an id, a unit, a backup path.
func (c *compiler) identifier(name string, v, item value.Value) (value.Value, error) {
	if strings.Contains(v.Text, "{{") && !c.stopped {
		err := c.checkNames(&Node{}, field.Member{Name: name, Identifier: true}, v)
		if err != nil {
			return v, err
		}
		at := v.At
		if v, err = expr.Interpolate(v, expr.Scope{Vars: c.program.vars, Item: item}); err != nil {
			return v, err
		}
		v.At = at
		c.spend(at, v)
	}
	if err := checkPublic(name, v); err != nil {
		return v, err
	}
	if !v.IsScalar() || !utf8.ValidString(v.Text) {
		return v, diag.Errorf(v.At, "%s must be UTF-8 text, not %s", name, v.Describe())
	}
	v.Kind = value.String
	return v, nil
}

func checkPublic(name string, v value.Value) error {
	if v.HasSensitive() {
		return diag.Errorf(v.At, "%s cannot use a sensitive value, because reports show it: use a public var", name)
	}
	if v.HasUnknown() {
		return diag.Errorf(v.At, "%s must be known before connecting: use only valid vars and item", name)
	}
	return nil
}
