package schedule

import (
	"fmt"
	"io"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/stream"
)

// refuse stops the whole run with an error record.
func (s *stage) refuse(err error) {
	failure := exit.Failure(err, stream.ClassSchema)
	s.out.emit(stream.Error{Failure: failure})
	s.noteFailure(failure)
}

// noteFailure accounts for an error record, ours or an earlier step's.
func (s *stage) noteFailure(f stream.Failure) {
	s.code = exit.Worst(s.code, exit.ForClass(f.Class))
	complain(s.complaints, f.Message)
}

// noteOutcome accounts for the end of an execution.
func (s *stage) noteOutcome(o stream.Outcome) {
	s.code = exit.Worst(s.code, exit.ForOutcome(o))
	switch {
	case o.Error == nil:
	case s.invocation == nil && len(s.executions) == 1:
		complain(s.complaints, o.Error.Message)
	default:
		complain(s.complaints, "["+label(o.Execution)+"] "+o.Error.Message)
	}
}

func complain(w io.Writer, message string) {
	if w != nil {
		fmt.Fprintln(w, "sinter:", text.Escape(message))
	}
}

func label(e stream.Execution) string { return e.Recipe + " @ " + e.Host }
