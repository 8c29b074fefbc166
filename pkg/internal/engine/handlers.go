package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/stream"
)

var handlerStates = map[stream.Executed]string{
	stream.NotRun: "NotRun", stream.Succeeded: "Succeeded", stream.Failed: "Failed", stream.Indeterminate: "Indeterminate",
}

// runHandlers runs those that are due, and returns the ones that a failure left pending.
func (a *applier) runHandlers() (pending []string) {
	if !a.failed && !a.indeterminate {
		a.cancelDebts()
	}
	var runnable []*handler
	for _, h := range a.handlers {
		switch {
		case a.due(h) && a.mayRun(h):
			runnable = append(runnable, h)
		case a.due(h) || a.debts.recorded[h.name] && slices.ContainsFunc(h.causes, a.hasFailed):
			pending = append(pending, h.ID)
		}
	}
	if runnable == nil {
		return pending
	}
	progress := a.startStage("handlers", len(runnable))
	var own tally
	for i, h := range runnable {
		if a.halted {
			pending = append(pending, h.ID)
			continue
		}
		// Two handlers may share a debt. Unless both were notified, one of them pays it.
		if progress.at("handler", h.ID); a.due(h) {
			effect := a.runHandler(h)
			own.count(effect.Executed)
			a.count(effect.Executed)
			a.halted = a.indeterminate || effect.Executed == stream.Failed && h.listener == nil
			last := !slices.ContainsFunc(runnable[i+1:], func(later *handler) bool { return later.name == h.name && a.notified(later) })
			if last && effect.Executed == stream.Succeeded {
				a.pay(h.name)
			}
		}
		progress.finished()
	}
	progress.end(own)
	return pending
}

func (a *applier) hasFailed(n *model.Node) bool {
	return a.fates[n.Index] == failed || a.fates[n.Index] == blocked
}

// mayRun lets a listen go ahead after a failure that has nothing to do with it.
func (a *applier) mayRun(h *handler) bool {
	if a.halted || !a.state.Systemd {
		return false
	}
	return h.listener == nil || !a.hasFailed(h.listener) && !slices.ContainsFunc(h.causes, a.hasFailed)
}

// cancelDebts drops what is owed to the units that the recipe has just left stopped.
func (a *applier) cancelDebts() {
	for _, n := range a.applicable {
		unit := unitOf(n)
		if unit == "" {
			continue
		}
		names := []string{unitDebt(unit, systemd.Restart), unitDebt(unit, systemd.Reload)}
		if (a.debts.recorded[names[0]] || a.debts.recorded[names[1]]) && a.declaredStopped(unit) {
			a.pay(names...)
		}
	}
}

func (a *applier) runHandler(h *handler) stream.Effect {
	var probes model.Probes
	var err error
	effect := putRight
	if h.listener == nil {
		probes, err = a.run.Probes(h.Handler)
	}
	sensitive := h.Sensitive || probes.Sensitive
	switch {
	case err != nil:
		effect = refused(err)
	case a.declaredStopped(h.unit):
		effect = notRun("the recipe declares " + h.unit + " stopped")
	case h.listener != nil && a.fates[h.listener.Index] != changed && a.fates[h.listener.Index] != unchanged:
		effect = notRun("the state that listens did not run")
		a.pay(h.name)
	default:
		if err := a.signal(h, probes, sensitive); err != nil {
			effect = stumbled(err, false)
		}
	}
	a.emit(stream.HandlerResult{
		Execution: a.Target.Execution, ID: h.ID, Service: h.Service, Action: h.Action,
		State: handlerStates[effect.Executed], Reason: redactReason(effect.Reason, sensitive),
	})
	return effect
}

// signal restarts or reloads a handler's unit, between its check and its probe.
func (a *applier) signal(h *handler, probes model.Probes, sensitive bool) error {
	if err := a.interrupted(); err != nil {
		return change.Untouched(err)
	}
	if probes.Check != nil {
		if err := a.probe(probes.Check.Command()); err != nil {
			return change.Untouched(fmt.Errorf("the check failed, so %s was left as it was: %w", h.unit, err))
		}
	}
	if _, err := a.reloader.before(h.unit, phaseHandler, party{h.ID, sensitive}, func(f func() error) error { return a.observing(nothingMore, f) }); err != nil {
		return err
	}
	job := systemd.Job{Verb: h.Action, Unit: h.unit, Sensitive: sensitive}
	subject := stream.Subject{ID: h.ID, Type: "service", Origin: "handler", Sensitive: sensitive}
	_, _, err := a.act(job, a.actionRecord(subject, job, h.causes), nil)
	if a.forget(); err != nil || probes.Verify == nil {
		return err
	}
	return a.awaitHealth(probes.Verify.Command())
}

func (a *applier) probe(cmd change.Command) error {
	out, err := a.changer.Run(cmd)
	if err == nil && out.Code != 0 {
		err = out.Failure(cmd.Argv[0])
	}
	return err
}

// awaitHealth tries a probe until it passes or its time is up.
func (a *applier) awaitHealth(cmd change.Command) error {
	const pause = 500 * time.Millisecond
	limit := cmd.Timeout
	for deadline := time.Now().Add(limit); ; a.sleep(pause) {
		cmd.Timeout = max(time.Until(deadline).Round(time.Second), time.Second)
		switch err := a.probe(cmd); {
		case err == nil, errors.Is(err, shell.ErrLost):
			return err
		case time.Until(deadline) < pause || a.interrupted() != nil:
			// Not wrapped: a probe that hangs is a failed probe, not an open question.
			return fmt.Errorf("verify did not pass within %v: %v", limit, err)
		}
	}
}

// lastReload leaves the manager in step with every file of a successful apply.
func (a *applier) lastReload() {
	if a.status() != stream.StatusSuccess {
		a.reloader.skip()
		return
	}
	needed := reload{phase: phaseFinal, trigger: pendingInput, causes: a.reloader.pending}
	if needed.causes == nil {
		stale, err := a.staleInputs()
		if needed.trigger, needed.causes = observedStale, stale; err != nil {
			a.failed = true
			a.emitReload(needed, refused(err))
			return
		}
	}
	if needed.causes == nil {
		return
	}
	// The reload counts and reports its own failure.
	a.reloader.run(needed, func() error {
		stale, err := a.staleInputs()
		if err == nil && stale != nil {
			err = stillStale("the unit of " + stale[0].id)
		}
		return err
	})
}
