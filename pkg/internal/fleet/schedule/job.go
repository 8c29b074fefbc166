package schedule

import (
	"errors"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/stream"
)

// compile builds an execution's program from its spooled records.
func (s *stage) compile(e *execution) (*model.Program, error) { return s.compileWith(e, false) }

// compileToCheck does so before any host is contacted.
func (s *stage) compileToCheck(e *execution) (*model.Program, error) {
	return s.compileWith(e, s.checksAgainstAllHosts())
}

// checksAgainstAllHosts reports whether each host's content is checked against the other hosts' data, which resolve
// does only for the first of a large fleet. It doubles the rendering, and so is done only where a late fault would
// stop a change halfway. A saved plan has rendered all of it.
func (s *stage) checksAgainstAllHosts() bool {
	return s.inventory.record != nil && s.Mode == stream.ModeApply && !s.appliesPlan()
}

func (s *stage) compileWith(e *execution, thorough bool) (*model.Program, error) {
	view, err := s.inventory.view(e.target.Execution)
	if err != nil {
		return nil, err
	}
	view.Thorough = thorough
	records := model.Records{Inventory: view}
	if err := s.spool.each(e.records, records.Add); err != nil {
		return nil, err
	}
	program, err := model.Compile(&s.store.Documents, records)
	if err == nil {
		err = program.Hold(&s.store)
	}
	return program, s.outdated(e, err)
}

// outdated words the error for an input that has changed, and returns any other as it is.
func (s *stage) outdated(e *execution, err error) error {
	if _, changed := errors.AsType[*pin.Changed](err); !changed {
		return err
	}
	if s.appliesPlan() {
		return exit.Errorf(stream.ClassPlan, "nothing was changed for %s, because the apply would not do what the plan showed: %w (plan again)", label(e.target.Execution), err)
	}
	return exit.Errorf(stream.ClassSchema, "nothing was done for %s, because the stream is out of date: %w (resolve the recipe again)", label(e.target.Execution), err)
}

// blankJob is an execution's job without its program.
func (s *stage) blankJob(e *execution) engine.Job {
	job := engine.Job{
		Target:       e.target,
		Sources:      model.Sources{Secret: s.keys.Decrypt},
		SudoPassword: s.password,
		Secrets:      &s.secrets,
		Force:        s.Force,
		Diff:         s.Diff,
		RunChecks:    s.RunChecks || s.appliesPlan() && s.earlier.Checks,
		Uninformed:   s.Revert && !s.isPublic,
	}
	if s.machine != nil {
		job.Machine = s.machine(e.target)
	}
	return job
}

// job brings an execution into memory for the engine.
func (s *stage) job(e *execution) (job engine.Job, err error) {
	job = s.blankJob(e)
	job.Program, e.program = e.program, nil
	if job.Program == nil && !s.Revert {
		job.Program, err = s.compile(e)
	} else if job.Program != nil {
		// A prompt may have taken any time since the check.
		err = s.outdated(e, job.Program.Hold(&s.store))
	}
	return job, err
}

// reviewed returns what the input's plan showed for all of a host's executions.
func (s *stage) reviewed(h *host) ([]engine.Reviewed, error) {
	var all []engine.Reviewed
	for _, e := range h.executions {
		job, err := s.job(e)
		if err != nil {
			return nil, err
		}
		r := engine.Reviewed{Job: job, HandlersPending: e.outcome.HandlersPending}
		err = s.spool.each(e.results, func(l stream.Line) error {
			r.Results = append(r.Results, stream.Result{})
			return l.Decode(&r.Results[len(r.Results)-1])
		})
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	return all, nil
}
