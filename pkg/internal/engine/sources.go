package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/stream"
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

// fetchForLater does the same for the host's later recipes. Their other faults wait for their turn.
func (x *execution) fetchForLater(jobs []Job) error {
	for _, job := range jobs {
		job.Secrets, job.History, job.Emit = x.Secrets, x.History, func(stream.Record) error { return nil }
		later := newExecution(x.ctx, job)
		later.session, later.state, later.awaited, later.Sources.Meter = x.session, x.state, x.awaited, x.meter
		if w, err := newWalk(later); err == nil {
			if n, err := w.firstSourceless(); n != nil {
				return fmt.Errorf("%s of the recipe %s: %w", n.Label(), job.Target.Recipe, err)
			}
		}
		if x.observeErr, x.awaited = later.observeErr, later.awaited; x.observeErr != nil {
			return x.observeErr
		}
	}
	return nil
}

// refuseSourceless ends an execution for the sake of a source that another one needs.
func (x *execution) refuseSourceless(err error) stream.Outcome {
	x.endDownload(tally{failed: true})
	return x.refuse(fmt.Errorf("nothing was changed: %w", err), stream.ClassApply)
}
