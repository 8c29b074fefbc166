package engine

import (
	"time"

	"github.com/sinter/sinter/pkg/stream"
)

// uncounted is the total of a stage that has no items.
const uncounted = -1

// stage reports the progress of one part of an execution.
type stage struct {
	x      *execution
	record stream.Progress
}

func (x *execution) startStage(name string, total int) *stage {
	x.endDownload(tally{})
	s := &stage{x, stream.Progress{Execution: x.Target.Execution, Stage: name, State: stream.ProgressStart}}
	if total != uncounted {
		s.record.Total = &total
	}
	x.emit(s.record)
	x.stage = s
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
	s.x.stage = nil
	s.record.State, s.record.Item = stream.ProgressDone, ""
	if t.indeterminate {
		s.record.State = stream.ProgressIndeterminate
	} else if t.failed {
		s.record.State = stream.ProgressFailed
	}
	s.x.emit(s.record)
}

// downloadStage holds the downloads that fall between two other stages.
const downloadStage = "download"

// meter returns the function that reports how far one transfer has come. A short one says nothing.
func (x *execution) meter() func(done, total int64) {
	const every = 500 * time.Millisecond
	last := time.Now()
	return func(done, total int64) {
		if time.Since(last) < every {
			return
		}
		if last = time.Now(); x.stage == nil {
			x.startStage(downloadStage, uncounted)
		}
		record := x.stage.record
		record.State, record.Bytes, record.TotalBytes = stream.ProgressItem, done, max(total, 0)
		x.emit(record)
	}
}

func (x *execution) endDownload(t tally) {
	if x.stage != nil && x.stage.record.Stage == downloadStage {
		x.stage.end(t)
	}
}
