package engine

import (
	"context"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/stream"
)

// Gather reports all of a host's facts, and changes nothing. The job needs no program.
func Gather(ctx context.Context, job Job) stream.Outcome {
	x := newExecution(ctx, job)
	x.Program = &model.Program{Facts: []string{facts.All}}
	if err := x.connect(false); err != nil {
		return x.refuse(err, stream.ClassConnect)
	}
	defer x.session.Close()
	all, err := x.facts()
	if err != nil {
		return x.refuse(err, stream.ClassIndeterminate)
	}
	x.emit(stream.FactValues{Execution: x.Target.Execution, Facts: all.Value().JSON()})
	return x.outcome(stream.StatusSuccess, nil)
}

// facts returns those of the greeting, and those that the program names, which were asked for behind it.
func (x *execution) facts() (all facts.Facts, err error) {
	err = x.observing(nothingMore)(func() error {
		all, err = x.state.FactsWith(x.Program.Facts)
		return err
	})
	return all, err
}
