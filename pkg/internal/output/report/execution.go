package report

import (
	"fmt"
	"net"
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// maxDecoded is how many open executions keep their records in memory. Those of
// any further one wait in the spool until it ends.
const maxDecoded = 32

// Execution is what a stream has said so far about one recipe on one host, already redacted.
type Execution struct {
	Target  stream.Target
	Started bool
	Facts   stream.Facts
	// BackupPaths are those that the recipe declares, and Backup is what became of them.
	BackupPaths []string
	Backup      *stream.BackupResult
	// Partial is nil if the whole recipe runs.
	Partial *stream.Partial
	Body

	// The rest is set when the execution ends.
	Outcome *stream.Outcome
	Verdict Verdict
	// Counts tallies its resources.
	Counts Counts
	// InFlight lists the changes that were begun and never reported.
	InFlight []stream.Subject

	run               *Run
	index             int
	vars              []deferredLine
	sensitiveHandlers []string
	// deferring says that its records go to waiting.
	deferring bool
	waiting   []deferredLine
}

// statusesOf lists the statuses that come with a report in each mode.
var statusesOf = map[stream.Mode][]stream.Status{
	stream.ModePlan:  {stream.StatusSuccess, stream.StatusPlanError, stream.StatusIndeterminate},
	stream.ModeApply: {stream.StatusSuccess, stream.StatusPlanError, stream.StatusApplyFailed, stream.StatusIndeterminate},
	stream.ModeAudit: {stream.StatusNoDrift, stream.StatusDrift, stream.StatusIndeterminate},
	stream.ModeFacts: {stream.StatusSuccess},
	stream.ModeRun:   {stream.StatusSuccess, stream.StatusApplyFailed, stream.StatusIndeterminate},
}

// describe takes in one of resolve's records.
func (e *Execution) describe(line stream.Line) error {
	switch line.Kind {
	case stream.KindVars:
		e.vars = append(e.vars, e.run.deferLine(line))
		return nil
	case stream.KindPartial:
		e.Partial = new(stream.Partial)
		err := line.Decode(e.Partial)
		e.Partial.Waiting = nil
		return err
	case stream.KindBackup:
		var backup stream.Backup
		err := line.Decode(&backup)
		e.BackupPaths = backup.Paths
		return err
	}
	var handler stream.Handler
	err := line.Decode(&handler)
	if handler.Sensitive {
		e.sensitiveHandlers = append(e.sensitiveHandlers, handler.ID)
	}
	return err
}

// receive takes in one of a host stage's records, other than the outcome.
func (e *Execution) receive(line stream.Line) error {
	if !e.Started {
		e.Started, e.deferring = true, e.run.open >= maxDecoded
		e.run.open++
	}
	if e.deferring {
		e.waiting = append(e.waiting, e.run.deferLine(line))
		return nil
	}
	return e.decode(line)
}

// catchUp decodes the records that were deferred.
func (e *Execution) catchUp() error {
	waiting := e.waiting
	e.waiting = nil
	for _, d := range waiting {
		line, err := e.run.recall(d)
		if err == nil {
			err = e.decode(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *Execution) end(line stream.Line) error {
	var outcome stream.Outcome
	if err := line.Decode(&outcome); err != nil {
		return err
	}
	switch status, mode := outcome.Status, e.run.Mode; {
	case status == stream.StatusError && outcome.Error == nil:
		return fmt.Errorf(`stream line %d has the status "error" and no "error" field`, line.Number)
	case status != stream.StatusError && status != stream.StatusNotRun && !slices.Contains(statusesOf[mode], status):
		return fmt.Errorf("stream line %d has the status %q, which no %s can have", line.Number, status, mode)
	case status != stream.StatusError:
		outcome.Error = nil
	}
	if err := e.catchUp(); err != nil {
		return err
	}
	e.conclude(outcome)
	return nil
}

// noOutcome is the message of an execution whose outcome never came.
const noOutcome = "the stream gives no outcome for this execution: inspect the host"

// abandon ends an execution that the stream left open.
func (e *Execution) abandon() {
	const named = 10
	if err := e.catchUp(); err != nil {
		e.run.Fail(err)
	}
	message := noOutcome
	if labels := e.reportInFlight(); len(labels) > 0 {
		message += " (INDET, since they were in flight: " + Some(labels, named) + ")"
	}
	e.conclude(stream.Outcome{
		Execution: e.Target.Execution, Status: stream.StatusError,
		Error: &stream.Failure{Class: stream.ClassIndeterminate, Message: message},
	})
}

// conclude hands the ended execution to the format, and lets go of its body.
func (e *Execution) conclude(outcome stream.Outcome) {
	e.Outcome = &outcome
	e.releaseReloads()
	for _, id := range outcome.HandlersPending {
		e.add(Entry{Section: PendingHandlers, Label: id})
	}
	e.Counts = Counts{}
	for _, entry := range e.Entries {
		if entry.Section == Resources {
			e.Counts[entry.Word]++
		}
	}
	e.Verdict = e.judge()
	if e.Started {
		e.run.open--
	}
	if e.run.Format != nil {
		e.run.Format.Take(e)
	}
	e.Body = Body{}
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
