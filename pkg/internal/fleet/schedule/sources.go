package schedule

import (
	"context"
	"fmt"
	"sync"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/source"
)

// remoteTrees holds the downloads and commits that an apply opens before it changes any host.
type remoteTrees struct {
	needs    []treeNeed
	fetching sync.Once
	err      error
}

type treeNeed struct {
	model.RemoteTree
	by *execution
}

func (r *remoteTrees) add(e *execution, program *model.Program) {
	for _, tree := range program.RemoteTrees() {
		r.needs = append(r.needs, treeNeed{tree, e})
	}
}

// fetchTrees does the work for the first execution that asks. The others wait for its answer.
func (s *stage) fetchTrees(ctx context.Context, progress source.Progress) error {
	s.trees.fetching.Do(func() {
		for _, need := range s.trees.needs {
			if err := need.Fetch(ctx, &s.store.Sources, progress); err != nil {
				s.trees.err = fmt.Errorf("%s of %s: %w", need.Resource, label(need.by.target.Execution), err)
				return
			}
		}
	})
	return s.trees.err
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
