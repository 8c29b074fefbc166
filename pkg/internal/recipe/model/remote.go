package model

import (
	"context"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/facts"
)

// Remote is a download or a commit that a resource takes.
type Remote struct {
	source.Ref
	// pick is nil unless it is a tree's.
	pick *source.Selection
}

// Fetch gets it into the store, and fails if it cannot be had or used. The error may hold a sensitive address.
func (r Remote) Fetch(ctx context.Context, store *source.Store, progress source.Progress) (err error) {
	if r.pick == nil {
		_, err = store.File(ctx, r.Ref, progress)
	} else {
		_, err = store.Tree(ctx, r.Ref, *r.pick, progress)
	}
	return err
}

// Remotes lists those that a host may need, and whose address does not depend on what it turns out to be.
func (p *Program) Remotes(sources Sources) (remotes []Remote) {
	r := newRun(p, facts.Unknown(), sources)
	for _, n := range p.Nodes {
		if !n.Fetches {
			continue
		}
		if holds, err := r.Condition(n); err == nil && holds.Kind == value.Bool && !holds.IsTrue() {
			continue
		}
		ref, known := r.sourceOf(n)
		state, _ := n.fields().Get("state")
		state, _ = expr.Interpolate(state, r.env.of(n))
		// A tree that is absent needs its source, to know what to remove.
		if tree, isTree := n.Spec.(kind.TreeSourced); known && isTree {
			remotes = append(remotes, Remote{p.withPinnedCommit(n, ref), new(tree.Selection())})
		} else if known && state.Text != "absent" {
			remotes = append(remotes, Remote{Ref: ref})
		}
	}
	return remotes
}

// sourceOf evaluates a node's source. A fault in it is left for binding to report.
func (r *Run) sourceOf(n *Node) (ref source.Ref, known bool) {
	for _, f := range n.fields().Fields {
		m, _ := n.shape.Member(f.Name)
		if !m.Source || r.prepareAll(n.scope, f.Value, false, true) != nil {
			continue
		}
		if v, err := interpolate(asWritten(m, f.Value), f.Value, r.env.of(n)); err == nil && v.Kind == value.Map && !v.HasUnknown() {
			err = field.Decode(f.Name, v, &ref)
			return ref, err == nil
		}
	}
	return ref, false
}

// Fetches reports whether any resource has a source that is a download or a commit.
func (p *Program) Fetches() bool {
	return slices.ContainsFunc(p.Nodes, func(n *Node) bool { return n.Fetches })
}
