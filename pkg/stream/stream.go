// Package stream reads and writes the newline-delimited JSON that joins
// Sinter's stages. It is all that the author of a custom step needs; the
// format itself is described in docs/stream.md.
//
// A step reads [Line] values, decodes those that it cares about, and copies
// the rest, which keeps the kinds and fields that it does not know.
package stream

// Version is the version of the format, as the begin record states it.
const Version = 1

// Kind is the value of a line's "record" field.
type Kind string

// The kinds that frame a stream or describe the whole invocation.
const (
	KindBegin      Kind = "begin"
	KindEnd        Kind = "end"
	KindError      Kind = "error"
	KindWarning    Kind = "warning"
	KindProgress   Kind = "progress"
	KindInvocation Kind = "invocation"
	KindSelection  Kind = "selection"
	KindValidated  Kind = "validated"
	KindJournal    Kind = "journal"
)

// The kinds with which resolve describes an execution.
const (
	KindTarget   Kind = "target"
	KindVars     Kind = "vars"
	KindBackup   Kind = "backup"
	KindResource Kind = "resource"
	KindHandler  Kind = "handler"
)

// The kinds that a host stage writes.
const (
	KindRun           Kind = "run"
	KindStart         Kind = "start"
	KindFacts         Kind = "facts"
	KindBackupResult  Kind = "backup_result"
	KindAttempt       Kind = "attempt"
	KindResult        Kind = "result"
	KindReload        Kind = "reload"
	KindHandlerResult Kind = "handler_result"
	KindReverted      Kind = "reverted"
	KindOutcome       Kind = "outcome"
)

// A Record is the content of one line, less its "record" field.
type Record interface {
	Kind() Kind
}

// Execution names one recipe on one host. Every record about an execution embeds it.
type Execution struct {
	Recipe string `json:"recipe,omitempty"`
	Host   string `json:"host,omitempty"`
}

func (Begin) Kind() Kind         { return KindBegin }
func (End) Kind() Kind           { return KindEnd }
func (Error) Kind() Kind         { return KindError }
func (Warning) Kind() Kind       { return KindWarning }
func (Progress) Kind() Kind      { return KindProgress }
func (Invocation) Kind() Kind    { return KindInvocation }
func (Selection) Kind() Kind     { return KindSelection }
func (Validated) Kind() Kind     { return KindValidated }
func (Journal) Kind() Kind       { return KindJournal }
func (Target) Kind() Kind        { return KindTarget }
func (Vars) Kind() Kind          { return KindVars }
func (Backup) Kind() Kind        { return KindBackup }
func (Resource) Kind() Kind      { return KindResource }
func (Handler) Kind() Kind       { return KindHandler }
func (Run) Kind() Kind           { return KindRun }
func (Start) Kind() Kind         { return KindStart }
func (Facts) Kind() Kind         { return KindFacts }
func (BackupResult) Kind() Kind  { return KindBackupResult }
func (Attempt) Kind() Kind       { return KindAttempt }
func (Result) Kind() Kind        { return KindResult }
func (Finding) Kind() Kind       { return KindResult }
func (Reload) Kind() Kind        { return KindReload }
func (HandlerResult) Kind() Kind { return KindHandlerResult }
func (Reverted) Kind() Kind      { return KindReverted }
func (Outcome) Kind() Kind       { return KindOutcome }
