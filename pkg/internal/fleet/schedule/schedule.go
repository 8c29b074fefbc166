package schedule

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/sinter/sinter/pkg/internal/capture/unmanaged"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// host is what carries over from one of a host's executions to the next.
// Those never overlap, so it needs no lock.
type host struct {
	executions []*execution
	// failure is the outcome of its first execution that failed.
	failure *stream.Outcome
	// sudoRefusal is the outcome of a login that got no shell for the sudo password.
	// Offering a wrong one again for each recipe could lock the account.
	sudoRefusal *stream.Outcome
	// declared is what its recipes so far declare, during an audit with --unmanaged.
	declared *unmanaged.Declared
}

// schedule is the state of a run that its executions share.
type schedule struct {
	*stage
	hosts map[string]*host
	// slots holds a token for each execution in flight.
	slots chan struct{}

	mu          sync.Mutex
	failedHosts int
	// stopped says why nothing more is started.
	stopped string
}

// run announces the run, and carries it out.
func (s *stage) run(ctx context.Context) {
	run := stream.Run{Mode: s.Mode, Revert: s.Revert, ID: s.runID(), Started: time.Now().UTC().Truncate(time.Second)}
	run.Checks = s.RunChecks
	if s.Mode == stream.ModeAudit {
		run.Diff, run.Unmanaged = s.Diff, s.Unmanaged
	}
	width := s.width()
	if width > 1 {
		run.Parallel = width
	}
	s.out.emit(run)

	sched := &schedule{stage: s, hosts: map[string]*host{}, slots: make(chan struct{}, width)}
	for _, e := range s.executions {
		if sched.hosts[e.target.Host] == nil {
			sched.hosts[e.target.Host] = new(host)
		}
		sched.hosts[e.target.Host].executions = append(sched.hosts[e.target.Host].executions, e)
	}
	if s.batches != nil {
		sched.roll(ctx)
	} else {
		sched.runAll(ctx, s.executions)
	}
}

// runAll works through executions, one recipe at a time.
func (s *schedule) runAll(ctx context.Context, executions []*execution) {
	for _, recipe := range byRecipe(executions) {
		// Those that fit are all started first, so which of them run does not depend on how soon one fails.
		var running, starting sync.WaitGroup
		starting.Add(min(len(recipe), cap(s.slots)))
		for i, e := range recipe {
			s.slots <- struct{}{}
			if h := s.hosts[e.target.Host]; s.start(e, h) {
				running.Go(func() {
					began := time.Now()
					outcome := s.executeAlone(ctx, e, h)
					outcome.Execution, outcome.DurationMS = e.target.Execution, time.Since(began).Milliseconds()
					starting.Wait()
					s.finish(outcome, h)
					<-s.slots
				})
			} else {
				<-s.slots
			}
			if i < cap(s.slots) {
				starting.Done()
			}
		}
		running.Wait()
	}
}

// byRecipe cuts executions wherever the recipe changes.
func byRecipe(executions []*execution) [][]*execution {
	var recipes [][]*execution
	for i, e := range executions {
		if i == 0 || e.target.Recipe != executions[i-1].target.Recipe {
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
