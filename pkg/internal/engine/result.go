package engine

import (
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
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

// failedEffect is that of a step's failure. Landed says that an earlier step of the same resource went through.
func failedEffect(err error, landed bool) stream.Effect {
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

// unverified is the effect of a change that went through, but that observing did not confirm.
func unverified(err error) stream.Effect {
	e := failedEffect(err, true)
	if e.Executed == stream.Failed {
		e.Verification = stream.VerificationFailed
	}
	return e
}

func explain(err error) stream.Explanation {
	return stream.Explanation{Cause: host.PublicCause(err), Output: change.OutputOf(err)}
}

func label(s stream.Subject) string { return address.New(s.ID, s.LoopIndex).String() }

func (x *execution) result(subject stream.Subject, effect stream.Effect) stream.Result {
	return stream.Result{Execution: x.Target.Execution, Subject: subject, Effect: effect, Disposition: stream.Normal, Notes: []string{}}
}

// subject is as sensitive as the node has turned out to be. It ends the use of the node's binding.
func (w *walk) subject(n *model.Node) stream.Subject {
	subject := n.Described(w.sensitive(n))
	delete(w.bindings, n)
	return subject
}

// passedOver is the result of a node that its requisites or a guard have kept from running.
func (w *walk) passedOver(n *model.Node, p passage) stream.Result {
	r := w.result(w.subject(n), notRun(p.reason))
	if r.Disposition = p.disposition; p.disposition == stream.Normal {
		r.Effect = unknown(p.reason)
	}
	return r
}

// assessed is the result of a node that was compared with the host.
func (w *walk) assessed(v *visit, effect stream.Effect) stream.Result {
	r := w.result(w.subject(v.node), effect)
	r.Notes, r.Details, r.Explanation = append(r.Notes, v.Notes...), v.Details, explain(v.err)
	return r
}
