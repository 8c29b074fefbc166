package report

import (
	"fmt"
	"net"
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// Execution is what a stream has said so far about one recipe on one host, already redacted.
type Execution struct {
	Target  stream.Target
	Started bool
	// Outcome is nil until the execution has ended.
	Outcome *stream.Outcome
	Body
}

// Body is the bulk of an [Execution], which a text report lets go of once it is written.
type Body struct {
	Vars     []stream.Var
	Facts    stream.Facts
	Backup   *stream.BackupResult
	Results  []stream.Result
	Findings []stream.Finding
	Reloads  []stream.Reload
	Handlers []stream.HandlerResult
	Reverted []stream.Reverted

	backupPaths       []string
	sensitiveHandlers []string
}

// statusesOf lists the statuses that come with a report in each mode.
var statusesOf = map[stream.Mode][]stream.Status{
	stream.ModePlan:  {stream.StatusSuccess, stream.StatusPlanError, stream.StatusIndeterminate},
	stream.ModeApply: {stream.StatusSuccess, stream.StatusPlanError, stream.StatusApplyFailed, stream.StatusIndeterminate},
	stream.ModeAudit: {stream.StatusNoDrift, stream.StatusDrift, stream.StatusIndeterminate},
}

// describe takes in one of resolve's records.
func (e *Execution) describe(line stream.Line) error {
	switch line.Kind {
	case stream.KindVars:
		var vars stream.Vars
		err := line.Decode(&vars)
		e.Vars = vars.Vars
		return err
	case stream.KindBackup:
		var backup stream.Backup
		err := line.Decode(&backup)
		e.backupPaths = backup.Paths
		return err
	}
	var handler stream.Handler
	err := line.Decode(&handler)
	if handler.Sensitive {
		e.sensitiveHandlers = append(e.sensitiveHandlers, handler.ID)
	}
	return err
}

// record takes in one of a host stage's records.
func (e *Execution) record(line stream.Line, mode stream.Mode) error {
	if line.Kind == stream.KindOutcome {
		return e.end(line, mode)
	}
	e.Started = true
	switch line.Kind {
	case stream.KindFacts:
		return line.Decode(&e.Facts)
	case stream.KindBackupResult:
		return setRecord(line, &e.Backup)
	case stream.KindResult:
		if mode == stream.ModeAudit {
			return appendRecord(line, &e.Findings, redactFinding)
		}
		return appendRecord(line, &e.Results, redactResult)
	case stream.KindReverted:
		return appendRecord(line, &e.Reverted, func(r *stream.Reverted) { redactResult(&r.Result) })
	case stream.KindReload:
		return appendRecord(line, &e.Reloads, redactReload)
	case stream.KindHandlerResult:
		return appendRecord(line, &e.Handlers, e.redactHandler)
	}
	return nil
}

func (e *Execution) end(line stream.Line, mode stream.Mode) error {
	var outcome stream.Outcome
	if err := line.Decode(&outcome); err != nil {
		return err
	}
	switch status := outcome.Status; {
	case status == stream.StatusError && outcome.Error == nil:
		return fmt.Errorf(`stream line %d has the status "error" and no "error" field`, line.Number)
	case status != stream.StatusError && status != stream.StatusNotRun && !slices.Contains(statusesOf[mode], status):
		return fmt.Errorf("stream line %d has the status %q, which no %s can have", line.Number, status, mode)
	case status != stream.StatusError:
		outcome.Error = nil
	}
	e.Outcome = &outcome
	return nil
}

// abandoned is the message of an execution whose outcome never came.
const abandoned = "the stream gives no outcome for this execution: inspect the host"

func (e *Execution) abandon() {
	e.Outcome = &stream.Outcome{
		Execution: e.Target.Execution, Status: stream.StatusError,
		Error: &stream.Failure{Class: stream.ClassIndeterminate, Message: abandoned},
	}
}

// Is says whether the execution has ended with the given status.
func (e *Execution) Is(status stream.Status) bool {
	return e.Outcome != nil && e.Outcome.Status == status
}

// Reported says whether an ended execution has a report, and not an error or a reason in its place.
func (e *Execution) Reported() bool { return !e.Is(stream.StatusError) && !e.Is(stream.StatusNotRun) }

// Code is the exit code of an ended execution.
func (e *Execution) Code() int { return exit.ForOutcome(*e.Outcome) }

// Address says where the host is: user@address:port, or "local".
func (e *Execution) Address() string {
	ssh := e.Target.SSH
	if ssh == nil {
		return "local"
	}
	return ssh.User + "@" + net.JoinHostPort(ssh.Address, strconv.Itoa(ssh.Port))
}
