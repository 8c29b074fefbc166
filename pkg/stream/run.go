package stream

import "time"

// Run separates what was asked for from what a host stage found or did.
type Run struct {
	Mode Mode `json:"mode"`
	// Parallel is the number of executions that may be in flight, when above 1.
	Parallel int `json:"parallel,omitempty"`
	// Revert says that this apply undoes an earlier one.
	Revert bool `json:"revert,omitempty"`
	// Checks says that this plan or audit ran the recipes' checks.
	Checks bool `json:"checks,omitempty"`
	// Unmanaged is the value of --unmanaged, in an audit that had it.
	Unmanaged string `json:"unmanaged,omitempty"`
	// Diff says that this audit shows how content differs.
	Diff bool `json:"diff,omitempty"`
	// ID is the run id that the executions share. A revert has that of the apply that it undoes.
	ID string `json:"id,omitempty"`
	// Started is when the host stage began.
	Started time.Time `json:"started,omitzero"`
}

// Mode is what a host stage does.
type Mode string

// The three modes.
const (
	ModePlan  Mode = "plan"
	ModeApply Mode = "apply"
	ModeAudit Mode = "audit"
)

// Start says that an execution has begun. One that is not run has none.
type Start struct {
	Execution
}

// Facts describes the host of an execution.
type Facts struct {
	Execution
	Hostname  string `json:"hostname"`
	OSName    string `json:"os_name"`
	OSFamily  string `json:"os_family"`
	OSVersion string `json:"os_version"`
	Arch      string `json:"arch"`
}

// BackupResult reports the backup step of a plan or an apply that reached it.
type BackupResult struct {
	Execution
	// Status is planned, completed or failed.
	Status    string        `json:"status"`
	RunID     *string       `json:"run_id"`
	Directory *string       `json:"directory"`
	Entries   []BackupEntry `json:"entries"`
}

// BackupEntry reports one declared path.
type BackupEntry struct {
	Path string `json:"path"`
	// Status is planned, backed_up, absent, failed or not_run.
	Status string `json:"status"`
	// Kind is file, directory or symlink.
	Kind        *string `json:"kind"`
	Destination *string `json:"destination"`
}

// Outcome ends an execution.
type Outcome struct {
	Execution
	Status Status `json:"status"`
	// Error goes with [StatusError].
	Error *Failure `json:"error,omitempty"`
	// Reason says why the execution was not run, or remarks on the whole of one that was.
	Reason          string   `json:"reason,omitempty"`
	HandlersPending []string `json:"handlers_pending,omitempty"`
	// Unchecked counts the resources that a plan or an audit could have judged by running their checks.
	Unchecked  int   `json:"unchecked,omitempty"`
	DurationMS int64 `json:"duration_ms,omitempty"`
}

// Status is how an execution ended.
type Status string

// The last two statuses come without a report.
const (
	StatusSuccess       Status = "success"
	StatusPlanError     Status = "plan_error"
	StatusApplyFailed   Status = "apply_failed"
	StatusIndeterminate Status = "indeterminate"
	StatusNoDrift       Status = "no_drift"
	StatusDrift         Status = "drift"
	StatusError         Status = "error"
	StatusNotRun        Status = "not_run"
)
