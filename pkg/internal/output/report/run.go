// Package report owns the model of a run, which is built from its stream alone:
// the executions, what each did in words, redaction, and the exit code. Every
// format draws on this model, so they cannot disagree.
//
// A [Format] is given each execution as it ends. The execution's [Body] is then
// dropped, so memory grows with the hosts and not with their resources.
package report

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/sinter/sinter/pkg/internal/output/spool"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/syntax/feature"
	"github.com/sinter/sinter/pkg/stream"
)

// A Format writes one form of report.
type Format interface {
	// Take is given each execution once it has ended, in any order. It must
	// keep whatever it needs of the execution's [Body].
	Take(*Execution)
	// Finish writes the report, or the rest of it, once the run is closed.
	Finish() error
}

// Run gathers the records of one stream. The zero value is ready for [Run.Add].
type Run struct {
	// Format may be nil.
	Format Format
	// OwnFormats holds the modes that have a printer of their own, which then takes the
	// place of Format. It is nil for one that cannot be shown in the form that was asked for.
	OwnFormats map[stream.Mode]Format
	// Context says that the diffs of entries are unified ones.
	Context bool

	// Run has no Mode until a host stage has begun.
	stream.Run
	Invocation *stream.Invocation
	Selections []stream.Selection
	Validated  []stream.Validated
	// Shard is set for one share that is shown by itself, and AdHoc for the command of sinter run.
	Shard *stream.Shard
	AdHoc *stream.Command
	// Executions are in the order of their target records, whenever they ran.
	Executions []*Execution
	// Errors holds the stream's error records, and what was wrong with the stream itself.
	Errors []stream.Error
	// Warnings holds each distinct warning, in the order of first arrival.
	Warnings []*Warning
	// Remarks are sentences about the whole run, which every format for people shows with its summary.
	Remarks []string

	byName   map[stream.Execution]*Execution
	warnings map[stream.Warning]*Warning
	// open counts the executions that have started and not ended.
	open int
	// deferred holds the records that are not decoded until they are needed.
	deferred spool.Spool
}

// Read adds each record of a stream, and then passes it to follow. Its error is for [Run.Close].
func (r *Run) Read(in io.Reader, follow func(stream.Line) error) error {
	return r.ReadLines(Lines(in), follow)
}

// ReadLines is [Run.Read] for a stream that has been taken apart.
func (r *Run) ReadLines(lines iter.Seq2[stream.Line, error], follow func(stream.Line) error) error {
	for line, err := range lines {
		if err == nil {
			err = r.Add(line)
		}
		if err == nil && follow != nil {
			err = follow(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Add takes in one record. After an error, pass it to [Run.Close].
func (r *Run) Add(line stream.Line) error {
	switch line.Kind {
	case stream.KindBegin:
		var begin stream.Begin
		if err := line.Decode(&begin); err != nil {
			return err
		}
		return feature.Check(begin.Requires)
	case stream.KindError:
		return appendRecord(line, &r.Errors)
	case stream.KindWarning:
		return r.warn(line)
	case stream.KindInvocation:
		return setRecord(line, &r.Invocation)
	case stream.KindSelection:
		return appendRecord(line, &r.Selections)
	case stream.KindValidated:
		return appendRecord(line, &r.Validated)
	case stream.KindShard:
		return r.noteShard(line)
	case stream.KindCommand:
		return setRecord(line, &r.AdHoc)
	case stream.KindRun:
		return r.begin(line)
	case stream.KindTarget:
		return r.declare(line)
	case stream.KindVars, stream.KindBackup, stream.KindHandler, stream.KindPartial:
		if e := r.Find(line.Execution); e != nil {
			return e.describe(line)
		}
	case stream.KindStart, stream.KindFacts, stream.KindFactValues, stream.KindBackupResult, stream.KindAttempt, stream.KindResult,
		stream.KindReload, stream.KindHandlerResult, stream.KindReverted, stream.KindOutput, stream.KindUnmanaged, stream.KindOutcome:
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
	if format, own := r.OwnFormats[run.Mode]; own && format == nil {
		return fmt.Errorf("the output of sinter %s can be shown only as text or JSON: give --format text or json", run.Mode)
	} else if own {
		r.Format = format
	}
	r.Run = run
	return nil
}

func (r *Run) noteShard(line stream.Line) error {
	if err := setRecord(line, &r.Shard); err != nil {
		return err
	}
	r.Remarks = append(r.Remarks, fmt.Sprintf("this is only share %d/%d of the selected hosts: give sinter-render the files of all shares for the whole run", r.Shard.Index, r.Shard.Count))
	return nil
}

func (r *Run) declare(line stream.Line) error {
	if r.Find(line.Execution) != nil {
		return fmt.Errorf("stream line %d is a second target record for %s", line.Number, Name(line.Execution))
	}
	e := &Execution{run: r, index: len(r.Executions)}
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
	case line.Kind == stream.KindOutcome:
		return e.end(line)
	default:
		return e.receive(line)
	}
}

// Close ends the stream; fault is what stopped it from being read, if anything.
// Afterwards, if a host stage ran, every execution has an outcome.
func (r *Run) Close(fault error) {
	if remark := r.partialRemark(); remark != "" {
		r.Remarks = append(r.Remarks, remark)
	}
	if unchecked := r.unchecked(); unchecked > 0 {
		r.Remarks = append(r.Remarks, fmt.Sprintf("--run-checks would cover %d more resource(s), by running their checks", unchecked))
	}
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
	case len(r.Executions) == 0 && r.Shard == nil:
		r.refuse("the stream holds no execution: check what the filters let through")
	case r.Mode == "":
		r.refuse("no host stage has seen these targets: put sinter-observe or sinter-apply before sinter-render")
	}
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

// Ran says whether a host stage took on any execution, or a share that has none.
func (r *Run) Ran() bool { return r.Mode != "" && (len(r.Executions) > 0 || r.Shard != nil) }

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
