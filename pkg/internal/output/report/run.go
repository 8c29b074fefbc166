// Package report owns what a stream amounts to: its executions and exit code,
// redaction, and the text and JSON forms of the result.
package report

import (
	"errors"
	"fmt"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// Run gathers the records of one stream. The zero value is ready for [Run.Add].
type Run struct {
	// Run has no Mode until a host stage has begun.
	stream.Run
	Invocation *stream.Invocation
	Selections []stream.Selection
	Validated  []stream.Validated
	// Executions are in the order of their target records, whenever they ran.
	Executions []*Execution
	// Errors holds the stream's error records, and what was wrong with the stream itself.
	Errors   []stream.Error
	Warnings []stream.Warning
	// KeepVars says whether executions hold on to their vars, which only a verbose report shows.
	KeepVars bool

	byName map[stream.Execution]*Execution
}

// Add takes in one record. After an error, pass it to [Run.Close].
func (r *Run) Add(line stream.Line) error {
	switch line.Kind {
	case stream.KindError:
		return appendRecord(line, &r.Errors)
	case stream.KindWarning:
		return appendRecord(line, &r.Warnings)
	case stream.KindInvocation:
		return setRecord(line, &r.Invocation)
	case stream.KindSelection:
		return appendRecord(line, &r.Selections)
	case stream.KindValidated:
		return appendRecord(line, &r.Validated)
	case stream.KindRun:
		return r.begin(line)
	case stream.KindTarget:
		return r.declare(line)
	case stream.KindVars, stream.KindBackup, stream.KindHandler:
		if e := r.Find(line.Execution); e != nil && (r.KeepVars || line.Kind != stream.KindVars) {
			return e.describe(line)
		}
	case stream.KindStart, stream.KindFacts, stream.KindBackupResult, stream.KindResult,
		stream.KindReload, stream.KindHandlerResult, stream.KindReverted, stream.KindOutcome:
		return r.record(line)
	}
	return nil
}

// Find returns the execution of that name, or nil.
func (r *Run) Find(name stream.Execution) *Execution { return r.byName[name] }

func (r *Run) begin(line stream.Line) error {
	if r.Mode != "" {
		return fmt.Errorf("stream line %d is a second run record: render one run at a time", line.Number)
	}
	var run stream.Run
	if err := line.Decode(&run); err != nil {
		return err
	}
	if statusesOf[run.Mode] == nil {
		return fmt.Errorf("stream line %d has the unknown mode %q", line.Number, run.Mode)
	}
	r.Run = run
	return nil
}

func (r *Run) declare(line stream.Line) error {
	if r.Find(line.Execution) != nil {
		return fmt.Errorf("stream line %d is a second target record for %s", line.Number, Name(line.Execution))
	}
	e := new(Execution)
	if err := line.Decode(&e.Target); err != nil {
		return err
	}
	if r.byName == nil {
		r.byName = map[stream.Execution]*Execution{}
	}
	r.byName[line.Execution] = e
	r.Executions = append(r.Executions, e)
	return nil
}

func (r *Run) record(line stream.Line) error {
	switch e := r.Find(line.Execution); {
	case r.Mode == "":
		return fmt.Errorf("stream line %d is a %q record before any run record: a filter must pass that on", line.Number, line.Kind)
	case e == nil:
		return fmt.Errorf("stream line %d is about %s, which has no target record: a filter must pass that on", line.Number, Name(line.Execution))
	case e.Outcome != nil:
		return fmt.Errorf("stream line %d comes after the outcome of %s", line.Number, Name(line.Execution))
	default:
		return e.record(line, r.Mode)
	}
}

// Close ends the stream; fault is what stopped it from being read, if anything.
// Afterwards, if a host stage ran, every execution has an outcome.
func (r *Run) Close(fault error) {
	unfinished := 0
	for _, e := range r.Executions {
		if r.Mode != "" && e.Outcome == nil {
			e.abandon()
			unfinished++
		}
	}
	switch {
	case fault != nil && r.Mode == "" && len(r.Errors) > 0 && errors.Is(fault, stream.ErrCut):
		// The step that failed has said why, and no host was touched.
	case fault != nil:
		r.Fail(fault)
	case unfinished > 0:
		r.Fail(fmt.Errorf("the stream gives no outcome for %d of %d execution(s)", unfinished, len(r.Executions)))
	case len(r.Errors) > 0, r.Mode == "" && len(r.Validated) > 0:
	case len(r.Executions) == 0:
		r.refuse("the stream holds no execution: check what the filters let through")
	case r.Mode == "":
		r.refuse("no host stage has seen these targets: put sinter-observe or sinter-apply before sinter-render")
	}
}

// Fail records that the stream or its report is incomplete. Once a host stage
// has begun, that leaves the state of the hosts unknown.
func (r *Run) Fail(err error) {
	if r.Mode == "" {
		r.refuse(err.Error())
		return
	}
	r.Errors = append(r.Errors, stream.Error{Failure: stream.Failure{Class: stream.ClassIndeterminate, Message: err.Error()}})
}

func (r *Run) refuse(message string) {
	r.Errors = append(r.Errors, stream.Error{Failure: stream.Failure{Class: stream.ClassSchema, Message: message}})
}

// Code is the exit code of a closed run.
func (r *Run) Code() int {
	code := exit.OK
	for _, e := range r.Errors {
		code = exit.Worst(code, exit.ForClass(e.Class))
	}
	for _, e := range r.Executions {
		if e.Outcome != nil {
			code = exit.Worst(code, e.Code())
		}
	}
	return code
}

// Ran says whether a host stage took on any execution.
func (r *Run) Ran() bool { return r.Mode != "" && len(r.Executions) > 0 }

// Fleet says whether the report takes the form that covers several executions.
func (r *Run) Fleet() bool {
	return r.Invocation != nil || len(r.Executions) != 1 || r.Executions[0].Is(stream.StatusNotRun)
}

// Command names what the host stage did: its mode, or "revert".
func (r *Run) Command() string {
	if r.Revert {
		return "revert"
	}
	return string(r.Mode)
}

// Name is how reports refer to an execution.
func Name(e stream.Execution) string { return e.Recipe + " @ " + e.Host }

// recordOf is a pointer to the record type T.
type recordOf[T any] interface {
	*T
	stream.Record
}

func appendRecord[T any, P recordOf[T]](line stream.Line, to *[]T, prepare ...func(*T)) error {
	var record T
	if err := line.Decode(P(&record)); err != nil {
		return err
	}
	for _, f := range prepare {
		f(&record)
	}
	*to = append(*to, record)
	return nil
}

func setRecord[T any, P recordOf[T]](line stream.Line, to **T) error {
	record := new(T)
	if err := line.Decode(P(record)); err != nil {
		return err
	}
	*to = record
	return nil
}
