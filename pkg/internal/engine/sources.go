package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/host"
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

// Sourceless logs in to read, and names a resource that needs a source there which cannot be had.
// Any other fault waits for the job's turn.
func Sourceless(ctx context.Context, job Job) (resource string, _ error) {
	job.Emit = func(stream.Record) error { return nil }
	x := newExecution(ctx, job)
	if x.connect(false) != nil {
		return "", nil
	}
	defer x.session.Close()
	if w, err := newWalk(x); err == nil {
		if n, err := w.firstSourceless(); n != nil {
			return n.Label(), err
		}
	}
	return "", nil
}

// mayChange precedes each change. It fails, and halts the walk, if another host needs a source that cannot be had.
func (a *applier) mayChange() error {
	if a.fetchForOthers == nil {
		return nil
	}
	if err := a.fetchForOthers(a.meter()); err != nil {
		a.endDownload(tally{failed: true})
		a.halted = true
		// It is about another resource, and is as discreet as that one requires.
		return host.Public(fmt.Errorf("nothing was changed: %w", err))
	}
	a.fetchForOthers = nil
	return nil
}

// refuseSourceless ends an execution for the sake of a source that another one needs.
func (x *execution) refuseSourceless(err error) stream.Outcome {
	x.endDownload(tally{failed: true})
	return x.refuse(fmt.Errorf("nothing was changed: %w", err), stream.ClassApply)
}
