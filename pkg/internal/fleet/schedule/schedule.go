package schedule

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// host is what carries over from one of a host's executions to the next.
// Those never overlap, so it needs no lock.
type host struct {
	executions []*execution
	forecast   *engine.Forecast
	// failure is the outcome of its first execution that failed.
	failure *stream.Outcome
	// sudoRefusal is the outcome of a login that got no shell for the sudo password.
	// Offering a wrong one again for each recipe could lock the account.
	sudoRefusal *stream.Outcome
}

// schedule is the state of a run that its executions share.
type schedule struct {
	*stage
	mu          sync.Mutex
	failedHosts int
	// stopped says why nothing more is started.
	stopped string
}

// run works through the executions, one recipe at a time.
func (s *stage) run(ctx context.Context) {
	run := stream.Run{Mode: s.Mode, Revert: s.Revert, ID: s.runID(), Started: time.Now().UTC().Truncate(time.Second)}
	run.Diff = s.Diff && s.Mode == stream.ModeAudit
	if s.Parallel > 1 {
		run.Parallel = s.Parallel
	}
	s.out.emit(run)

	hosts := map[string]*host{}
	for _, e := range s.executions {
		if hosts[e.target.Host] == nil {
			hosts[e.target.Host] = new(host)
		}
		hosts[e.target.Host].executions = append(hosts[e.target.Host].executions, e)
	}
	sched := &schedule{stage: s}
	slots := make(chan struct{}, max(s.Parallel, 1))
	for _, recipe := range s.byRecipe() {
		var running sync.WaitGroup
		for _, e := range recipe {
			slots <- struct{}{}
			h := hosts[e.target.Host]
			if !sched.start(e, h) {
				<-slots
				continue
			}
			running.Go(func() {
				began := time.Now()
				outcome := s.execute(ctx, e, h)
				outcome.Execution, outcome.DurationMS = e.target.Execution, time.Since(began).Milliseconds()
				sched.finish(outcome, h)
				<-slots
			})
		}
		running.Wait()
	}
}

// byRecipe cuts the executions wherever the recipe changes.
func (r *request) byRecipe() [][]*execution {
	var recipes [][]*execution
	for i, e := range r.executions {
		if i == 0 || e.target.Recipe != r.executions[i-1].target.Recipe {
			recipes = append(recipes, nil)
		}
		recipes[len(recipes)-1] = append(recipes[len(recipes)-1], e)
	}
	return recipes
}

// start announces an execution, or reports it as not run and returns false.
func (s *schedule) start(e *execution, h *host) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	reason := s.stopped
	if reason == "" && h.failure != nil && s.Mode == stream.ModeApply {
		reason = blame(*h.failure)
	}
	if reason != "" {
		s.out.emit(stream.Outcome{Execution: e.target.Execution, Status: stream.StatusNotRun, Reason: reason})
		return false
	}
	return s.out.emit(stream.Start{Execution: e.target.Execution}) == nil
}

func (s *schedule) finish(o stream.Outcome, h *host) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.out.emit(o)
	s.noteOutcome(o)
	if exit.ForOutcome(o) == exit.OK || h.failure != nil {
		return
	}
	h.failure = &o
	s.failedHosts++
	// The host that failed an apply is often still down at its revert, and must not hold up the others'.
	limited := s.Mode == stream.ModeApply && (!s.Revert || s.MaxFailures > 0)
	if limited && s.failedHosts == s.MaxFailures+1 {
		s.stopped = blame(o)
		if s.MaxFailures > 0 {
			s.stopped += fmt.Sprintf(", which makes %d failed hosts (--max-failures %d)", s.failedHosts, s.MaxFailures)
		}
	}
}

func blame(o stream.Outcome) string {
	return fmt.Sprintf("%s failed with exit %d", label(o.Execution), exit.ForOutcome(o))
}
