package contract

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/stream"
)

// FactsDocument is the report of `sinter facts`. It has one form for one host and for many.
type FactsDocument struct {
	Command  string           `json:"command" enum:"facts"`
	ExitCode int              `json:"exit_code"`
	Hosts    []hostFacts      `json:"hosts"`
	Warnings []stream.Warning `json:"warnings,omitempty"`
}

// hostFacts has Facts, or else an Error.
type hostFacts struct {
	Name     string          `json:"name"`
	ExitCode int             `json:"exit_code"`
	Facts    json.RawMessage `json:"facts,omitempty"`
	Error    *stream.Failure `json:"error,omitempty"`
}

// Facts is the [report.Format] that writes a [FactsDocument].
type Facts struct {
	Run *report.Run
	Out io.Writer

	values map[*report.Execution]json.RawMessage
}

// Take implements [report.Format].
func (f *Facts) Take(e *report.Execution) {
	if f.values == nil {
		f.values = map[*report.Execution]json.RawMessage{}
	}
	f.values[e] = e.FactValues.Facts
}

// Finish implements [report.Format].
func (f *Facts) Finish() error {
	// As with the other commands, a single target that gives no report gives no document.
	if f.Run.TargetFailure() != nil {
		return nil
	}
	doc := FactsDocument{Command: "facts", ExitCode: f.Run.Code(), Hosts: []hostFacts{}, Warnings: warningsOf(f.Run)}
	for _, e := range f.Run.Executions {
		doc.Hosts = append(doc.Hosts, hostFacts{Name: e.Target.Host, ExitCode: e.Code(), Facts: f.values[e], Error: e.Outcome.Error})
	}
	if _, err := f.Out.Write(append(encode(doc, ""), '\n')); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}
