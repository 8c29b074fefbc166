package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/command"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/stream"
)

// Audit reports whether the host is as the recipe says, and changes nothing.
func Audit(ctx context.Context, job Job) stream.Outcome {
	x := &execution{Job: job, ctx: ctx}
	if err := x.connect(readOnly); err != nil {
		return x.refuse(err, stream.ClassConnect)
	}
	defer x.session.Close()
	w, err := newWalk(x)
	if err != nil {
		return x.refuse(err, stream.ClassIndeterminate)
	}
	progress := x.startStage(string(stream.ModeAudit), len(w.nodes))
	status := stream.StatusNoDrift
	for _, n := range w.nodes {
		progress.at(n.Type, n.Label())
		finding, f := w.audit(n)
		w.conclude(n, f)
		if finding.Status == stream.Unobservable {
			status = stream.StatusIndeterminate
		} else if finding.Status == stream.Drift && status == stream.StatusNoDrift {
			status = stream.StatusDrift
		}
		finding.Execution, finding.Subject = x.Target.Execution, w.subject(n)
		x.emit(redactFinding(finding))
		progress.finished()
	}
	progress.end(tally{indeterminate: status == stream.StatusIndeterminate})
	return x.outcome(status)
}

func verdict(status stream.Compliance, reason string) stream.Finding {
	return stream.Finding{Status: status, Reason: &reason}
}

// audit never gives the fate failed: one resource's error keeps no other from being looked at.
func (w *walk) audit(n *model.Node) (stream.Finding, fate) {
	p, err := w.gate(n, w.differs)
	var finding stream.Finding
	f := mayChange
	switch {
	case err != nil:
		return verdict(stream.Unobservable, err.Error()), f
	case p.fate == excused, p.fate == spared && n.Type != command.Type:
		return verdict(stream.NotApplicable, p.reason), p.fate
	case n.Type == command.Type:
		finding, f = verdict(stream.NotAuditable, "an audit runs no command"), w.commandFate(n, p)
	case !p.open():
		finding, f = verdict(stream.NotAuditable, p.reason), p.fate
	default:
		finding, f = w.inspect(n)
	}
	if finding.Status == stream.Unobservable {
		return finding, f
	}
	for _, d := range w.debts.causedBy[n] {
		if w.stillOwed(d) {
			finding.Details = append(finding.Details, stream.Difference{
				Dimension: "handler_pending", Observed: d.creditor + " is owed since an earlier apply", Desired: "nothing owed",
			})
		}
	}
	if len(finding.Details) > 0 {
		finding.Status = stream.Drift
	}
	return finding, f
}

// commandFate tells the dependents of a command whether it would run. Its register stays unknown.
func (w *walk) commandFate(n *model.Node, p passage) fate {
	if p.fate == mayBeExcused {
		return p.fate
	}
	if about, err := w.differs(n); p.fate == spared || err == nil && about == no {
		return unchanged
	}
	return mayChange
}

func (w *walk) inspect(n *model.Node) (stream.Finding, fate) {
	c, err := w.compareDeclared(n)
	switch {
	case errors.Is(err, kind.ErrUnknown):
		return verdict(stream.NotAuditable, "a value depends on a command, and an audit runs none"), mayChange
	case isKeyError(err) && w.simplyAbsent(n):
		c.Differ("state", "absent", "present")
	case err != nil:
		return verdict(stream.Unobservable, err.Error()), mayChange
	case hasGuards(n) && len(c.Differences) > 0:
		return verdict(stream.NotAuditable, "it differs, but whether it applies depends on onlyif or unless, and an audit runs neither"), mayChange
	}
	finding, f := stream.Finding{Status: stream.Compliant, Details: c.Differences, Notes: c.Notes}, unchanged
	if len(c.Differences) > 0 {
		f = changed
	}
	if err := w.observe(n, func() error { return w.inspectManager(n, &finding) }); err != nil {
		return verdict(stream.Unobservable, err.Error()), f
	}
	return finding, f
}

// compareDeclared leaves out the restart that a watch would force, which is no drift of the service.
func (w *walk) compareDeclared(n *model.Node) (c kind.Comparison, err error) {
	b := w.bind(n)
	if b.err != nil {
		return c, b.err
	}
	err = w.observe(n, func() (err error) { c, err = b.Resource.Compare(w.state); return err })
	return c, err
}

// simplyAbsent reports whether the file of a node is known not to exist.
func (w *walk) simplyAbsent(n *model.Node) (absent bool) {
	p, ok := pathOf(n)
	return ok && w.observe(n, func() error {
		place, err := w.state.Locate(p)
		absent = !place.Exists()
		return err
	}) == nil && absent
}

func (w *walk) inspectManager(n *model.Node, finding *stream.Finding) error {
	in, err := w.managedInput(n)
	if name := unitOf(n); name != "" {
		in = input{true, name}
	}
	switch {
	case err != nil || !in.is:
		return err
	case in.unit == "":
		finding.Reason = new("manager consistency not verified: this file belongs to no single unit")
		return nil
	}
	unit, err := w.state.Unit(in.unit)
	if unit.NeedDaemonReload {
		finding.Details = append(finding.Details, stream.Difference{
			Dimension: "manager_reload", Observed: "daemon-reload pending (NeedDaemonReload=yes)", Desired: "manager synchronized",
		})
	}
	return err
}

// redactFinding is the one way out for a finding. An audit shows content in no form.
func redactFinding(f stream.Finding) stream.Finding {
	f.Details = append([]stream.Difference{}, f.Details...)
	for i, d := range f.Details {
		if f.Sensitive || d.Dimension == kind.ContentDimension {
			f.Details[i] = redactValues(d)
		}
	}
	if f.Sensitive {
		f.Details, f.Reason, f.Notes = slices.Compact(f.Details), redactReason(f.Reason, true), redactNotes(f.Notes)
	}
	return f
}
