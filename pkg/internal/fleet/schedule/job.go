package schedule

import (
	"fmt"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/stream"
)

// compile builds an execution's program from its spooled records.
func (s *stage) compile(e *execution) (*model.Program, error) {
	var records model.Records
	err := s.spool.each(e.records, func(l stream.Line) error {
		switch {
		case l.Kind == stream.KindResource:
			records.Resources = append(records.Resources, stream.Resource{})
			return l.Decode(&records.Resources[len(records.Resources)-1])
		case l.Kind == stream.KindHandler:
			records.Handlers = append(records.Handlers, stream.Handler{})
			return l.Decode(&records.Handlers[len(records.Handlers)-1])
		case l.Kind == stream.KindVars && records.Vars == nil:
			records.Vars = new(stream.Vars)
			return l.Decode(records.Vars)
		case l.Kind == stream.KindBackup && records.Backup == nil:
			records.Backup = new(stream.Backup)
			return l.Decode(records.Backup)
		}
		return fmt.Errorf("stream line %d is a second %s record: edit the first one", l.Number, l.Kind)
	})
	if err != nil {
		return nil, err
	}
	return model.Compile(&s.files, records)
}

// job brings an execution into memory for the engine.
func (s *stage) job(e *execution) (job engine.Job, err error) {
	job = engine.Job{
		Target:       e.target,
		Sources:      model.Sources{Secret: s.keys.Decrypt},
		SudoPassword: s.password,
	}
	job.Program, e.program = e.program, nil
	if job.Program == nil && !s.Revert {
		job.Program, err = s.compile(e)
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
