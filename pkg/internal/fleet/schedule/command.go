package schedule

import (
	"context"
	"errors"
	"fmt"

	"github.com/sinter/sinter/pkg/internal/fleet/remote"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

func (r *request) takeCommand(l stream.Line) error {
	if r.command != nil {
		return fmt.Errorf("stream line %d is a second command record: a run has one command", l.Number)
	}
	r.command = new(stream.Command)
	if err := l.Decode(r.command); err != nil {
		return err
	}
	if len(r.command.Argv) == 0 || r.command.Argv[0] == "" || r.command.TimeoutSeconds < 1 || r.command.TimeoutSeconds > 86400 {
		return fmt.Errorf(`stream line %d is not a valid command record: it needs "argv", and "timeout_seconds" from 1 to 86400`, l.Number)
	}
	return nil
}

// adoptCommand turns an apply stage to the stream's ad hoc command, if it has one.
func (s *stage) adoptCommand() error {
	switch {
	case s.command == nil:
		return nil
	case s.Mode != stream.ModeApply:
		return errors.New("the stream holds a command, which may change a host: give it to sinter-apply")
	case s.earlier != nil:
		return errors.New("the stream is the record of a command that has run: give sinter-apply the output of sinter-resolve --run")
	case s.Revert || s.Changes != usage.Changes{}:
		return errors.New("the stream holds a command, for which sinter-apply takes only --parallel and --ask-sudo-password")
	}
	for _, e := range s.executions {
		if e.records != nil {
			return fmt.Errorf("the stream holds a command, and a recipe for %s too: run one or the other", label(e.target.Execution))
		}
	}
	s.Mode = stream.ModeRun
	return nil
}

func (s *stage) runCommand(ctx context.Context, e *execution) stream.Outcome {
	output, outcome := remote.Run(ctx, e.target, *s.command, s.password)
	if output != nil {
		s.out.emit(output)
	}
	return outcome
}
