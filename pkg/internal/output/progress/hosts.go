package progress

import (
	"fmt"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// hostCount stands in for the stages of a parallel run, whose lines could not be
// told apart without host names. Each recipe is one scope.
type hostCount struct {
	total, done, failed, notRun int
	running                     map[*report.Execution]bool
	code                        int
}

// count takes in an execution that has just started or ended.
func (d *Display) count(run *report.Run, e *report.Execution) {
	if d.hosts == nil {
		d.hosts = map[string]*hostCount{}
		for _, other := range run.Executions {
			if d.hosts[other.Target.Recipe] == nil {
				d.hosts[other.Target.Recipe] = &hostCount{running: map[*report.Execution]bool{}}
			}
			d.hosts[other.Target.Recipe].total++
		}
	}
	c := d.hosts[e.Target.Recipe]
	if c == nil {
		return
	}
	c.add(e)
	if c.done+len(c.running) == 0 {
		return
	}
	d.style.open(run.Command())
	s := stage{
		name: "hosts", state: stream.ProgressItem, done: c.done, total: &c.total,
		remark: fmt.Sprintf("done, %d running, %d failed", len(c.running), c.failed),
	}
	if c.done+c.notRun < c.total {
		d.style.update(s)
		if d.rolling && len(c.running) == 0 {
			d.style.hide() // the commands between batches write to the same terminal
		}
		return
	}
	word := closingWord(c.code)
	if s.state, s.remark = stream.ProgressState(word), ""; word == completed {
		s.state = stream.ProgressDone
	}
	d.style.update(s)
	d.style.close(word)
}

func (c *hostCount) add(e *report.Execution) {
	switch {
	case e.Outcome == nil:
		c.running[e] = true
		return
	case e.Is(stream.StatusNotRun):
		c.notRun++
	default:
		c.done++
		c.code = exit.Worst(c.code, e.Code())
		if closingWord(e.Code()) != completed {
			c.failed++
		}
	}
	delete(c.running, e)
}
