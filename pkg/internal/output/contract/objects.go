package contract

import (
	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/stream"
)

// Validation returns the document of a run that only validated.
func Validation(r *report.Run) ValidateDocument {
	doc := ValidateDocument{Command: "validate", Status: "ok", Warnings: warningsOf(r)}
	for _, v := range r.Validated {
		doc.Resources += v.Resources
		doc.Handlers += v.Handlers
		doc.Vars += v.Vars
	}
	if r.Invocation != nil && r.Invocation.Bundle != nil {
		doc.Bundle = &r.Invocation.Bundle.Name
		doc.Recipes = each(r.Validated, func(v stream.Validated) stream.Validated {
			if v.Targets != nil {
				v.Targets = &stream.Targets{Hosts: list(v.Targets.Hosts), Groups: list(v.Targets.Groups)}
			}
			return v
		})
	}
	return doc
}

// fleetDocument leaves the executions out, since they are encoded one by one.
func fleetDocument(r *report.Run) FleetDocument {
	doc := FleetDocument{Mode: r.Mode, Revert: r.Revert, ExitCode: r.Code(), Shard: r.Shard, Warnings: warningsOf(r), Executions: []executionObject{}}
	if r.Invocation == nil {
		return doc
	}
	doc.Bundle = r.Invocation.Bundle
	if r.Invocation.Inventory != "" {
		doc.Inventory = &r.Invocation.Inventory
		doc.Resolution = new(each(r.Selections, func(s stream.Selection) stream.Selection {
			s.Hosts = each(s.Hosts, func(h stream.HostMatch) stream.HostMatch {
				h.Reasons = list(h.Reasons)
				return h
			})
			return s
		}))
	}
	return doc
}

func executionOf(r *report.Run, e *report.Execution) executionObject {
	object := executionObject{
		Recipe: e.Target.Recipe, Target: targetObject{Name: e.Target.Host},
		Status: e.Outcome.Status, Backup: backupOf(r, e), Error: e.Outcome.Error, InFlight: e.InFlight,
	}
	if ssh := e.Target.SSH; ssh != nil {
		object.Target.Host, object.Target.Port, object.Target.User = &ssh.Address, &ssh.Port, &ssh.User
	}
	if e.Is(stream.StatusNotRun) {
		object.Reason = &e.Outcome.Reason
		return object
	}
	object.ExitCode = new(e.Code())
	if e.Reported() {
		object.Result = targetDocument(r, e)
	}
	return object
}

// backupOf also accounts for a declared backup that the execution never came to.
func backupOf(r *report.Run, e *report.Execution) *executionBackup {
	if b := e.Backup; b != nil {
		return &executionBackup{b.Status, backupObject{b.RunID, b.Directory, list(b.Entries)}}
	}
	if len(e.BackupPaths) == 0 || r.Mode == stream.ModeAudit || r.Revert {
		return nil
	}
	backup := &executionBackup{Status: "not_started"}
	if e.Is(stream.StatusNotRun) {
		backup.Status = "not_run"
	}
	backup.Entries = each(e.BackupPaths, func(path string) stream.BackupEntry {
		return stream.BackupEntry{Path: path, Status: "not_run"}
	})
	return backup
}

func targetDocument(r *report.Run, e *report.Execution) TargetDocument {
	if r.Mode == stream.ModeAudit {
		return AuditDocument{
			Mode: string(r.Mode), Status: string(e.Outcome.Status), Reason: e.Outcome.Reason, Partial: partialOf(e), Unchecked: e.Outcome.Unchecked, Summary: summaryOf(e.Counts),
			Unmanaged: straysOf(e),
			Resources: each(e.Findings, func(f stream.Finding) findingObject {
				return findingObject{f.Subject, f.Status, f.Reason, list(f.Details), f.Notes, f.Explanation, diffOf(f.Diff)}
			}),
		}
	}
	doc := ChangeDocument{
		Mode: string(r.Mode), Status: string(e.Outcome.Status), Revert: r.Revert, Reason: e.Outcome.Reason, Partial: partialOf(e), Unchecked: e.Outcome.Unchecked,
		Facts:     factsObject{e.Facts.Hostname, e.Facts.OSName, e.Facts.OSFamily, e.Facts.OSVersion, e.Facts.Arch},
		Resources: each(e.Results, resourceOf),
		Handlers: each(e.Handlers, func(h stream.HandlerResult) handlerObject {
			return handlerObject{h.ID, h.Service, h.Action, h.State, h.Reason, h.Explanation}
		}),
		HandlersPending: list(e.Outcome.HandlersPending),
		ManagerReloads: each(e.Reloads, func(l stream.Reload) reloadObject {
			return reloadObject{l.Phase, l.Trigger, list(l.Causes), l.Consumer, l.Effect, l.Sensitive}
		}),
		Reverted: each(e.Reverted, func(v stream.Reverted) resourceObject { return resourceOf(v.Result) }),
	}
	if e.Backup != nil {
		doc.Backup = &backupOf(r, e).backupObject
	}
	return doc
}

// straysOf is nil unless the execution made a list, which may be empty.
func straysOf(e *report.Execution) []stream.Stray {
	if e.Unmanaged == nil {
		return nil
	}
	return list(e.Unmanaged.Things)
}

func resourceOf(r stream.Result) resourceObject {
	return resourceObject{
		Subject: r.Subject, Effect: r.Effect, Explanation: r.Explanation, Disposition: r.Disposition,
		Diff: diffOf(r.Diff), Notes: list(r.Notes), Details: r.Details,
	}
}

func diffOf(d *stream.Diff) *diffObject {
	switch {
	case d == nil:
		return nil
	case d.Type == stream.DiffSummary:
		return &diffObject{Type: d.Type, Current: &d.Current, Desired: &d.Desired}
	case d.Type == stream.DiffText:
		return &diffObject{Type: d.Type, Removed: list(d.Removed), Added: list(d.Added)}
	}
	return &diffObject{Type: d.Type}
}

func summaryOf(c report.Counts) auditSummary {
	return auditSummary{
		Total: c.Total(), Compliant: c[report.WordPass], Drifted: c[report.WordDrift],
		NotAuditable: c[report.WordNotAuditable], NotApplicable: c[report.WordNotApplicable], Errors: c[report.WordError],
	}
}

// warningsOf gives a warning once for each execution that it is about.
func warningsOf(r *report.Run) (all []stream.Warning) {
	for _, w := range r.SortedWarnings() {
		for _, w.Record.Execution = range w.About {
			all = append(all, w.Record)
		}
	}
	return all
}

// list keeps an empty array from being written as null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// each converts every item. Its result is never nil.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
