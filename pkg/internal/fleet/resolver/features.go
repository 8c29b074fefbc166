package resolver

import (
	"github.com/sinter/sinter/pkg/internal/syntax/feature"
	"github.com/sinter/sinter/pkg/stream"
)

// begin returns the first record, which lists the features that a stage needs in order to run the stream rightly.
func (r *Request) begin(w *work) stream.Begin {
	var used []feature.Name
	for _, p := range w.parts {
		if p.declared != nil {
			used = append(used, p.declared.Features()...)
		}
	}
	if r.command != nil {
		used = append(used, feature.Command)
	}
	return stream.Begin{Version: stream.Version, Requires: feature.List(used)}
}
