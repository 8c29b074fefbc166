package hoststage

import (
	"context"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// execute gives one execution to the engine.
func (s *stage) execute(ctx context.Context, e *execution, h *host) stream.Outcome {
	if s.Revert && !s.isJournal {
		return stream.Outcome{Status: stream.StatusSuccess, Reason: "nothing was reverted: without a journal no change is on record (apply with --journal FILE, then revert with it)"}
	}
	// Offering a wrong password again for each recipe could lock the account.
	if f := h.failure; f != nil && s.password != nil && f.Error != nil && f.Error.Class == stream.ClassConnect {
		return *f
	}
	if s.appliesPlan() && e == h.executions[0] {
		reviewed, err := s.reviewed(h)
		if err != nil {
			return invalid(err)
		}
		return s.apply(ctx, reviewed[0].Job, reviewed)
	}
	job, err := s.job(e)
	switch {
	case err != nil:
		return invalid(err)
	case s.Revert:
		return engine.Revert(ctx, job)
	case s.Mode == stream.ModeApply:
		return s.apply(ctx, job, nil)
	case s.Mode == stream.ModeAudit:
		return engine.Audit(ctx, job)
	}
	return engine.Plan(ctx, job, h.forecastFor(e))
}

func (s *stage) apply(ctx context.Context, job engine.Job, reviewed []engine.Reviewed) stream.Outcome {
	return engine.Apply(ctx, job, engine.ApplyOptions{Journal: s.Journal != "", RevertOnFailure: s.RevertOnFailure, Reviewed: reviewed})
}

// forecastFor keeps a forecast only while the host has recipes left to plan.
func (h *host) forecastFor(e *execution) *engine.Forecast {
	forecast := h.forecast
	switch {
	case e == h.executions[len(h.executions)-1]:
		h.forecast = nil
	case forecast == nil:
		forecast = new(engine.Forecast)
		h.forecast = forecast
	}
	return forecast
}

// invalid reports an execution whose files changed after the stream was checked.
func invalid(err error) stream.Outcome {
	failure := exit.Failure(err, stream.ClassSchema)
	return stream.Outcome{Status: stream.StatusError, Error: &failure}
}
