package kind

import (
	"errors"
	"fmt"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Handler is work that a change makes necessary, and that is owed until it has run.
type Handler struct {
	// Resource gives its steps.
	Resource Resource
	// Check must pass before them, and Verify after them. Either may be nil.
	Check, Verify *Program
	// Debt is the name under which any recipe owes it: see [change.DebtName]. Without one it is owed to its recipe alone.
	Debt string
	// Thing is what it acts on, if anything. It does not run for a [Service] that is declared stopped.
	Thing host.Thing
	// Type, Service and Action are what a report says of it.
	Type, Service, Action string
	Sensitive             bool
}

// Before returns the steps that must succeed before the handler changes anything.
func (h Handler) Before() []change.Step {
	if h.Check == nil {
		return nil
	}
	outcome := "nothing was run"
	if h.Thing.Name != "" {
		outcome = h.Thing.Name + " was left as it was"
	}
	return []change.Step{precondition{test{h.Check.Command()}, outcome}}
}

// After returns the steps that must succeed after it.
func (h Handler) After() []change.Step {
	if h.Verify == nil {
		return nil
	}
	return []change.Step{healthTest{test{h.Verify.Command()}}}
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

type precondition struct {
	test
	outcome string
}

func (p precondition) Perform(target change.Target) (change.Report, error) {
	if err := p.run(target); err != nil {
		return change.Report{}, change.Untouched(fmt.Errorf("the check failed, so %s: %w", p.outcome, err))
	}
	return change.Report{Unchanged: true}, nil
}

// healthTest is tried until it passes or its time is up.
type healthTest struct{ test }

func (h healthTest) Perform(target change.Target) (change.Report, error) {
	const pause = 500 * time.Millisecond
	limit := h.Timeout
	for deadline := time.Now().Add(limit); ; time.Sleep(pause) {
		h.Timeout = max(time.Until(deadline).Round(time.Second), time.Second)
		switch err := h.run(target); {
		case err == nil, errors.Is(err, shell.ErrLost):
			return change.Report{Unchanged: true}, err
		case time.Until(deadline) < pause || target.Interrupted() != nil:
			// It is not wrapped, because a test that hangs has failed and leaves no question open.
			return change.Report{}, fmt.Errorf("verify did not pass within %v: %v", limit, err)
		}
	}
}
