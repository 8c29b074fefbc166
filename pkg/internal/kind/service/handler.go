package service

import (
	"errors"
	"fmt"
	"time"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Handler restarts or reloads a unit.
type Handler struct {
	// Service is the unit as the recipe names it.
	Service, Action string
	Sensitive       bool
	// Check must pass before the action, and Verify after it. Either may be nil.
	Check, Verify *kind.Program
}

// Steps returns the handler as the engine runs it.
func (h Handler) Steps() kind.Handler {
	unit := systemd.UnitName(h.Service).Full()
	var steps []change.Step
	if h.Check != nil {
		steps = append(steps, check{test{h.Check.Command()}, unit})
	}
	steps = append(steps, systemd.Job{Verb: h.Action, Unit: unit, Sensitive: h.Sensitive})
	if h.Verify != nil {
		steps = append(steps, verify{test{h.Verify.Command()}})
	}
	return kind.Handler{Debt: systemd.Debt(unit, h.Action), Steps: steps, Thing: systemd.Thing(unit), Type: "service", Service: h.Service, Action: h.Action}
}

// test is a program that changes nothing.
type test struct{ change.Command }

func (test) Predict(*host.State) {}

func (test) Undo(*host.State) change.Undo { return change.Harmless }

func (t test) run(target change.Target) error {
	out, err := target.Run(t.Command)
	if err == nil && out.Code != 0 {
		err = out.Failure(t.Argv[0])
	}
	return err
}

type check struct {
	test
	unit string
}

func (c check) Perform(target change.Target) (change.Report, error) {
	if err := c.run(target); err != nil {
		return change.Report{}, change.Untouched(fmt.Errorf("the check failed, so %s was left as it was: %w", c.unit, err))
	}
	return change.Report{Unchanged: true}, nil
}

// verify is tried until it passes or its time is up.
type verify struct{ test }

func (v verify) Perform(target change.Target) (change.Report, error) {
	const pause = 500 * time.Millisecond
	limit := v.Timeout
	for deadline := time.Now().Add(limit); ; time.Sleep(pause) {
		v.Timeout = max(time.Until(deadline).Round(time.Second), time.Second)
		switch err := v.run(target); {
		case err == nil, errors.Is(err, shell.ErrLost):
			return change.Report{Unchanged: true}, err
		case time.Until(deadline) < pause || target.Interrupted() != nil:
			// It is not wrapped, because a test that hangs has failed and leaves no question open.
			return change.Report{}, fmt.Errorf("verify did not pass within %v: %v", limit, err)
		}
	}
}
