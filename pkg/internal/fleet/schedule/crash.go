package schedule

import (
	"context"
	"slices"

	"github.com/sinter/sinter/pkg/internal/process/crash"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/stream"
)

// executeAlone is execute, with a panic as that execution's failure: the others may be in the middle of their changes.
func (s *stage) executeAlone(ctx context.Context, e *execution, h *host) (outcome stream.Outcome) {
	w := &witness{out: s.out, reported: map[string]bool{}}
	err := crash.Contain(func() error {
		outcome = s.execute(ctx, e, h, w)
		return nil
	})
	if err == nil {
		return outcome
	}
	failure := &stream.Failure{Class: stream.ClassIndeterminate, Message: err.Error()}
	switch {
	case s.Mode == stream.ModePlan:
		failure.Class = stream.ClassPlan
	case s.Mode != stream.ModeApply:
	case len(w.inFlight) > 0:
		w.abandon(e.target.Execution, s.Revert)
		return stream.Outcome{Status: stream.StatusIndeterminate, Reason: "it stopped with changes in flight: " + err.Error()}
	case w.gotIn:
		return stream.Outcome{Status: stream.StatusApplyFailed, Reason: "it stopped after the resources that are listed, and reverted nothing: " + err.Error()}
	default:
		failure.Class = stream.ClassApply
	}
	return stream.Outcome{Status: stream.StatusError, Error: failure}
}

// witness passes on one execution's records, and keeps track of how far it has come.
type witness struct {
	out *output
	// gotIn says that the login has succeeded.
	gotIn bool
	// inFlight holds the attempts that have had no result, and reported the labels of the resources that have.
	inFlight []stream.Subject
	reported map[string]bool
}

func (w *witness) emit(record stream.Record) error {
	switch r := record.(type) {
	case stream.Facts:
		w.gotIn = true
	case stream.Attempt:
		w.settle(r.Subject) // a retry is the same attempt
		w.inFlight = append(w.inFlight, r.Subject)
	case stream.Result:
		w.settle(r.Subject)
		w.reported[labelOf(r.Subject)] = true
	case stream.Reverted:
		w.settle(r.Subject)
	case stream.HandlerResult:
		w.settle(stream.Subject{ID: r.ID, Type: stream.AttemptHandler})
	case stream.Reload:
		w.settle(stream.Subject{Type: stream.AttemptReload})
	}
	return w.out.emit(record)
}

func (w *witness) settle(s stream.Subject) {
	w.inFlight = slices.DeleteFunc(w.inFlight, func(a stream.Subject) bool { return a.ID == s.ID && a.Type == s.Type && labelOf(a) == labelOf(s) })
}

// abandon reports each attempt in flight as indeterminate. Of a reload, the outcome says enough.
func (w *witness) abandon(e stream.Execution, reverting bool) {
	effect := stream.Effect{
		Executed: stream.Indeterminate, Change: stream.ChangePossible, Verification: stream.VerificationUnknown, Unknown: true,
		Reason: new("it was in flight when Sinter failed: look at the host before you go on"),
	}
	for _, s := range w.inFlight {
		result := stream.Result{Execution: e, Subject: s, Effect: effect, Disposition: stream.Normal, Notes: []string{}}
		switch {
		case s.Type == stream.AttemptReload:
		case s.Type == stream.AttemptHandler:
			w.out.emit(stream.HandlerResult{Execution: e, ID: s.ID, State: "Indeterminate", Reason: effect.Reason})
		case !reverting && (w.reported[labelOf(s)] || s.Origin == "handler"):
			w.out.emit(stream.Reverted{Result: result})
		default:
			w.out.emit(result)
		}
	}
}

func labelOf(s stream.Subject) string { return address.New(s.ID, s.LoopIndex).String() }
