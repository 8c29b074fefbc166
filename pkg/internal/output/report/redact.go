package report

import (
	"slices"

	"github.com/sinter/sinter/pkg/stream"
)

// The host stages redact before they write. It is done again here, as records
// come in, because any step may have written the stream.

// The JSON contract has one marker for prose and another for an audit's values.
const (
	redactedText  = "<redacted>"
	redactedValue = "[redacted]"
)

func redactResult(r *stream.Result) {
	// No report shows the list that a reviewed plan is held to.
	r.Changes = nil
	if r.Diff != nil && (r.Sensitive || r.Diff.Type != stream.DiffText && r.Diff.Type != stream.DiffSummary) {
		r.Diff = &stream.Diff{Type: stream.DiffRedacted}
	}
	if r.Sensitive {
		redactProse(r.Reason, r.Notes)
	}
}

func redactFinding(f *stream.Finding) {
	for i, d := range f.Details {
		if f.Sensitive || d.Dimension == "content" {
			f.Details[i] = stream.Difference{Dimension: d.Dimension, Observed: redactedValue, Desired: redactedValue}
		}
	}
	if f.Sensitive {
		redactProse(f.Reason, f.Notes)
	}
}

func redactReload(r *stream.Reload) {
	if r.Sensitive {
		redactProse(r.Reason, nil)
	}
}

func (e *Execution) redactHandler(h *stream.HandlerResult) {
	if slices.Contains(e.sensitiveHandlers, h.ID) {
		h.Service = redactedText
		redactProse(h.Reason, nil)
	}
}

func redactProse(reason *string, notes []string) {
	if reason != nil {
		*reason = redactedText
	}
	for i := range notes {
		notes[i] = redactedText
	}
}
