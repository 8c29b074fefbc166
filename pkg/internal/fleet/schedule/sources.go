package schedule

import (
	"context"
	"fmt"
	"sync"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/source"
)

// prefetch is the fetching that an apply does for the other hosts, once one of them is about to be changed.
type prefetch struct {
	mu   sync.Mutex
	done bool
	err  error
	// served holds the names of the hosts that have got all that they need.
	served sync.Map
}

// fetchForOthers does the work for the first host that asks. The others wait for its answer.
func (s *stage) fetchForOthers(ctx context.Context, asker string, progress source.Progress) error {
	s.prefetch.served.Store(asker, true)
	s.prefetch.mu.Lock()
	defer s.prefetch.mu.Unlock()
	if !s.prefetch.done {
		s.prefetch.err = s.firstLacking(ctx, progress)
		s.prefetch.done = true
	}
	return s.prefetch.err
}

// firstLacking fails if a host needs a source that cannot be had. Only the host can say that it does
// not, since it has the file already or a condition is false there. So after a failure it is asked.
func (s *stage) firstLacking(ctx context.Context, progress source.Progress) error {
	failed := map[source.Ref]bool{}
	for _, e := range s.executions {
		if _, served := s.prefetch.served.Load(e.target.Host); served || !e.fetches {
			continue
		}
		job := s.blankJob(e)
		var err error
		if job.Program, err = s.compile(e); err != nil {
			continue // it says so in its turn
		}
		doubtful := false
		for _, remote := range job.Program.Remotes(model.Sources{Secret: s.keys.Decrypt, Learn: s.secrets.Learn}) {
			if failed[remote.Ref] || remote.Fetch(ctx, &s.store.Sources, progress) != nil {
				failed[remote.Ref], doubtful = true, true
			}
		}
		if !doubtful {
			continue
		}
		if resource, err := engine.Sourceless(ctx, job); err != nil {
			return fmt.Errorf("%s of %s: %w", resource, label(e.target.Execution), err)
		}
	}
	return nil
}

// laterFetchers returns, for a host's first execution, the jobs of its others that have a download or a commit.
// The review of a saved plan fetches for all of them anyway.
func (s *stage) laterFetchers(e *execution, h *host) (jobs []engine.Job) {
	if e != h.executions[0] || s.appliesPlan() {
		return nil
	}
	for _, later := range h.executions[1:] {
		if !later.fetches {
			continue
		}
		// One that no longer loads says so in its turn.
		if job, err := s.job(later); err == nil {
			jobs = append(jobs, job)
		}
	}
	return jobs
}
