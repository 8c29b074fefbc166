package schedule

import (
	"context"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/target/transport"
	"github.com/sinter/sinter/pkg/stream"
)

// execute gives one execution to the engine.
func (s *stage) execute(ctx context.Context, e *execution, h *host, w *witness) stream.Outcome {
	if s.Revert && !s.isJournal {
		return stream.Outcome{Status: stream.StatusSuccess, Reason: "nothing was reverted: without a journal no change is on record (apply with --journal FILE, then revert with it)"}
	}
	if s.Mode == stream.ModeRun {
		return s.runCommand(ctx, e)
	}
	if h.sudoRefusal != nil {
		return *h.sudoRefusal
	}
	job, reviewed, err := s.load(e, h)
	if err != nil {
		// Its files have changed since the stream was checked.
		return stream.Outcome{Status: stream.StatusError, Error: new(exit.Failure(err, stream.ClassSchema))}
	}
	if job.History = s.histories[e.target.Host]; e == h.executions[len(h.executions)-1] {
		defer job.History.Clear()
	}
	job.Unmanaged = s.unmanagedOf(e, h, job.Program)
	var fault transport.Fault
	ctx = transport.NoteFault(ctx, &fault)
	job.Emit = w.emit

	var outcome stream.Outcome
	switch {
	case s.Revert:
		outcome = engine.Revert(ctx, job)
	case s.Mode == stream.ModeApply:
		outcome = engine.Apply(ctx, job, engine.ApplyOptions{
			Journal: s.Journal != "", RevertOnFailure: s.RevertOnFailure, Reviewed: reviewed, Later: s.laterFetchers(e, h),
			FetchForOthers: func(progress source.Progress) error { return s.fetchForOthers(ctx, e.target.Host, progress) },
		})
		if outcome.Status == stream.StatusSuccess {
			s.prefetch.served.Store(e.target.Host, true)
		}
	case s.Mode == stream.ModeFacts:
		outcome = engine.Gather(ctx, job)
	case s.Mode == stream.ModeAudit:
		outcome = engine.Audit(ctx, job)
	default:
		outcome = engine.Plan(ctx, job)
	}
	if s.password != nil && e.target.Sudo && fault == "" && !w.gotIn && exit.ForOutcome(outcome) == exit.Connect {
		h.sudoRefusal = &outcome
	}
	return outcome
}

// load returns an execution's job. With a host's first job of a saved plan comes all that the plan showed there.
func (s *stage) load(e *execution, h *host) (engine.Job, []engine.Reviewed, error) {
	if !s.appliesPlan() || e != h.executions[0] {
		job, err := s.job(e)
		return job, nil, err
	}
	reviewed, err := s.reviewed(h)
	if err != nil {
		return engine.Job{}, nil, err
	}
	return reviewed[0].Job, reviewed, nil
}
