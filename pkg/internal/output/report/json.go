package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// Document returns the JSON document of a stream's records, whose begin and end
// may be left out. If the run gave no report, the error says why and has its class.
func Document(lines []stream.Line) (json.RawMessage, error) {
	var run Run
	for _, line := range lines {
		if err := run.Add(line); err != nil {
			return nil, err
		}
	}
	run.Close(nil)
	doc, err := run.JSON()
	if doc == nil && err == nil {
		failure := run.Failure()
		return nil, exit.Errorf(failure.Class, "%s", failure.Message)
	}
	return bytes.TrimSpace(doc), err
}

// JSON returns the document of a closed run and its newline, or nil if it has none.
func (r *Run) JSON() ([]byte, error) {
	switch {
	case r.Ran() && r.Fleet():
		return encode(r.fleetDocument())
	// A single target's document has no exit code of its own, so its status must stand for the run's.
	case r.Ran() && r.Executions[0].Reported() && r.Executions[0].Code() == r.Code():
		return encode(r.targetDocument(r.Executions[0]))
	case r.Mode == "" && len(r.Errors) == 0:
		return encode(r.validateDocument())
	}
	return nil, nil
}

// Failure sums up, for one line, all that went wrong outside a report. It has
// no message if nothing did. A fleet's executions keep their own errors.
func (r *Run) Failure() stream.Failure {
	failures := each(r.Errors, func(e stream.Error) stream.Failure { return e.Failure })
	if own := r.ownFailure(); own != nil {
		failures = append(failures, *own)
	}
	var sum stream.Failure
	for _, f := range failures {
		if exit.ForClass(f.Class) == r.Code() || sum.Class == "" {
			sum.Class = f.Class
		}
	}
	sum.Message = strings.Join(each(failures, message), "; ")
	return sum
}

// ownFailure returns the error that a single target's execution gave in place of a report.
func (r *Run) ownFailure() *stream.Failure {
	if !r.Ran() || r.Fleet() {
		return nil
	}
	if failure := r.Executions[0].Outcome.Error; failure != nil && failure.Message != abandoned {
		return failure
	}
	return nil
}

func message(f stream.Failure) string {
	if f.Message == "" {
		return "a step refused the run and gave no message"
	}
	return f.Message
}

func encode[T any](doc T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(doc); err != nil {
		return nil, fmt.Errorf("cannot encode the report: %w", err)
	}
	// JSON allows these raw in a string, but documents are read on terminals too.
	safe := make([]byte, 0, text.Len())
	for _, r := range text.String() {
		if r >= unicode.MaxASCII && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	return safe, nil
}
