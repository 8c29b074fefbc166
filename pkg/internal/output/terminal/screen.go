// Package terminal owns the reports in plain text: the full one, that of
// --changes, and the errors and warnings that go to standard error.
package terminal

import (
	"github.com/sinter/sinter/pkg/internal/output/progress"
	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/stream"
)

// Screen is what the text formats print on.
type Screen struct {
	Run      *report.Run
	Out, Err Output
	// Progress may be nil.
	Progress *progress.Display

	// warned counts the run's warnings that have been printed.
	warned int
}

// follow takes in a record that the run has just added. It calls print when an
// execution starts or ends, and in between if due, with progress out of the way.
func (s *Screen) follow(line stream.Line, due bool, print func() error) error {
	if err := s.Progress.Follow(s.Run, line, print); err != nil {
		return err
	}
	if s.warned < len(s.Run.Warnings) {
		s.Progress.Around(s.warnOfNew)
	}
	var err error
	if due {
		s.Progress.Around(func() { err = print() })
	}
	return err
}

// warnOfNew prints a warning at once, since it may be a reason to stop an apply, but only for its first execution.
func (s *Screen) warnOfNew() {
	for ; s.warned < len(s.Run.Warnings); s.warned++ {
		w := s.Run.Warnings[s.warned]
		s.Err.warn(s.Run, report.Warning{Record: w.Record, About: w.About[:1]})
	}
}

// warnOfRepeats names the other executions that each warning was given for.
func (s *Screen) warnOfRepeats() {
	for _, w := range s.Run.Warnings {
		if len(w.About) > 1 {
			s.Err.warn(s.Run, report.Warning{Record: w.Record, About: w.About[1:]})
		}
	}
}

// Warnings prints all those of a closed run, for a format that did not follow it.
func (o Output) Warnings(r *report.Run) {
	for _, w := range r.SortedWarnings() {
		o.warn(r, w)
	}
}

func (o Output) warn(r *report.Run, w report.Warning) {
	p := o.printer()
	p.paint(yellow, "warning: "+w.Text(r))
	p.blank()
	o.complain(p)
}
