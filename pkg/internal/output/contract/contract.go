package contract

import (
	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/stream"
)

// The types in this file are the JSON contract. They repeat the stream's fields
// on purpose: what is added to a record must not slip into a document.

// ValidateDocument is the document of a valid recipe or bundle.
type ValidateDocument struct {
	Command   string             `json:"command" enum:"validate"`
	Status    string             `json:"status" enum:"ok"`
	Resources int                `json:"resources"`
	Handlers  int                `json:"handlers"`
	Vars      int                `json:"vars"`
	Bundle    *string            `json:"bundle,omitempty"`
	Recipes   []stream.Validated `json:"recipes,omitempty"`
	Warnings  []stream.Warning   `json:"warnings,omitempty"`
}

// ChangeDocument is the document of a plan, an apply or a revert on one target.
type ChangeDocument struct {
	Mode            string           `json:"mode" enum:"plan,apply"`
	Status          string           `json:"status" enum:"success,plan_error,apply_failed,indeterminate"`
	Revert          bool             `json:"revert,omitempty"`
	Reason          string           `json:"reason,omitempty"`
	Partial         *partialObject   `json:"partial,omitempty"`
	Unchecked       int              `json:"unchecked,omitempty"`
	Facts           factsObject      `json:"facts"`
	Backup          *backupObject    `json:"backup,omitempty"`
	Resources       []resourceObject `json:"resources"`
	Handlers        []handlerObject  `json:"handlers"`
	HandlersPending []string         `json:"handlers_pending"`
	ManagerReloads  []reloadObject   `json:"manager_reloads"`
	Reverted        []resourceObject `json:"reverted,omitempty"`
	Warnings        []stream.Warning `json:"warnings,omitempty"`
}

type factsObject struct {
	Hostname  string `json:"hostname"`
	OSName    string `json:"os_name"`
	OSFamily  string `json:"os_family"`
	OSVersion string `json:"os_version"`
	Arch      string `json:"arch"`
}

type backupObject struct {
	RunID     *string              `json:"run_id"`
	Directory *string              `json:"directory"`
	Entries   []stream.BackupEntry `json:"entries"`
}

type resourceObject struct {
	stream.Subject
	stream.Effect
	stream.Explanation
	Disposition stream.Disposition     `json:"disposition"`
	Diff        *diffObject            `json:"diff"`
	Notes       []string               `json:"notes"`
	Details     *stream.ServiceDetails `json:"details,omitempty"`
}

type diffObject struct {
	Type    stream.DiffType `json:"type"`
	Current *string         `json:"current,omitempty"`
	Desired *string         `json:"desired,omitempty"`
	Removed []string        `json:"removed,omitzero"`
	Added   []string        `json:"added,omitzero"`
}

type handlerObject struct {
	ID      string  `json:"id"`
	Service string  `json:"service"`
	Action  string  `json:"action"`
	State   string  `json:"state" enum:"NotRun,Succeeded,Failed,Indeterminate"`
	Reason  *string `json:"reason"`
	stream.Explanation
}

type reloadObject struct {
	Phase    string   `json:"phase" enum:"resource,handler,final,planned"`
	Trigger  string   `json:"trigger" enum:"pending_input,observed_stale,package_discovery"`
	Causes   []string `json:"causes"`
	Consumer *string  `json:"consumer"`
	stream.Effect
	Sensitive bool `json:"sensitive"`
}

// AuditDocument is the document of an audit of one target.
type AuditDocument struct {
	Mode      string           `json:"mode" enum:"audit"`
	Status    string           `json:"status" enum:"no_drift,drift,indeterminate"`
	Reason    string           `json:"reason,omitempty"`
	Partial   *partialObject   `json:"partial,omitempty"`
	Unchecked int              `json:"unchecked,omitempty"`
	Summary   auditSummary     `json:"summary"`
	Resources []findingObject  `json:"resources"`
	Unmanaged []stream.Stray   `json:"unmanaged,omitzero"`
	Warnings  []stream.Warning `json:"warnings,omitempty"`
}

type auditSummary struct {
	Total         int `json:"total"`
	Compliant     int `json:"compliant"`
	Drifted       int `json:"drifted"`
	NotAuditable  int `json:"not_auditable"`
	NotApplicable int `json:"not_applicable"`
	Errors        int `json:"errors"`
}

type findingObject struct {
	stream.Subject
	Status  stream.Compliance   `json:"status"`
	Reason  *string             `json:"reason"`
	Details []stream.Difference `json:"details"`
	Notes   []string            `json:"notes,omitempty"`
	stream.Explanation
	Diff *diffObject `json:"diff,omitempty"`
}

// FleetDocument is the document of a run with an inventory or a bundle.
type FleetDocument struct {
	Mode       stream.Mode         `json:"mode"`
	Revert     bool                `json:"revert,omitempty"`
	ExitCode   int                 `json:"exit_code"`
	Bundle     *stream.Bundle      `json:"bundle"`
	Inventory  *string             `json:"inventory"`
	Resolution *[]stream.Selection `json:"resolution"`
	Shard      *stream.Shard       `json:"shard,omitempty"`
	Warnings   []stream.Warning    `json:"warnings,omitempty"`
	Executions []executionObject   `json:"executions"`
}

type executionObject struct {
	Recipe   string           `json:"recipe"`
	Target   targetObject     `json:"target"`
	ExitCode *int             `json:"exit_code"`
	Status   stream.Status    `json:"status"`
	Backup   *executionBackup `json:"backup"`
	Result   TargetDocument   `json:"result,omitempty"`
	Error    *stream.Failure  `json:"error,omitempty"`
	Reason   *string          `json:"reason,omitempty"`
	InFlight []stream.Subject `json:"in_flight,omitempty"`
}

// A TargetDocument is a [ChangeDocument] or an [AuditDocument].
type TargetDocument interface {
	// standingAlone adds what a fleet's document says once for all its executions.
	standingAlone(*report.Run) TargetDocument
}

func (d ChangeDocument) standingAlone(r *report.Run) TargetDocument {
	d.Warnings = warningsOf(r)
	return d
}

func (d AuditDocument) standingAlone(r *report.Run) TargetDocument {
	d.Warnings = warningsOf(r)
	return d
}

type targetObject struct {
	Name string  `json:"name"`
	Host *string `json:"host"`
	Port *int    `json:"port"`
	User *string `json:"user"`
}

type executionBackup struct {
	Status string `json:"status" enum:"planned,completed,failed,not_started,not_run"`
	backupObject
}
