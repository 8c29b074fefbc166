package model

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/lang/template"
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
	// Context, if set, ends a download. Meter returns the function that hears how far one has come.
	Context context.Context
	Meter   func() func(done, total int64)
}

// Run evaluates a program for one host. It is not safe for concurrent use.
type Run struct {
	program *Program
	sources Sources
	env     environment
	// known holds the late vars that have been worked out so far.
	known map[*variable]bool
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
	return newRun(p, host.Value(), sources)
}

func newRun(p *Program, hostFacts value.Value, sources Sources) *Run {
	env := environment{facts: hostFacts, inventory: cmp.Or(p.inventory, unknownInventory), vars: map[*scope]value.Value{}, results: map[*Node]value.Value{}}
	for _, s := range p.scopes {
		if s.hasLate {
			env.vars[s] = value.MapOf(slices.Clone(s.vars.Fields)...)
		}
	}
	return &Run{program: p, sources: sources, env: env, known: map[*variable]bool{}}
}

// Register offers a command's result to the resources that depend on it. What a sensitive one printed is a sensitive value from then on.
func (r *Run) Register(n *Node, result value.Value) {
	if n.register != "" {
		r.env.results[n] = result
	}
	if n.register != "" && n.Sensitive {
		for _, name := range []string{"stdout", "stderr"} {
			printed, _ := result.Get(name)
			unlessCommon(r.learn)(strings.TrimSpace(printed.Text))
		}
	}
}

// Condition evaluates a node's `when`, after those of the uses around it, to a Bool or Unknown. Without any it is true.
func (r *Run) Condition(n *Node) (value.Value, error) {
	all := value.Boolean(true)
	for _, guarded := range append(n.guards(), n) {
		if !guarded.hasWhen() {
			continue
		}
		err := r.prepareAll(guarded.scope, guarded.when.get(), true, false)
		var holds value.Value
		if err == nil {
			holds, err = r.env.inventory.condition(guarded.when.get(), r.env.of(guarded))
		}
		switch {
		case err != nil && all.Kind == value.Unknown:
			return all, nil // an outer condition may yet skip it
		case err != nil, holds.Kind == value.Bool && !holds.IsTrue():
			return holds, err
		case all.Kind != value.Unknown:
			all = holds
		}
	}
	return all, nil
}

// Bind evaluates a node's fields and loads its content. It fails with
// [kind.ErrUnknown] if any of that depends on a command that has not run.
func (r *Run) Bind(n *Node) (b Bound, err error) {
	in := &inputs{run: r, node: n, scope: r.env.of(n), sensitive: n.Sensitive}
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
	with := in.node.fields()
	// If the state cannot be evaluated, the loop below says so.
	state, _ := with.Get("state")
	in.run.prepareAll(in.node.scope, state, false, false)
	state, _ = expr.Interpolate(state, in.scope)
	absent, pending := state.Text == "absent", false
	for i, f := range with.Fields {
		m, _ := in.node.shape.Member(f.Name)
		m = asWritten(m, f.Value)
		err := in.run.prepareAll(in.node.scope, f.Value, m.Expression, m.Secret && needed(m, absent) && state.Kind != value.Unknown)
		if m.Expression && err == nil {
			continue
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
	if in.node.scope.hasLate {
		references, err := template.References(t, in.node.root)
		if err != nil {
			return "", err
		}
		for _, r := range references {
			if err := in.run.prepare(in.node.scope, r, true); err != nil {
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
