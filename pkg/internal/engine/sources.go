package engine

import (
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
)

func ownsSubtree(n *model.Node) bool {
	return slices.ContainsFunc(n.Spec.Claims(), func(c kind.Claim) bool { return c.Hold == kind.OwnedSubtree })
}

// bindTrees binds the nodes whose questions depend on their sources, so that all those go out in one round.
func (w *walk) bindTrees() {
	for _, n := range w.applicable {
		if ownsSubtree(n) {
			w.bind(n)
		}
	}
}

// firstSourceless finds out before the first change whether every tree, and every download that is needed, can be had.
func (w *walk) firstSourceless() (*model.Node, error) {
	for _, n := range w.applicable {
		if !n.Fetches && !ownsSubtree(n) {
			continue
		}
		b := w.bind(n)
		err := b.err
		if err == nil && !ownsSubtree(n) {
			// Only a comparison tells whether the host has the content already.
			err = w.observingFor(n)(func() error { _, err := b.Resource.Compare(w.state); return err })
		}
		if _, lacks := errors.AsType[kind.SourceError](err); lacks {
			w.endDownload(tally{failed: true})
			return n, err
		}
	}
	return nil, nil
}
