package stream

// Subject identifies the resource that a result is about.
type Subject struct {
	ID        string `json:"id"`
	Type      string `json:"type"`
	LoopIndex *int   `json:"loop_index"`
	Origin    string `json:"origin"`
	Sensitive bool   `json:"sensitive"`
	// Name is the path, package, unit or account that the resource manages.
	// It is an identifier, so a sensitive resource has it too.
	Name string `json:"subject,omitempty"`
}

// Attempt is written before a change is sent to a host. One that no result
// follows was in flight when the host stage died.
//
// That of a handler has the Type [AttemptHandler], and is followed by a
// [HandlerResult]. That of a [Reload] has the Type [AttemptReload], and no ID.
type Attempt struct {
	Execution
	Subject
}

// The types of an [Attempt] that is not about a resource.
const (
	AttemptHandler = "handler"
	AttemptReload  = "reload"
)

// Explanation says more about a failure than its reason does.
type Explanation struct {
	// Cause is made of Sinter's own words and of identifiers alone, so it is
	// shown even where the reason is redacted.
	Cause string `json:"cause,omitempty"`
	// Output is the end of what a program wrote before it failed or timed out.
	// Nothing that is sensitive has it.
	Output string `json:"output,omitempty"`
}

// Effect says what became of a resource or a reload.
type Effect struct {
	Executed     Executed     `json:"execution"`
	Change       Change       `json:"change"`
	Verification Verification `json:"verification"`
	Unknown      bool         `json:"unknown"`
	Reason       *string      `json:"reason"`
}

// Executed says whether something ran, and how that ended.
type Executed string

// The values of [Executed].
const (
	NotRun        Executed = "not_run"
	Succeeded     Executed = "succeeded"
	Failed        Executed = "failed"
	Indeterminate Executed = "indeterminate"
)

// Change says whether the host was changed or, in a plan, would be.
type Change string

// The values of [Change].
const (
	ChangeNone     Change = "none"
	ChangeChanged  Change = "changed"
	ChangePossible Change = "possible"
)

// Verification says what observing again showed.
type Verification string

// The values of [Verification].
const (
	VerificationNotApplicable Verification = "not_applicable"
	VerificationNotPerformed  Verification = "not_performed"
	VerificationVerified      Verification = "verified"
	VerificationFailed        Verification = "failed"
	VerificationUnknown       Verification = "unknown"
)

// Disposition says why a resource was passed over, if it was.
type Disposition string

// The values of [Disposition].
const (
	Normal              Disposition = "normal"
	SkippedByCondition  Disposition = "skipped_by_condition"
	GuardSatisfied      Disposition = "guard_satisfied"
	BlockedByDependency Disposition = "blocked_by_dependency"
	BlockedByFailFast   Disposition = "blocked_by_fail_fast"
)

// Result is the result record of a plan or an apply.
type Result struct {
	Execution
	Subject
	Effect
	Explanation
	Disposition Disposition `json:"disposition"`
	Diff        *Diff       `json:"diff"`
	Notes       []string    `json:"notes"`
	// Details is present for the service states of a state file.
	Details *ServiceDetails `json:"details,omitempty"`
	// Changes lists what differs. An apply of a saved plan holds the host to it.
	Changes    []Difference `json:"changes,omitempty"`
	DurationMS int64        `json:"duration_ms,omitempty"`
}

// ServiceDetails says what a service state did, and through which manager.
type ServiceDetails struct {
	Action  string `json:"action"`
	Manager string `json:"manager"`
	// Name is the service, as the state names it.
	Name string `json:"name,omitempty"`
}

// Difference is one dimension in which a host departs from a resource.
type Difference struct {
	Dimension string `json:"dimension"`
	Observed  string `json:"observed"`
	Desired   string `json:"desired"`
}

// Diff shows a change. Which fields it has depends on its Type.
type Diff struct {
	Type DiffType `json:"type"`

	Current string `json:"current,omitempty"`
	Desired string `json:"desired,omitempty"`

	Removed []string `json:"removed,omitzero"`
	Added   []string `json:"added,omitzero"`
	// Unified is the same change as the lines of a unified diff, with context.
	Unified []string `json:"unified,omitempty"`
}

// DiffType is the form of a [Diff].
type DiffType string

// A summary has Current and Desired, a text diff its lines, a redacted one nothing.
const (
	DiffSummary  DiffType = "summary"
	DiffText     DiffType = "text"
	DiffRedacted DiffType = "redacted"
)

// Finding is the result record of an audit.
type Finding struct {
	Execution
	Subject
	Status  Compliance   `json:"status"`
	Reason  *string      `json:"reason"`
	Details []Difference `json:"details"`
	Notes   []string     `json:"notes,omitempty"`
	Explanation
	// Diff leads from the host's content to the recipe's. Only an audit with --diff has it.
	Diff *Diff `json:"diff,omitempty"`
}

// Compliance is an audit's verdict on one resource.
type Compliance string

// The values of [Compliance].
const (
	Compliant     Compliance = "compliant"
	Drift         Compliance = "drift"
	NotAuditable  Compliance = "not_auditable"
	NotApplicable Compliance = "not_applicable"
	Unobservable  Compliance = "error"
)

// Reverted reports the undoing of one resource after its own apply failed.
type Reverted struct {
	Result
}

// Reload reports one daemon-reload of the systemd manager.
type Reload struct {
	Execution
	// Phase is resource, handler, final or planned.
	Phase string `json:"phase"`
	// Trigger is pending_input, observed_stale or package_discovery.
	Trigger  string   `json:"trigger"`
	Causes   []string `json:"causes"`
	Consumer *string  `json:"consumer"`
	Effect
	Sensitive bool `json:"sensitive"`
}

// HandlerResult reports a handler that an apply came to.
type HandlerResult struct {
	Execution
	ID      string `json:"id"`
	Service string `json:"service"`
	Action  string `json:"action"`
	// State is NotRun, Succeeded, Failed or Indeterminate.
	State  string  `json:"state"`
	Reason *string `json:"reason"`
	Explanation
}
