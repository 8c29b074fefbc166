package resolver

import (
	"github.com/sinter/sinter/pkg/internal/syntax/feature"
	"github.com/sinter/sinter/pkg/stream"
)

// begin returns the first record, which lists the features that a stage needs in order to run the stream rightly.
func (r *Request) begin(w *work, f *fleet, vars *overrides) stream.Begin {
	var used []feature.Name
	for i, p := range w.parts {
		if p.declared == nil {
			continue
		}
		used = append(used, p.declared.Features()...)
		// Without a host's vars, a recipe may have no records to tell by. Any error comes again when they are written.
		if !p.declared.Complete() && len(f.selected[i]) > 0 {
			if expansion, err := vars.expand(p, f.selected[i][0]); err == nil {
				used = append(used, expansion.Features()...)
			}
		}
	}
	if r.command != nil {
		used = append(used, feature.Command)
	}
	return stream.Begin{Version: stream.Version, Requires: feature.List(used)}
}
