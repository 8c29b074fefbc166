package model

import (
	"context"
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// RemoteTree is a download or a commit that a tree takes. It keeps no program in memory.
type RemoteTree struct {
	// Resource is the label of the tree.
	Resource  string
	ref       source.Ref
	pick      source.Selection
	sensitive bool
}

// Fetch gets it into the store, and fails if it cannot be had or used.
func (t RemoteTree) Fetch(ctx context.Context, store *source.Store, progress source.Progress) error {
	if _, err := store.Tree(ctx, t.ref, t.pick, progress); err != nil {
		return sourceError(err, t.sensitive)
	}
	return nil
}

// RemoteTrees lists those that the program needs whatever the host turns out to be.
func (p *Program) RemoteTrees() (trees []RemoteTree) {
	if !p.Fetches() {
		return nil
	}
	static, certain := beforeConnecting(), make([]bool, len(p.Nodes))
	mayBeFalse := func(n *Node) bool {
		if !n.hasWhen() {
			return false
		}
		holds, err := expr.Condition(n.when.get(), static.of(n))
		return err != nil || holds.Kind != value.Bool || !holds.IsTrue()
	}
	for _, n := range p.Nodes {
		certain[n.Index] = !slices.ContainsFunc(append(n.guards(), n), mayBeFalse) &&
			!slices.ContainsFunc(n.Edges, func(e Edge) bool { return e.To.Index < n.Index && !certain[e.To.Index] })
		if t := n.remoteTree; t != nil && certain[n.Index] {
			trees = append(trees, RemoteTree{n.Label(), p.withPinnedCommit(n, t.ref), t.pick, n.Sensitive})
		}
	}
	return trees
}

// Fetches reports whether any resource has a source that is a download or a commit.
func (p *Program) Fetches() bool {
	return slices.ContainsFunc(p.Nodes, func(n *Node) bool { return n.Fetches })
}
