package engine

import (
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/stream"
)

// What stands in for the text about a sensitive resource, and for its values.
const (
	redactedText  = "<redacted>"
	redactedValue = "[redacted]"
)

// The effects that need no reason.
var (
	alreadyRight = stream.Effect{Executed: stream.Succeeded, Change: stream.ChangeNone, Verification: stream.VerificationVerified}
	putRight     = stream.Effect{Executed: stream.Succeeded, Change: stream.ChangeChanged, Verification: stream.VerificationVerified}
	wouldChange  = stream.Effect{Executed: stream.NotRun, Change: stream.ChangeChanged, Verification: stream.VerificationNotPerformed}
)

func notRun(reason string) stream.Effect {
	return stream.Effect{Executed: stream.NotRun, Change: stream.ChangeNone, Verification: stream.VerificationNotApplicable, Reason: &reason}
}

func unknown(reason string) stream.Effect {
	return stream.Effect{Executed: stream.NotRun, Change: stream.ChangeNone, Verification: stream.VerificationUnknown, Unknown: true, Reason: &reason}
}

// refused is the effect of a failure before any step.
func refused(err error) stream.Effect {
	return stream.Effect{Executed: stream.Failed, Change: stream.ChangeNone, Verification: stream.VerificationNotPerformed, Reason: new(err.Error())}
}

// stumbled is the effect of a step's failure. Landed says that an earlier step of the same resource went through.
func stumbled(err error, landed bool) stream.Effect {
	e := refused(err)
	if change.IsIndeterminate(err) {
		e.Executed, e.Verification, e.Unknown = stream.Indeterminate, stream.VerificationUnknown, true
	}
	if landed {
		e.Change = stream.ChangeChanged
	} else if !change.IsUntouched(err) {
		e.Change = stream.ChangePossible
	}
	return e
}

func (x *execution) result(subject stream.Subject, effect stream.Effect) stream.Result {
	return stream.Result{Execution: x.Target.Execution, Subject: subject, Effect: effect, Disposition: stream.Normal, Notes: []string{}}
}

// subject is as sensitive as the node has turned out to be. It ends the use of the node's binding.
func (w *walk) subject(n *model.Node) stream.Subject {
	subject := n.Subject
	subject.Sensitive = subject.Sensitive || w.bindings[n].Sensitive
	delete(w.bindings, n)
	return subject
}

// passedOver is the result of a node that did not get through its gate.
func (w *walk) passedOver(n *model.Node, p passage) stream.Result {
	r := w.result(w.subject(n), notRun(p.reason))
	if r.Disposition = p.disposition; p.disposition == stream.Normal {
		r.Effect = unknown(p.reason)
	}
	return r
}

// assessed is the result of a node that was compared with the host.
func (w *walk) assessed(n *model.Node, a assessment, effect stream.Effect) stream.Result {
	r := w.result(w.subject(n), effect)
	r.Notes, r.Details = append(r.Notes, a.Notes...), a.details
	return r
}

// redact is the one way out for a result.
func redact(r stream.Result) stream.Result {
	if !r.Sensitive {
		return r
	}
	r.Reason, r.Notes = redactReason(r.Reason, true), redactNotes(r.Notes)
	if r.Diff != nil {
		r.Diff = &stream.Diff{Type: stream.DiffRedacted}
	}
	return r
}

func redactReason(reason *string, sensitive bool) *string {
	if reason != nil && sensitive {
		return new(redactedText)
	}
	return reason
}

func redactNotes(notes []string) []string {
	redacted := make([]string, len(notes))
	for i := range redacted {
		redacted[i] = redactedText
	}
	return redacted
}

func redactValues(d stream.Difference) stream.Difference {
	return stream.Difference{Dimension: d.Dimension, Observed: redactedValue, Desired: redactedValue}
}
