package engine

import (
	"context"

	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/stream"
)

// Gather reports all of a host's facts, and changes nothing. The job needs no program.
func Gather(ctx context.Context, job Job) stream.Outcome {
	x := newExecution(ctx, job)
	if err := x.connect(false); err != nil {
		return x.refuse(err, stream.ClassConnect)
	}
	defer x.session.Close()
	all, err := x.facts([]string{facts.All})
	if err != nil {
		return x.refuse(err, stream.ClassIndeterminate)
	}
	x.emit(stream.FactValues{Execution: x.Target.Execution, Facts: all.Value().JSON()})
	return x.outcome(stream.StatusSuccess, nil)
}

// facts returns those of the greeting, and the named ones.
func (x *execution) facts(names []string) (all facts.Facts, err error) {
	err = x.observing(nothingMore)(func() error {
		all, err = x.state.FactsWith(names)
		return err
	})
	return all, err
}
