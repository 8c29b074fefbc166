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

// contentDimension is that in which a file's bytes differ. Its values may be hashes.
const contentDimension = "content"

func redactResult(r *stream.Result) {
	// No report shows the list that a reviewed plan is held to.
	r.Changes = nil
	r.Diff = redactDiff(r.Diff, r.Sensitive)
	if r.Sensitive {
		r.Output = ""
		redactProse(r.Reason, r.Notes)
	}
}

func redactDiff(d *stream.Diff, sensitive bool) *stream.Diff {
	if d != nil && (sensitive || d.Type != stream.DiffText && d.Type != stream.DiffSummary) {
		return &stream.Diff{Type: stream.DiffRedacted}
	}
	return d
}

func redactFinding(f *stream.Finding) {
	for i, d := range f.Details {
		if f.Sensitive || d.Dimension == contentDimension {
			f.Details[i] = stream.Difference{Dimension: d.Dimension, Observed: redactedValue, Desired: redactedValue}
		}
	}
	f.Diff = redactDiff(f.Diff, f.Sensitive)
	if f.Sensitive {
		f.Output = ""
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
		if h.Output = ""; h.Service != "" {
			h.Service = redactedText
		}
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
