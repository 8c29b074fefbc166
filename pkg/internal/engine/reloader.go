package engine

import (
	"fmt"

	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// reloader keeps the manager in step with its input while an apply or a revert changes the host.
type reloader struct {
	x     *execution
	tally *tally
	// forget drops the observations of whoever is at work.
	forget func()
	// pending lists the resources whose changes the manager has not read.
	pending []party
	// packages lists those that changed since the last reload.
	packages []party
}

// before reloads the manager if a service or handler needs that, and returns the unit as it is then.
// Observe runs a function until it has its answers.
func (r *reloader) before(name, phase string, consumer party, observe func(func() error) error) (unit host.Unit, err error) {
	look := func() error { return observe(func() (err error) { unit, err = r.x.state.Unit(name); return err }) }
	needed := reload{phase, pendingInput, r.pending, consumer}
	if r.pending == nil {
		switch err := look(); {
		case err != nil:
			return unit, change.Untouched(err)
		case unit.NeedDaemonReload:
			needed.trigger, needed.causes = observedStale, []party{consumer}
		case !unit.Found() && r.packages != nil:
			needed.trigger, needed.causes = packageDiscovery, r.packages
		default:
			return unit, nil
		}
	}
	err = r.run(needed, func() error {
		if err := look(); err != nil || !unit.NeedDaemonReload {
			return err
		}
		return stillStale(name)
	})
	if err != nil {
		// The reload has its own record, which says whether it is indeterminate.
		return unit, change.Untouched(err)
	}
	return unit, nil
}

func stillStale(what string) error {
	return fmt.Errorf("%s still needs a daemon-reload after one (check whether its files are dated in the future)", what)
}

// run reloads the manager, and reports that.
func (r *reloader) run(needed reload, verify func() error) error {
	err := systemd.DaemonReload(r.x.changer)
	r.pending, r.packages = nil, nil
	r.forget()
	effect := putRight
	if err != nil {
		effect = stumbled(err, false)
	} else if verify == nil {
		effect.Verification = stream.VerificationNotPerformed
	} else if err = verify(); err != nil {
		effect = unverified(err)
	}
	r.tally.count(effect.Executed)
	r.x.emitReload(needed, effect)
	return err
}

// skip reports the reload that a failure has left undone, if there is one.
func (r *reloader) skip() {
	if r.pending != nil {
		r.x.emitReload(reload{phase: phaseFinal, trigger: pendingInput, causes: r.pending}, notRun("skipped, because the apply did not succeed"))
		r.pending = nil
	}
}
