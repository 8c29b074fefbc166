package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/registry"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/lang/template"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

var whenMember = field.Member{Name: "when", Expression: true}

// newSpec returns an empty Spec of the node's type.
func (n *Node) newSpec() (kind.Spec, bool) {
	if n.State == nil {
		return registry.Lookup(n.Type, "")
	}
	return registry.Lookup(n.Type, n.State.Function)
}

// check validates a resource as far as that can be done without a host, and
// works out its Spec, its sensitivity and its secrets.
func (c *compiler) check(d *draft) error {
	spec, known := d.newSpec()
	switch {
	case d.folder != "" && len(c.problems) > 0 && (d.Type == "" || d.with.Kind == value.Null):
		return nil // the loader has said so
	case !known && d.State != nil:
		return diag.Errorf(d.typeAt, "there is no function %q of type %q", d.State.Function, d.Type)
	case !known:
		return diag.Errorf(d.typeAt, "unknown type %q%s", d.Type, diag.Hint(d.Type, registry.Types()))
	case d.with.Kind != value.Map:
		return diag.Errorf(d.with.At, "with must be a map of fields, not %s", d.with.Kind)
	}
	if _, service := spec.(kind.Service); !service && d.State == nil && slices.ContainsFunc(d.links, Link.signals) {
		return errors.New("only a service has restart_on and reload_on: use on_change, or notify a handler")
	}
	d.shape = field.ShapeOf(spec)
	d.reads = registersOf(d.Edges)
	_, inherits := spec.(kind.Inheriting)
	d.Sensitive = d.Sensitive || d.with.HasSensitive() || d.when.get().HasSensitive() || inherits && d.inheritsSensitiveEnv()

	if !d.isHandler {
		c.checkGuards(d)
	}
	conditionErr := c.checkNames(d.Node, whenMember, d.when.get())
	misnamed, namesErr := c.checkFieldNames(d)
	d.conceal()
	scope := c.static.of(d.Node)
	if d.off = d.scope.off; conditionErr == nil && d.hasWhen() && !d.off {
		var holds value.Value
		holds, conditionErr = c.static.inventory.condition(d.when.get(), scope)
		d.off = conditionErr == nil && holds.Kind == value.Bool && !holds.IsTrue()
	}

	err := c.checkSpec(d, spec, c.contentScope(d.Node), misnamed)
	if (err != nil || d.Spec == nil && namesErr == nil) && d.off {
		// The values of a skipped resource need not make sense. What is written out still must.
		spec, _ = d.newSpec()
		d.Spec, err = skipped{}, decodeWith(d.Node, spec, d.literals())
	}
	d.conceal()
	return errors.Join(conditionErr, namesErr, err, c.declareRegister(d, spec))
}

// checkGuards checks the conditions of the uses around a resource, which are its own too.
func (c *compiler) checkGuards(d *draft) {
	for _, guard := range d.guards() {
		guard.Sensitive = guard.when.get().HasSensitive()
		err := c.checkNames(guard, whenMember, guard.when.get())
		if err == nil && !guard.scope.off {
			_, err = c.static.inventory.condition(guard.when.get(), c.static.of(guard))
		}
		if err != nil {
			c.reportIn(guard.scope, about(guard.at, fmt.Sprintf("the use %q", guard.Label()), err))
		}
		d.Sensitive, d.registersUsed = d.Sensitive || guard.Sensitive, append(d.registersUsed, guard.registersUsed...)
	}
}

// checkFieldNames returns the fields that use what they may not, which are then not evaluated.
func (c *compiler) checkFieldNames(d *draft) (misnamed []string, _ error) {
	var problems []error
	for i, f := range d.with.Fields {
		m, known := d.shape.Member(f.Name)
		var err error
		switch {
		case !known || f.Value.Kind == value.Null:
		case c.confined && m.Source:
			err = diag.Errorf(f.At, "recipe text cannot use a source: write the content out, or run a recipe file from the command line")
		case takesSecret(m) && f.Value.Has("secret"):
			d.Sensitive, err = true, c.checkSecret(d, i)
		default:
			d.Sensitive = d.Sensitive || m.Source && source.HasPassword(addressOf(f.Value).Text)
			err = c.checkNames(d.Node, asWritten(m, f.Value), f.Value)
		}
		if err != nil {
			misnamed, problems = append(misnamed, f.Name), append(problems, err)
		}
	}
	return misnamed, errors.Join(problems...)
}

// checkSpec evaluates and decodes `with`. The node gets its Spec if its identifiers are valid.
func (c *compiler) checkSpec(d *draft, spec kind.Spec, scope expr.Scope, misnamed []string) error {
	var problems []error
	with, identified := d.with, true
	with.Fields = slices.Clone(with.Fields)
	for i, f := range with.Fields {
		m, known := d.shape.Member(f.Name)
		if !known || f.Value.Kind == value.Null {
			continue
		}
		v, err := unknown, error(nil)
		if !slices.Contains(misnamed, f.Name) {
			v, err = c.checkField(d, i, m, spec, scope)
		}
		if err != nil {
			v, problems = unknown, append(problems, err)
		}
		if m.Identifier || !m.Secret && strings.HasPrefix(v.Text, "/") {
			c.checkExpanded(d.scope, v)
		}
		identified = identified && !((m.Identifier || asWritten(m, f.Value).Source) && v.HasUnknown())
		v.At = f.Value.At
		with.Fields[i].Value = v
	}
	c.countBytes(d.at, with)
	problems = append(problems, decodeWith(d.Node, spec, with))
	if err := errors.Join(problems...); err != nil || misnamed != nil || !identified {
		return err
	}
	d.Spec, d.fullyKnown = spec, !with.HasUnknown()
	absent := isAbsent(with)
	templated, isTemplate := spec.(kind.Templated)
	for _, f := range d.with.Fields {
		m, _ := d.shape.Member(f.Name)
		v, _ := with.Get(f.Name)
		if sourced, isTree := spec.(kind.TreeSourced); isTree && m.Source && v.Kind != value.Null {
			if err := d.noteTree(v, sourced.Selection(), c.tolerates(d.scope)); err != nil {
				return err
			}
			m.Source = v.Kind == value.Map
		}
		switch m = asWritten(m, f.Value); {
		case !needed(m, absent):
		case m.Source && v.Kind == value.String && !absent && !isTemplate:
			d.readings = append(d.readings, reading{path: v.Text, role: roleSource, user: d.Node})
		case takesSecret(m) && v.Has("secret"):
			path, _ := v.Get("secret")
			d.Secrets = append(d.Secrets, path.Text)
		case m.Secret:
			c.references.each(f.Value, false, func(r expr.Reference, _ diag.Position) { c.needSecrets(d.Node, r) })
		}
	}
	if isTemplate && !absent {
		return c.checkTemplate(d, templated.Template(), scope)
	}
	return nil
}

// checkField evaluates the field at index i, and makes the path of a source absolute.
func (c *compiler) checkField(d *draft, i int, m field.Member, spec kind.Spec, scope expr.Scope) (value.Value, error) {
	written := d.with.Fields[i].Value
	if m.Identifier || m.Source {
		scope = c.static.of(d.Node)
	}
	if m.Expression {
		scope.Result = unknownResult
		_, err := expr.Condition(written, scope)
		return written, err
	}
	v, err := interpolate(m, written, scope)
	switch {
	case err != nil:
		return v, err
	case takesSecret(m) && v.Has("secret") && !written.Has("secret"):
		return v, diag.Errorf(written.At, "%s cannot get {secret: PATH} from an expression: write it out here", m.Name)
	case m.Source:
		return c.checkSourceField(d, i, m, spec, v)
	case m.Identifier:
		return v, c.checkPublic(d.scope, m.Name, v)
	}
	return v, nil
}

func (c *compiler) checkTemplate(d *draft, t kind.Template, scope expr.Scope) error {
	d.root = d.readable
	references, err := template.References(t, d.root)
	if err != nil {
		return err
	}
	d.templateNames = references
	for _, warning := range template.Warnings(t, d.root, scope) {
		c.warn(warning.At, "%s", warning.Message)
	}
	for _, r := range references {
		c.noteReference(d.Node, r)
		c.needSecrets(d.Node, r)
	}
	_, err = template.Render(t, d.root, scope)
	return cmp.Or(err, c.noteTemplate(d, t))
}

// skipped is the Spec of a resource that is off, and whose own cannot be worked out.
type skipped struct{}

func (skipped) Check(value.Value) error { return nil }
func (skipped) Claims() []kind.Claim    { return nil }
func (skipped) Observe(*host.Query)     {}

func (skipped) Bind(kind.Inputs) (kind.Resource, error) {
	return nil, errors.New("cannot evaluate a resource whose condition is false")
}
