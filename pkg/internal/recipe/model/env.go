package model

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

var envMember = field.Member{Name: "env"}

// declareEnv gives a scope the default environment of its commands and packages, once its vars are known.
func (c *compiler) declareEnv(s *scope, written value.Value) {
	if written.Kind == value.Null {
		return
	}
	user := &Node{scope: s}
	err := c.checkNames(user, envMember, written)
	if s.env = written; err == nil {
		_, err = s.evaluateEnv(c.static, func(string) {})
	}
	c.reportIn(s, diag.Place(written.At, err))
	for _, f := range written.Fields {
		sensitive := f.Value.HasSensitive()
		eachReference(f.Value, false, func(r expr.Reference, _ diag.Position) { sensitive = sensitive || user.drawsOnSensitive(r) })
		if sensitive {
			s.sensitiveEnv = append(s.sensitiveEnv, f.Name)
		}
	}
}

// inheritsSensitiveEnv reports whether a sensitive variable reaches the node, with nothing nearer to outrank it.
func (n *Node) inheritsSensitiveEnv() bool {
	own, _ := n.with.Get("env")
	nearer := []value.Value{own}
	for s := range n.scope.outward {
		for _, name := range s.sensitiveEnv {
			if !slices.ContainsFunc(nearer, func(env value.Value) bool { return env.Has(name) }) {
				return true
			}
		}
		nearer = append(nearer, s.env)
	}
	return false
}

// encodeEnv describes a unit's environment for the stream. That of a sensitive use is only referred to.
func (e *expander) encodeEnv(u *unit) json.RawMessage {
	if !u.sensitive {
		return encode(filled(u.env, field.ShapeOf(kind.Env{}), e.withoutOtherHosts(&Node{scope: u.scope})))
	}
	env := []byte{'{'}
	for _, f := range u.env.Fields {
		f.Value.Sensitive = true
		place := Place{File: u.recipe.EnvFiles[f.Name], Pointer: "/env/" + document.EscapePointer(f.Name)}
		env = append(appendKey(env, f.Name), e.conceal(&place, "", f.Value)...)
	}
	return append(env, '}')
}

// evaluateEnv tells learn of each value that is sensitive.
func (s *scope) evaluateEnv(known environment, learn func(string)) (env kind.Env, err error) {
	v, err := expr.Interpolate(s.env, known.of(&Node{scope: s}))
	if err != nil {
		return nil, err
	}
	eachSensitive(v, false, unlessCommon(learn))
	return env, errors.Join(field.Decode("env", v, &env), kind.CheckEnv(value.MapOf(value.Field{Name: "env", Value: v})))
}

// Env lays a resource's own environment over those of its component, of that one's callers, and of the recipe.
func (in *inputs) Env(own kind.Env) (kind.Env, error) {
	for s := range in.node.scope.outward {
		if s.env.Kind == value.Null {
			continue
		}
		if err := in.run.prepareAll(s, s.env, false, false); err != nil {
			return nil, err
		}
		outer, err := s.evaluateEnv(in.run.env, in.run.learn)
		if err != nil {
			return nil, err
		}
		if outer != nil {
			maps.Copy(outer, own)
			own = outer
		}
	}
	return own, nil
}
