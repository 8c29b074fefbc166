package service

import (
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Handler returns the handler that restarts or reloads a unit, given its name as the recipe has it.
func Handler(name, action string, sensitive bool) kind.Handler {
	unit := systemd.UnitName(name).Full()
	return kind.Handler{
		Resource: signal{Verb: action, Unit: unit, Sensitive: sensitive}, Debt: systemd.Debt(unit, action), Thing: systemd.Thing(unit),
		Type: "service", Service: name, Action: action, Sensitive: sensitive,
	}
}

// signal is a job that is due whatever the unit's state.
type signal systemd.Job

// Compare observes the unit all the same, for the job's undo record.
func (s signal) Compare(h *host.State) (kind.Comparison, error) {
	_, err := systemd.Units.Get(h, s.Unit)
	return kind.Comparison{Unverifiable: true}, err
}

func (s signal) Steps(*host.State, kind.Comparison) ([]change.Step, error) {
	return []change.Step{systemd.Job(s)}, nil
}
