// Package engine owns running one recipe on one host: order, conditions,
// requisites, reloads, handlers, failure and revert. What a resource means
// belongs to its kind, and how a host is read and changed to package target.
//
// [Plan], [Audit] and [Apply] share one walk over the program, which checks
// each node's requisites and compares it with the host. A [mode] holds what
// they do with the differences: predict them, report them, or put them right.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/engine/redact"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// Job is one execution: a recipe, and the host to run it on.
type Job struct {
	Target stream.Target
	// Machine stands in for the one that Target describes, if it is set.
	Machine target.Machine
	// SudoPassword is nil unless sudo may ask for one.
	SudoPassword []byte
	Program      *model.Program
	Sources      model.Sources
	// Secrets is shared by all jobs of a run, and History by those of one host. Either may be nil.
	Secrets *redact.Secrets
	History *History
	// Uninformed says that there may be sensitive values that Secrets lacks, as in a revert. What programs print is then withheld.
	Uninformed bool
	// HideContent keeps what is in the host's files out of every record.
	HideContent bool
	// Diff makes an audit show how content differs, where it is not sensitive.
	Diff bool
	// Unmanaged is nil unless an audit is to list what no recipe declares.
	Unmanaged *Unmanaged
	// RunChecks lets a plan or an audit run the recipe's checks, and a state's onlyif and unless.
	RunChecks bool
	// Force lets a revert restore over what has been changed since the apply. What it replaces is kept.
	Force bool
	// Emit takes each record but start and outcome. Once it has failed, no new step starts.
	Emit func(stream.Record) error
}

// execution is a Job under way. Its Emit is nil: records go through the gate.
type execution struct {
	Job
	gate    redact.Gate
	ctx     context.Context
	session *target.Session
	state   *host.State
	log     change.Log
	// stage is the one whose progress is being reported, if any.
	stage *stage

	// changes counts the times that the host may have changed.
	changes int
	// awaited takes in the answers to questions that were sent ahead of need.
	awaited func() error
	// emitErr is the first error of Emit.
	emitErr error
	// observeErr is why the host can no longer be observed.
	observeErr error
	// remark goes into the outcome.
	remark string
}

func newExecution(ctx context.Context, job Job) *execution {
	job.Secrets, job.History = cmp.Or(job.Secrets, new(redact.Secrets)), cmp.Or(job.History, new(History))
	if job.Machine == nil {
		job.Machine = target.Real{SSH: job.Target.SSH, Sudo: job.Target.Sudo, SudoPassword: job.SudoPassword}
	}
	job.Sources.Learn = job.Secrets.Learn
	x := &execution{Job: job, gate: redact.NewGate(job.Secrets, job.Emit), ctx: ctx}
	x.Sources.Context, x.Sources.Meter = ctx, x.meter
	if x.Emit = nil; job.Program != nil && !job.History.expected {
		Expect(job.Program, job.Sources, job.Secrets, job.History)
	}
	return x
}

// connect logs in and learns the host's facts. After it has succeeded, the session must be closed.
func (x *execution) connect(write bool) (err error) {
	progress := x.startStage("connect", uncounted)
	opening := target.Opening{Write: write, Checks: x.RunChecks, Ask: x.askFirst, Mask: x.Secrets.Mask, Meter: x.meter}
	if x.Uninformed {
		opening.Mask = redact.Withhold
	}
	if write && x.Program != nil {
		opening.Tidy = stagingDirs(x.Program)
	}
	x.session, err = x.Machine.Open(x.ctx, opening)
	if progress.end(tally{failed: err != nil}); err != nil {
		return err
	}
	x.state, x.awaited = x.session.State(), x.session.Answer
	f := x.state.Facts
	x.emit(stream.Facts{Execution: x.Target.Execution, Hostname: f.Hostname, OSName: f.Name, OSFamily: f.Family, OSVersion: f.Version, Arch: f.Arch})
	return nil
}

func (x *execution) emit(r stream.Record) {
	if x.emitErr == nil {
		x.emitErr = x.gate.Emit(r)
	}
}

// interrupted says why no new step may start, if none may.
func (x *execution) interrupted() error {
	if err := errors.Join(x.emitErr, x.ctx.Err()); err != nil {
		return fmt.Errorf("the run was interrupted: %w", err)
	}
	return nil
}

func (x *execution) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-x.ctx.Done():
	}
}

// addRemark adds to what the outcome says of the whole execution.
func (x *execution) addRemark(remark string) {
	x.remark = strings.TrimPrefix(x.remark+"; "+remark, "; ")
}

func (x *execution) outcome(status stream.Status, pending []string) stream.Outcome {
	return x.gate.Outcome(stream.Outcome{Execution: x.Target.Execution, Status: status, Reason: x.remark, HandlersPending: pending})
}

// refuse ends the execution without a report. Unless err has a class, it gets the given one.
func (x *execution) refuse(err error, class stream.Class) stream.Outcome {
	return x.gate.Outcome(stream.Outcome{Execution: x.Target.Execution, Status: stream.StatusError, Error: new(exit.Failure(err, class))})
}

// tally is how well an execution has gone so far.
type tally struct {
	failed, indeterminate bool
}

func (t *tally) count(executed stream.Executed) {
	t.failed = t.failed || executed == stream.Failed
	t.indeterminate = t.indeterminate || executed == stream.Indeterminate
}

// status is that of an apply or a revert.
func (t tally) status() stream.Status {
	switch {
	case t.indeterminate:
		return stream.StatusIndeterminate
	case t.failed:
		return stream.StatusApplyFailed
	}
	return stream.StatusSuccess
}
