package engine

import (
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/engine/redact"
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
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
		case a.due(h) || slices.ContainsFunc(h.debts, func(name string) bool { return a.debts.recorded[name] }) && slices.ContainsFunc(h.causes, a.hasFailed):
			pending = append(pending, h.id)
		}
	}
	if runnable == nil {
		return pending
	}
	progress := a.startStage("handlers", len(runnable))
	var own tally
	for i, h := range runnable {
		if a.halted {
			pending = append(pending, h.id)
			continue
		}
		if progress.at("handler", h.id); a.due(h) {
			effect := a.runHandler(h)
			own.count(effect.Executed)
			a.count(effect.Executed)
			a.halted = a.indeterminate || effect.Executed == stream.Failed && h.listener == nil
			if effect.Executed == stream.Succeeded {
				a.pay(a.paidBy(h, runnable[i+1:])...)
			}
		}
		progress.finished()
	}
	progress.end(own)
	return pending
}

// paidBy lists a handler's debts, but for those that a later one has yet to do its work for. Handlers
// of one service do the same work, so one that was only owed does not wait. Two commands never do.
func (a *applier) paidBy(h *handler, later []*handler) []string {
	return slices.DeleteFunc(slices.Clone(h.debts), func(name string) bool {
		return slices.ContainsFunc(later, func(other *handler) bool {
			return slices.Contains(other.debts, name) && (other.Debt == "" || a.notified(other))
		})
	})
}

func (a *applier) hasFailed(n *model.Node) bool {
	return a.fates[n.Index] == failed || a.fates[n.Index] == blocked
}

// mayRun lets a listen go ahead after a failure that has nothing to do with it.
func (a *applier) mayRun(h *handler) bool {
	if a.halted || a.manager.lacks(h.Thing) {
		return false
	}
	return h.listener == nil || !a.hasFailed(h.listener) && !slices.ContainsFunc(h.causes, a.hasFailed)
}

// cancelDebts drops what is owed to the services that the recipe has just left stopped.
func (a *applier) cancelDebts() {
	for _, n := range a.applicable {
		service, is := n.Spec.(kind.Service)
		if !is {
			continue
		}
		restart, reload := service.Handler(kind.Restart, false).Debt, service.Handler(kind.Reload, false).Debt
		if (a.debts.recorded[restart] || a.debts.recorded[reload]) && a.declaredStopped(serviceOf(n)) {
			a.pay(restart, reload)
		}
	}
}

func (a *applier) runHandler(h *handler) stream.Effect {
	effect, err := putRight, h.err
	switch {
	case err != nil:
		effect = refused(err)
	case a.declaredStopped(h.Thing):
		effect = notRun("the recipe declares " + h.Thing.Name + " stopped")
	case h.listener != nil && a.fates[h.listener.Index] != changed && a.fates[h.listener.Index] != unchanged:
		effect = notRun("the state that listens did not run")
		a.pay(h.debts...)
	default:
		for try := 1; ; try++ {
			if err, effect = a.performHandler(h), putRight; err != nil {
				effect = failedEffect(err, false)
			}
			if effect.Executed != stream.Failed || h.retry == nil || try >= h.retry.Attempts || a.interrupted() != nil || a.session.Err() != nil {
				break
			}
			a.sleep(time.Duration(h.retry.IntervalSeconds) * time.Second)
		}
	}
	a.emit(redact.Handler{Sensitive: h.sensitive, HandlerResult: stream.HandlerResult{
		Execution: a.Target.Execution, ID: h.id, Service: h.Service, Action: h.Action,
		State: handlerStates[effect.Executed], Reason: effect.Reason, Explanation: explain(err),
	}})
	return effect
}

// performHandler runs a handler's steps. The manager is reloaded after its check, so that one which fails changes nothing.
func (a *applier) performHandler(h *handler) error {
	if err := a.mayChange(); err != nil {
		return change.Untouched(err)
	}
	a.attempt(stream.Subject{ID: h.id, Type: stream.AttemptHandler, Sensitive: h.sensitive})
	if err := a.performFor(h, h.Before()); err != nil {
		return err
	}
	observe := a.observing(nothingMore)
	if err := a.manager.before(h.Thing, phaseHandler, h.participant, observe); err != nil {
		return err
	}
	var c kind.Comparison
	var steps []change.Step
	err := observe(func() (err error) {
		if c, err = h.Resource.Compare(a.state); err == nil && c.Guard == "" {
			steps, err = h.Resource.Steps(a.state, c)
		}
		return err
	})
	holds := steps == nil
	if err == nil && !holds && c.Check != nil {
		holds, err = a.holdsAlone(c.Check)
	}
	if err != nil {
		return change.Untouched(err)
	}
	if !holds {
		if err = a.performFor(h, steps); err == nil && c.Check != nil {
			err = a.verifyCheck(c.Check)
		}
	}
	if err != nil {
		return err
	}
	return a.performFor(h, h.After())
}

func (a *applier) performFor(h *handler, steps []change.Step) error {
	subject := stream.Subject{ID: h.id, Type: h.Type, Origin: "handler", Sensitive: h.sensitive, Name: h.Thing.Name}
	var tasks []task
	for _, step := range steps {
		tasks = append(tasks, a.task(subject, step, nil, h.causes))
	}
	return a.worker.do(tasks, nil).err
}
