// Package engine owns running one recipe on one host: order, conditions,
// requisites, reloads, handlers, failure and revert. What a resource means
// belongs to its kind, and how a change is made to package change.
//
// [Plan], [Audit] and [Apply] share one walk over the program, which gates
// each node and compares it with the host. They differ in what they do with
// the differences: predict them, report them, or put them right.
package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/stream"
)

// Job is one execution: a recipe, and the host to run it on.
type Job struct {
	Target  stream.Target
	Program *model.Program
	Sources model.Sources
	// SudoPassword is nil unless sudo may ask for one.
	SudoPassword []byte
	// HideContent keeps what is in the host's files out of every record.
	HideContent bool
	// Emit takes each record but start and outcome. Once it has failed, no new step starts.
	Emit func(stream.Record) error
}

// execution is a Job under way.
type execution struct {
	Job
	ctx      context.Context
	session  *shell.Session
	observer *host.Observer
	state    *host.State
	// changer is nil unless the job may change the host.
	changer *change.Changer

	// underway takes in the answers to questions that were sent ahead of need.
	underway func() error
	// unheard is the first error of Emit.
	unheard error
	// blind is why the host can no longer be observed.
	blind error
	// remark goes into the outcome. It holds nothing sensitive.
	remark string
}

func (x *execution) emit(r stream.Record) {
	if x.unheard == nil {
		x.unheard = x.Emit(r)
	}
}

// interrupted says why no new step may start, if none may.
func (x *execution) interrupted() error {
	if err := errors.Join(x.unheard, x.ctx.Err()); err != nil {
		return fmt.Errorf("the run was interrupted: %w", err)
	}
	return nil
}

func (x *execution) outcome(status stream.Status) stream.Outcome {
	return stream.Outcome{Execution: x.Target.Execution, Status: status, Reason: x.remark}
}

// refuse ends the execution without a report. Unless err has a class, it gets the given one.
func (x *execution) refuse(err error, class stream.Class) stream.Outcome {
	return stream.Outcome{Execution: x.Target.Execution, Status: stream.StatusError, Error: new(exit.Failure(err, class))}
}

// fetch observes what ask wants, and whatever was missed since the last time.
func (x *execution) fetch(ask func(*host.Query)) error {
	if x.blind == nil && x.underway != nil {
		x.blind, x.underway = x.underway(), nil
	}
	if x.blind == nil {
		x.blind = x.observer.Ask(ask)()
	}
	if x.blind != nil {
		x.remark = x.blind.Error()
	}
	return x.blind
}

// observing calls f until the state holds all that f needs. Each fetch also takes the questions of ahead.
func (x *execution) observing(ahead func(*host.Query), f func() error) error {
	// A comparison finds its questions a few at a time, but not without end.
	const maxRounds = 32
	for range maxRounds {
		if err := f(); !errors.Is(err, host.ErrUnobserved) {
			return err
		}
		if err := x.fetch(ahead); err != nil {
			return err
		}
	}
	return errors.New("cannot observe the target: it keeps changing (run again when it is quiet)")
}

func nothingMore(*host.Query) {}

// tally is how well an apply or a revert has gone so far.
type tally struct {
	failed, indeterminate bool
}

func (t *tally) count(executed stream.Executed) {
	t.failed = t.failed || executed == stream.Failed
	t.indeterminate = t.indeterminate || executed == stream.Indeterminate
}

func (t tally) status() stream.Status {
	switch {
	case t.indeterminate:
		return stream.StatusIndeterminate
	case t.failed:
		return stream.StatusApplyFailed
	}
	return stream.StatusSuccess
}
