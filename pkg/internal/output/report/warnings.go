package report

import (
	"cmp"
	"slices"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/stream"
)

// Warning is one message, and the executions that it was given for.
type Warning struct {
	// Record names no execution.
	Record stream.Warning
	// About holds each execution once, in the order of arrival. The empty one stands for the whole run.
	About []stream.Execution

	seen map[stream.Execution]bool
}

// warn drops a repeat, as when a saved plan brings a warning that the apply gives again.
func (r *Run) warn(line stream.Line) error {
	var record stream.Warning
	if err := line.Decode(&record); err != nil {
		return err
	}
	record.Execution = stream.Execution{}
	w := r.warnings[record]
	if w == nil {
		if r.warnings == nil {
			r.warnings = map[stream.Warning]*Warning{}
		}
		w = &Warning{Record: record, seen: map[stream.Execution]bool{}}
		r.warnings[record], r.Warnings = w, append(r.Warnings, w)
	}
	if !w.seen[line.Execution] {
		w.seen[line.Execution], w.About = true, append(w.About, line.Execution)
	}
	return nil
}

// SortedWarnings returns the warnings of a closed run in an order that does not
// depend on which host was quicker: those of the whole run, then those of each execution.
func (r *Run) SortedWarnings() []Warning {
	place := func(name stream.Execution) int {
		if e := r.Find(name); e != nil {
			return e.index
		}
		return -1
	}
	var sorted []Warning
	for _, w := range r.Warnings {
		about := slices.SortedStableFunc(slices.Values(w.About), func(a, b stream.Execution) int { return place(a) - place(b) })
		sorted = append(sorted, Warning{Record: w.Record, About: about})
	}
	slices.SortFunc(sorted, func(a, b Warning) int {
		return cmp.Or(place(a.About[0])-place(b.About[0]), cmp.Compare(a.Record.File, b.Record.File),
			a.Record.Line-b.Record.Line, a.Record.Column-b.Record.Column, cmp.Compare(a.Record.Message, b.Record.Message))
	})
	return sorted
}

// Text words a warning, after the first few executions that it is about. A single target needs no naming.
func (w Warning) Text(r *Run) string {
	const named = 3
	at := diag.Position{File: w.Record.File, Line: w.Record.Line, Column: w.Record.Column}
	text := (&diag.Problem{At: at, Message: w.Record.Message}).Error()
	var names []string
	for _, e := range w.About {
		switch {
		case e.Recipe != "" && e.Host != "":
			names = append(names, Name(e))
		case e != stream.Execution{}:
			names = append(names, e.Recipe+e.Host)
		}
	}
	if len(names) == 0 || r.Invocation == nil && len(r.Executions) <= 1 {
		return text
	}
	return "[" + Some(names, named) + "] " + text
}
