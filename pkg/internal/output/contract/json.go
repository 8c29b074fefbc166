// Package contract owns the JSON report, whose fields are stable.
package contract

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/output/spool"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// JSON is the [report.Format] that writes one document at the end, if the run has one.
type JSON struct {
	Run *report.Run
	Out io.Writer

	// first is the document of the first execution, in case it stays the only one.
	first TargetDocument
	// encoded locates each execution's object, as it will stand in a fleet's document.
	encoded map[*report.Execution]spool.Span
	objects spool.Spool
}

// Document returns the JSON document of a stream. If the run gave no report, the error says why and has its class.
func Document(in io.Reader) (json.RawMessage, error) {
	var run report.Run
	var doc bytes.Buffer
	run.Format = &JSON{Run: &run, Out: &doc}
	run.Close(run.Read(in, nil))
	if err := run.Format.Finish(); err != nil {
		return nil, err
	}
	if doc.Len() == 0 {
		failure := run.Failure()
		return nil, exit.Errorf(failure.Class, "%s", failure.Message)
	}
	return bytes.TrimSpace(doc.Bytes()), nil
}

// Take implements [report.Format].
func (j *JSON) Take(e *report.Execution) {
	object := executionOf(j.Run, e)
	if !j.Run.Fleet() {
		j.first = object.Result
	}
	j.keep(e, encode(object, executionIndent))
}

func (j *JSON) keep(e *report.Execution, object []byte) {
	if j.encoded == nil {
		j.encoded = map[*report.Execution]spool.Span{}
	}
	j.encoded[e] = j.objects.Put(object)
}

// Finish implements [report.Format].
func (j *JSON) Finish() error {
	r, out := j.Run, bufio.NewWriterSize(j.Out, 64<<10)
	switch {
	case r.Ran() && r.Fleet():
		if err := j.writeFilled(out, encode(fleetDocument(r), ""), "executions"); err != nil {
			return err
		}
	// A single target's document has no exit code of its own, so its status must stand for the run's.
	case r.Ran() && r.Executions[0].Reported() && r.Executions[0].Code() == r.Code():
		out.Write(encode(j.first.standingAlone(r), ""))
	case r.Mode == "" && len(r.Errors) == 0:
		out.Write(encode(Validation(r), ""))
	default:
		return nil
	}
	return endDocument(out)
}

func endDocument(out *bufio.Writer) error {
	out.WriteByte('\n')
	if err := out.Flush(); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}

const executionIndent = "    "

// writeFilled puts each execution's object into the document's empty array of that name, holding one at a time in memory.
func (j *JSON) writeFilled(out *bufio.Writer, document []byte, array string) error {
	opening := fmt.Sprintf("\n  %q: [", array)
	before, after, _ := bytes.Cut(document, []byte(opening))
	out.Write(before)
	out.WriteString(opening)
	separator := ""
	for _, e := range j.Run.Executions {
		object, err := j.objects.Get(j.encoded[e])
		if err != nil {
			return err
		}
		out.WriteString(separator + "\n" + executionIndent)
		out.Write(object)
		separator = ","
	}
	out.WriteString("\n  ")
	out.Write(after)
	return nil
}

// encode returns indented JSON with no newline at its end. The contract's types hold nothing that can fail to encode.
func encode[T any](doc T, indent string) []byte {
	data, err := text.JSON(doc)
	if err != nil {
		panic(err)
	}
	return bytes.ReplaceAll(bytes.TrimSpace(data), []byte("\n"), []byte("\n"+indent))
}
