package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/engine/redact"
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/stream"
)

// Audit reports whether the host is as the recipe says, and changes nothing.
func Audit(ctx context.Context, job Job) stream.Outcome {
	x := newExecution(ctx, job)
	if err := x.connect(false); err != nil {
		return x.refuse(err, stream.ClassConnect)
	}
	defer x.session.Close()
	w, err := newWalk(x)
	if err != nil {
		return x.refuse(err, stream.ClassIndeterminate)
	}
	a := &auditor{walk: w}
	w.through(stream.ModeAudit, a)
	w.progress.end(w.tally)
	a.listUnmanaged()
	outcome := x.outcome(stream.StatusNoDrift, nil)
	switch outcome.Unchecked = w.checker.uncovered; {
	case a.indeterminate:
		outcome.Status = stream.StatusIndeterminate
	case a.drifted:
		outcome.Status = stream.StatusDrift
	}
	return outcome
}

// auditor is the [mode] of an audit.
type auditor struct {
	*walk
	drifted bool
	reports deferredReports
}

func (a *auditor) admit(*model.Node) bool { return true }

func (a *auditor) drain() bool { return a.reports.flush() }

// examine leaves out the restart that a watch would force, which is no drift of the service.
func (a *auditor) examine(v *visit) {
	b := a.bind(v.node)
	if b.err == nil && a.Unmanaged != nil {
		a.Unmanaged.Lister.Examined(b.Resource)
	}
	if v.err = b.err; v.err == nil {
		v.err = a.observingFor(v.node)(func() error { return a.compare(v.node, b.Resource, &v.assessment) })
	}
	if _, imperative := v.node.Spec.(kind.Imperative); imperative && v.err != nil {
		// Its comparison only adds a hint to the verdict.
		v.assessment, v.err = assessment{}, nil
	}
	if v.err == nil && checkable(v) {
		v.err = a.consultChecks(v)
	}
}

func (a *auditor) settle(v *visit) {
	finding, f := a.judge(v)
	if finding.Status != stream.Unobservable && finding.Status != stream.NotApplicable {
		finding.Details = append(finding.Details, a.owedBy(v.node)...)
	}
	if finding.Details = append([]stream.Difference{}, finding.Details...); len(finding.Details) > 0 {
		finding.Status, a.drifted = stream.Drift, true
	}
	for i, d := range finding.Details {
		if isContent(d) {
			finding.Details[i] = redact.Difference(d)
		}
	}
	a.indeterminate = a.indeterminate || finding.Status == stream.Unobservable
	var shown illustration
	diffed := a.Diff && finding.Status == stream.Drift && v.Contents != nil
	if diffed {
		shown = a.illustrate(v.assessment)
	}
	finding.Execution, finding.Subject = a.Target.Execution, a.subject(v.node)
	a.conclude(v.node, f)
	a.progress.finished()
	a.reports.add(shown.held, func() {
		if finding.Diff, _ = shown.contentDiff(); diffed && finding.Diff == nil && slices.ContainsFunc(finding.Details, isContent) {
			finding.Notes = append(finding.Notes, fmt.Sprintf("no diff: one side is not readable text of at most %d KiB", maxDiffed>>10))
		}
		a.emit(finding)
	})
}

func isContent(d stream.Difference) bool { return d.Dimension == kind.ContentDimension }

func verdict(status stream.Compliance, reason string) stream.Finding {
	return stream.Finding{Status: status, Reason: &reason}
}

func unobservable(err error) stream.Finding {
	finding := verdict(stream.Unobservable, err.Error())
	finding.Explanation = explain(err)
	return finding
}

// judge never gives the fate failed: one resource's error keeps no other from being looked at.
func (a *auditor) judge(v *visit) (stream.Finding, fate) {
	imperative, isImperative := v.node.Spec.(kind.Imperative)
	switch {
	case errors.Is(v.err, kind.ErrUnknown):
		return verdict(stream.NotAuditable, "a value depends on a command, and an audit runs none"), mayChange
	case isKeyError(v.err) && a.simplyAbsent(v.node):
		v.Differ(kind.StateDimension, "absent", "present")
	case v.err != nil:
		return unobservable(v.err), mayChange
	case v.fate == skipped, v.fate == notNeeded && (!isImperative || a.RunChecks):
		return verdict(stream.NotApplicable, v.reason), v.fate
	case v.satisfied:
		return stream.Finding{Status: stream.Compliant}, notNeeded
	case isImperative && !v.checked:
		return verdict(stream.NotAuditable, imperative.Unaudited(v.Comparison)), a.imperativeFate(v)
	case !v.open():
		return verdict(stream.NotAuditable, v.reason), v.fate
	case hasGuards(v.node) && !v.checked && len(v.Differences) > 0:
		return verdict(stream.NotAuditable, "it differs, but whether it applies depends on onlyif or unless, which an audit runs only with --run-checks"), mayChange
	}
	a.noteRivals(v, false)
	finding, f := stream.Finding{Status: stream.Compliant, Details: v.Differences, Notes: v.Notes}, unchanged
	if len(v.Differences) > 0 {
		f = changed
	}
	var reading systemd.Reading
	switch err := a.observingFor(v.node)(func() (err error) { reading, err = systemd.ReadingOf(a.state, v.node.Spec.Claims()); return err }); {
	case err != nil:
		return unobservable(err), f
	case reading.Stale:
		finding.Details = append(finding.Details, stream.Difference{
			Dimension: "manager_reload", Observed: "daemon-reload pending (NeedDaemonReload=yes)", Desired: "manager synchronized",
		})
	case reading.Unknown:
		finding.Reason = new("manager consistency not verified: this file belongs to no single unit")
	}
	return finding, f
}

// imperativeFate tells the dependents of a command whether it would run. Its register stays unknown.
func (a *auditor) imperativeFate(v *visit) fate {
	if v.fate == mayBeSkipped {
		return v.fate
	}
	if about, err := a.wouldChange(v.node); v.fate == notNeeded || err == nil && about == no {
		return unchanged
	}
	return mayChange
}

// owedBy lists what earlier applies have left owed for changes to the node.
func (a *auditor) owedBy(n *model.Node) (owed []stream.Difference) {
	for _, d := range a.debts.causedBy[n] {
		if a.stillOwed(d) {
			owed = append(owed, stream.Difference{Dimension: "handler_pending", Observed: d.creditor + " is owed since an earlier apply", Desired: "nothing owed"})
		}
	}
	return slices.Compact(owed)
}

// simplyAbsent reports whether the file of a node is known not to exist.
func (a *auditor) simplyAbsent(n *model.Node) (absent bool) {
	claims := n.Spec.Claims()
	return len(claims) > 0 && claims[0].Writes() && a.observingFor(n)(func() error {
		place, err := a.state.Locate(claims[0].Name)
		absent = !place.Exists()
		return err
	}) == nil && absent
}
