package model

import (
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// SensitiveTexts lists, once each, the sensitive values that are known before
// any resource is evaluated: the sensitive vars, what is written in sensitive
// resources and handlers but for their identifiers and settings, their
// small sources, and the secrets that sources can decrypt. Later ones go to [Sources.Learn].
func (p *Program) SensitiveTexts(sources Sources) []string {
	var all []string
	seen := map[string]bool{"": true}
	add := func(text string) {
		if !seen[text] {
			seen[text], all = true, append(all, text)
		}
	}
	for _, s := range p.scopes {
		eachSensitive(s.vars, false, add)
	}
	static := beforeConnecting()
	for _, n := range p.AllNodes() {
		if !n.Sensitive {
			continue
		}
		// What needs a host or a secret stays unknown here.
		with, _ := expr.Interpolate(n.fields(), static.of(n))
		n.eachSensitiveField(with, add)
		for _, file := range n.Secrets {
			if sources.Secret == nil {
				break
			}
			// Without a key, the resource that needs it fails, and nothing is known that could leak.
			if plaintext, err := sources.Secret(file); err == nil {
				add(string(plaintext))
			}
		}
	}
	for _, r := range p.readings {
		if r.role == roleSource && r.user.Sensitive {
			content, _ := p.store.Source(r.path)
			add(string(content.Held()))
		} else if r.role == roleTree && r.user.Sensitive {
			r.tree.eachTextIfSmall(p.store, unlessCommon(add))
		}
	}
	for _, h := range p.Handlers {
		probes, _ := expr.Interpolate(value.ListOf(h.check, h.verify), static.of(h.user))
		for _, probe := range probes.Items {
			args, _ := probe.Get("args")
			eachSensitive(args, false, unlessCommon(add))
		}
	}
	return all
}

// eachTextIfSmall visits the content of each file, if the tree is no larger than a source that is held in memory.
// A larger one is a program rather than a set of keys. One that cannot be read fails its resource.
func (t *treeSource) eachTextIfSmall(store *pin.Store, visit func(string)) {
	const small = 256 << 10
	tree, err := t.open(store)
	if err != nil {
		return
	}
	var size int64
	for _, e := range tree.Entries {
		size += e.Size
	}
	for _, e := range tree.Entries {
		var content strings.Builder
		if size <= small && e.Type == source.File && tree.Copy(&content, e) == nil {
			visit(strings.TrimSpace(content.String()))
		}
	}
}

// HasSensitive reports whether any var, resource or handler is sensitive, or any file that a partial run leaves out.
func (p *Program) HasSensitive() bool {
	for _, s := range p.scopes {
		for _, v := range s.variables {
			if v.sensitive || v.secret != "" {
				return true
			}
		}
	}
	return p.leftOutSensitive != nil || slices.ContainsFunc(p.Nodes, func(n *Node) bool { return n.Sensitive }) ||
		slices.ContainsFunc(p.Handlers, func(h *Handler) bool { return h.Sensitive })
}

// SensitiveClaims lists the paths that the recipe's sensitive resources write to, whether or not those are part of the run.
func (p *Program) SensitiveClaims() []kind.Claim {
	claims := slices.Clone(p.leftOutSensitive)
	for _, n := range p.Nodes {
		claims = append(claims, n.sensitiveClaims()...)
	}
	return claims
}

func (n *Node) sensitiveClaims() []kind.Claim {
	if !n.Sensitive {
		return nil
	}
	return slices.DeleteFunc(n.Spec.Claims(), func(c kind.Claim) bool { return !c.Writes() })
}

// eachSensitiveField visits the sensitive texts in a node's evaluated fields.
func (n *Node) eachSensitiveField(with value.Value, visit func(string)) {
	for _, f := range with.Fields {
		m, known := n.shape.Member(f.Name)
		switch {
		case !known, m.Expression:
		case m.Secret:
			eachSensitive(f.Value, false, visit)
		default:
			eachSensitive(withoutPrograms(value.MapOf(f)), false, unlessCommon(visit))
		}
		if m.Followed && f.Value.Sensitive && f.Value.IsScalar() {
			eachLeadingPart(f.Value.Text, visit)
		}
	}
}

// unlessCommon passes over an option, a small number or a truth value, such as -c or 1. Masking those would
// garble every report, and give them away by the gaps. One that a sensitive var or a secret holds is masked as that.
func unlessCommon(visit func(string)) func(string) {
	const longestCommon = 3
	return func(text string) {
		if len(text) > longestCommon && text != "true" && text != "false" {
			visit(text)
		}
	}
}

// withoutPrograms leaves out the paths of programs, such as /bin/sh, for the same reason.
func withoutPrograms(v value.Value) value.Value {
	fields := v.Fields
	v.Fields = nil
	for _, f := range fields {
		if f.Name != "program" {
			f.Value = withoutPrograms(f.Value)
			v.Fields = append(v.Fields, f)
		}
	}
	return v
}

// eachLeadingPart visits the forms in which a followed path shows: cleaned, and cut short where something is missing.
// A directory such as /srv says nothing by itself.
func eachLeadingPart(followed string, visit func(string)) {
	part := path.Clean(followed)
	for strings.HasPrefix(part, "../") {
		part = part[len("../"):]
	}
	for ; part != "." && part != ".." && part != "/"; part = path.Dir(part) {
		if path.Dir(part) != "/" || part == path.Clean(followed) {
			visit(part)
		}
	}
}

// eachSensitive visits the texts and numbers in v that are sensitive, or lie within what is.
func eachSensitive(v value.Value, within bool, visit func(string)) {
	within = within || v.Sensitive
	if within && (v.Kind == value.String || v.Kind == value.Number) {
		visit(v.Text)
	}
	for _, item := range v.Items {
		eachSensitive(item, within, visit)
	}
	for _, f := range v.Fields {
		eachSensitive(f.Value, within, visit)
	}
}

// learn passes on a sensitive value that has just become known.
func (r *Run) learn(text string) {
	if r.sources.Learn != nil && text != "" {
		r.sources.Learn(text)
	}
}
