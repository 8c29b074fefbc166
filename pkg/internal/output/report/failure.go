package report

import (
	"cmp"
	"strings"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// Fail records that the stream or its report is incomplete. Once a host stage
// has begun, that leaves the state of the hosts unknown.
func (r *Run) Fail(err error) {
	if r.Mode == "" {
		r.refuse(err.Error())
		return
	}
	r.Errors = append(r.Errors, stream.Error{Failure: stream.Failure{Class: stream.ClassIndeterminate, Message: err.Error()}})
}

func (r *Run) refuse(message string) {
	r.Errors = append(r.Errors, stream.Error{Failure: stream.Failure{Class: stream.ClassSchema, Message: message}})
}

// Failure sums up, for one line, all that went wrong outside a report. It has
// no message if nothing did. A fleet's executions keep their own errors.
func (r *Run) Failure() stream.Failure {
	var failures []stream.Failure
	for _, e := range r.Errors {
		failures = append(failures, e.Failure)
	}
	if own := r.TargetFailure(); own != nil {
		failures = append(failures, *own)
	}
	var class stream.Class
	var messages []string
	for _, f := range failures {
		if exit.ForClass(f.Class) == r.Code() || class == "" {
			class = f.Class
		}
		messages = append(messages, Message(f))
	}
	return stream.Failure{Class: class, Message: strings.Join(messages, "; ")}
}

// TargetFailure returns the error that a single target's execution gave in place
// of a report, unless that only repeats the run's error about a cut stream.
func (r *Run) TargetFailure() *stream.Failure {
	if !r.Ran() || r.Fleet() {
		return nil
	}
	if failure := r.Executions[0].Outcome.Error; failure != nil && failure.Message != noOutcome {
		return failure
	}
	return nil
}

// Message is the text of a failure, which is never empty.
func Message(f stream.Failure) string {
	return cmp.Or(f.Message, "a step refused the run and gave no message")
}
