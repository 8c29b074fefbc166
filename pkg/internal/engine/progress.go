package engine

import "github.com/sinter/sinter/pkg/stream"

// uncounted is the total of a stage that has no items.
const uncounted = -1

// stage reports the progress of one part of an execution.
type stage struct {
	x      *execution
	record stream.Progress
}

func (x *execution) startStage(name string, total int) *stage {
	s := &stage{x, stream.Progress{Execution: x.Target.Execution, Stage: name, State: stream.ProgressStart}}
	if total != uncounted {
		s.record.Total = &total
	}
	x.emit(s.record)
	return s
}

// at says which item is being worked on.
func (s *stage) at(kind, id string) {
	s.record.State, s.record.Item = stream.ProgressItem, ""
	if kind != "" {
		s.record.Item = kind + ":" + id
	}
	s.x.emit(s.record)
}

// finished counts an item.
func (s *stage) finished() { s.record.Done++ }

func (s *stage) end(t tally) {
	s.record.State, s.record.Item = stream.ProgressDone, ""
	if t.indeterminate {
		s.record.State = stream.ProgressIndeterminate
	} else if t.failed {
		s.record.State = stream.ProgressFailed
	}
	s.x.emit(s.record)
}
