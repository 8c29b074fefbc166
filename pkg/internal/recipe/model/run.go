package model

import (
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/lang/template"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/facts"
)

// Sources is what a run may draw on besides its program.
type Sources struct {
	// Secret decrypts an age file. It is called only when a value is needed.
	Secret func(path string) ([]byte, error)
	// Learn, if set, is told each sensitive value as it becomes known: a decrypted secret,
	// an evaluated field, a rendered template. It may be told one many times.
	Learn func(text string)
}

// Run evaluates a program for one host. It is not safe for concurrent use.
type Run struct {
	program *Program
	facts   value.Value
	sources Sources
	// vars is the program's, with the secret vars that have been decrypted so far.
	vars    value.Value
	results map[*Node]value.Value
}

// Bound is a resource with all its values.
type Bound struct {
	Spec     kind.Spec
	Resource kind.Resource
	// Sensitive is right even if binding failed.
	Sensitive bool
}

// NewRun starts with no command having run, so every register is unknown.
func NewRun(p *Program, host facts.Facts, sources Sources) *Run {
	r := &Run{program: p, facts: host.Value(), sources: sources, vars: p.vars, results: map[*Node]value.Value{}}
	if len(p.secrets) > 0 {
		r.vars.Fields = slices.Clone(r.vars.Fields)
	}
	return r
}

// Register offers a command's result to the resources that depend on it.
func (r *Run) Register(n *Node, result value.Value) {
	if n.register != "" {
		r.results[n] = result
	}
}

// Condition evaluates a node's `when`, to a Bool or Unknown. Without one it is true.
func (r *Run) Condition(n *Node) (value.Value, error) {
	if !n.Conditional() {
		return value.Boolean(true), nil
	}
	return expr.Condition(n.when.get(), n.scope(r.vars, r.facts, r.results))
}

// Bind evaluates a node's fields and loads its content. It fails with
// [kind.ErrUnknown] if any of that depends on a command that has not run.
func (r *Run) Bind(n *Node) (b Bound, err error) {
	in := &inputs{run: r, node: n, scope: n.scope(r.vars, r.facts, r.results), sensitive: n.Sensitive}
	defer func() { b.Sensitive = in.sensitive }()
	with, err := in.with()
	if err != nil {
		return b, err
	}
	if in.sensitive {
		n.eachSensitiveField(with, r.learn)
	}
	spec, _ := n.newSpec()
	if err := decodeWith(n, spec, with); err != nil {
		return b, err
	}
	b.Spec = spec
	b.Resource, err = spec.Bind(in)
	return b, err
}

// reveal decrypts the secret vars that a name leads to. Every scope of the run shares the result.
func (r *Run) reveal(reference expr.Reference) error {
	for _, name := range r.program.secretVars(reference) {
		v := &r.vars.Fields[slices.IndexFunc(r.vars.Fields, func(f value.Field) bool { return f.Name == name })].Value
		if v.Kind != value.Unknown {
			continue
		}
		data, err := r.decrypt(r.program.secrets[name])
		if err != nil {
			return err
		}
		text, ended := strings.CutSuffix(string(data), "\n")
		if ended {
			text = strings.TrimSuffix(text, "\r")
		}
		v.Kind, v.Text = value.String, text
	}
	return nil
}

func (r *Run) decrypt(path string) ([]byte, error) {
	if r.sources.Secret == nil {
		return nil, errors.New("cannot decrypt " + path + ": this run has no keys")
	}
	plaintext, err := r.sources.Secret(path)
	r.learn(string(plaintext))
	return plaintext, err
}

// inputs is the [kind.Inputs] of one node on one host.
type inputs struct {
	run       *Run
	node      *Node
	scope     expr.Scope
	sensitive bool
}

// with evaluates the node's fields. Only those that its absence makes needless stay unknown.
func (in *inputs) with() (value.Value, error) {
	with := in.node.with
	with.Fields = slices.Clone(with.Fields)
	// If the state cannot be evaluated, the loop below says so.
	state, _ := with.Get("state")
	state, _ = expr.Interpolate(state, in.scope)
	absent, pending := state.Text == "absent", false
	for i, f := range with.Fields {
		m, _ := in.node.shape.Member(f.Name)
		if m.Expression {
			continue
		}
		var err error
		if m.Secret && needed(m, absent) && state.Kind != value.Unknown {
			eachReference(f.Value, false, func(r expr.Reference, _ diag.Position) {
				if err == nil {
					err = in.run.reveal(r)
				}
			})
		}
		if err == nil {
			f.Value, err = interpolate(m, f.Value, in.scope)
		}
		if err != nil {
			return with, err
		}
		in.sensitive = in.sensitive || f.Value.HasSensitive()
		pending = pending || f.Value.HasUnknown() && needed(m, absent)
		with.Fields[i] = f
	}
	if pending {
		return with, kind.ErrUnknown
	}
	return with, nil
}

func (in *inputs) Secret(path string) ([]byte, error) {
	in.sensitive = true
	return in.run.decrypt(path)
}

func (in *inputs) Source(path string) (change.Content, error) {
	content, err := in.run.program.store.Source(path)
	if in.sensitive {
		in.run.learn(string(content.Held()))
	}
	return content, err
}

func (in *inputs) Render(t kind.Template) (string, error) {
	if len(in.run.program.secrets) > 0 {
		references, err := template.References(t, in.node.root)
		if err != nil {
			return "", err
		}
		for _, r := range references {
			if err := in.run.reveal(r); err != nil {
				return "", err
			}
		}
	}
	v, err := in.known(template.Render(t, in.node.root, in.scope))
	if in.sensitive {
		in.run.learn(v.Text)
	}
	return v.Text, err
}

func (in *inputs) Test(condition, result value.Value) (bool, error) {
	scope := in.scope
	result.Sensitive = result.Sensitive || in.sensitive
	scope.Result = result
	v, err := in.known(expr.Condition(condition, scope))
	return v.IsTrue(), err
}

func (in *inputs) Sensitive() bool { return in.sensitive }

// known notes the sensitivity of a computed value, and fails if it is unknown.
func (in *inputs) known(v value.Value, err error) (value.Value, error) {
	in.sensitive = in.sensitive || v.Sensitive
	if err == nil && v.Kind == value.Unknown {
		err = kind.ErrUnknown
	}
	return v, err
}
