package report

import "github.com/sinter/sinter/pkg/stream"

func (r *Run) validateDocument() ValidateDocument {
	doc := ValidateDocument{Command: "validate", Status: "ok", Warnings: r.Warnings}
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

func (r *Run) fleetDocument() FleetDocument {
	doc := FleetDocument{Mode: r.Mode, Revert: r.Revert, ExitCode: r.Code(), Warnings: r.Warnings, Executions: each(r.Executions, r.executionObject)}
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

func (r *Run) executionObject(e *Execution) executionObject {
	object := executionObject{
		Recipe: e.Target.Recipe, Target: targetObject{Name: e.Target.Host},
		Status: e.Outcome.Status, Backup: r.backupOf(e), Error: e.Outcome.Error,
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
		object.Result = r.targetDocument(e)
	}
	return object
}

// backupOf also accounts for a declared backup that the execution never came to.
func (r *Run) backupOf(e *Execution) *executionBackup {
	if b := e.Backup; b != nil {
		return &executionBackup{b.Status, backupObject{b.RunID, b.Directory, list(b.Entries)}}
	}
	if len(e.backupPaths) == 0 || r.Mode == stream.ModeAudit || r.Revert {
		return nil
	}
	backup := &executionBackup{Status: "not_started"}
	if e.Is(stream.StatusNotRun) {
		backup.Status = "not_run"
	}
	backup.Entries = each(e.backupPaths, func(path string) stream.BackupEntry {
		return stream.BackupEntry{Path: path, Status: "not_run"}
	})
	return backup
}

func (r *Run) targetDocument(e *Execution) TargetDocument {
	var warnings []stream.Warning
	if !r.Fleet() {
		warnings = r.Warnings
	}
	if r.Mode == stream.ModeAudit {
		return AuditDocument{
			Mode: string(r.Mode), Status: string(e.Outcome.Status), Reason: e.Outcome.Reason, Summary: summarize(e.Findings), Warnings: warnings,
			Resources: each(e.Findings, func(f stream.Finding) findingObject {
				return findingObject{f.Subject, f.Status, f.Reason, list(f.Details), f.Notes}
			}),
		}
	}
	doc := ChangeDocument{
		Mode: string(r.Mode), Status: string(e.Outcome.Status), Revert: r.Revert, Reason: e.Outcome.Reason, Warnings: warnings,
		Facts:     factsObject{e.Facts.Hostname, e.Facts.OSName, e.Facts.OSFamily, e.Facts.OSVersion, e.Facts.Arch},
		Resources: each(e.Results, resourceOf),
		Handlers: each(e.Handlers, func(h stream.HandlerResult) handlerObject {
			return handlerObject{h.ID, h.Service, h.Action, h.State, h.Reason}
		}),
		HandlersPending: list(e.Outcome.HandlersPending),
		ManagerReloads: each(e.Reloads, func(l stream.Reload) reloadObject {
			return reloadObject{l.Phase, l.Trigger, list(l.Causes), l.Consumer, l.Effect, l.Sensitive}
		}),
		Reverted: each(e.Reverted, func(v stream.Reverted) resourceObject { return resourceOf(v.Result) }),
	}
	if e.Backup != nil {
		doc.Backup = &r.backupOf(e).backupObject
	}
	return doc
}

func resourceOf(r stream.Result) resourceObject {
	object := resourceObject{Subject: r.Subject, Effect: r.Effect, Disposition: r.Disposition, Notes: list(r.Notes), Details: r.Details}
	if d := r.Diff; d != nil {
		object.Diff = &diffObject{Type: d.Type}
		switch d.Type {
		case stream.DiffSummary:
			object.Diff.Current, object.Diff.Desired = &d.Current, &d.Desired
		case stream.DiffText:
			object.Diff.Removed, object.Diff.Added = list(d.Removed), list(d.Added)
		}
	}
	return object
}

func summarize(findings []stream.Finding) auditSummary {
	summary := auditSummary{Total: len(findings)}
	for _, f := range findings {
		switch f.Status {
		case stream.Compliant:
			summary.Compliant++
		case stream.Drift:
			summary.Drifted++
		case stream.NotAuditable:
			summary.NotAuditable++
		case stream.NotApplicable:
			summary.NotApplicable++
		default:
			summary.Errors++
		}
	}
	return summary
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
