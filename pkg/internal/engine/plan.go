package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// Forecast is what the plans so far will make of one host. Its zero value is the host as it is.
type Forecast struct {
	predictions host.Predictions
	// doubtful says that a resource will do more than a plan can predict.
	doubtful bool
	// open holds what resources with an unknown result manage: see [object].
	open map[string]bool
	// unsettled holds the units whose input will change. "" stands for input that is not one unit's.
	unsettled map[string]bool
}

// Plan reports what an apply would do, and changes nothing. It adds that to
// the forecast, if there is one, for the next recipe on the same host.
func Plan(ctx context.Context, job Job, forecast *Forecast) stream.Outcome {
	x := &execution{Job: job, ctx: ctx}
	if err := x.connect(readOnly); err != nil {
		return x.refuse(err, stream.ClassConnect)
	}
	defer x.session.Close()
	return x.plan(cmp.Or(forecast, &Forecast{}))
}

// PlanOffline plans for a host with the given facts that is assumed to be empty. It contacts nothing.
func PlanOffline(job Job, f facts.Facts) stream.Outcome {
	x := &execution{Job: job, ctx: context.Background(), observer: host.Offline(f)}
	x.state = x.observer.State()
	x.emitFacts()
	return x.plan(&Forecast{doubtful: true})
}

type planner struct {
	*walk
	*Forecast
	reloads plannedReloads
	failed  bool
	// waiting holds the results whose diffs are on their way, and held the bytes of those diffs.
	waiting []func()
	held    int64
}

func (x *execution) plan(forecast *Forecast) stream.Outcome {
	w, err := newWalk(x)
	if err != nil {
		return x.refuse(err, stream.ClassPlan)
	}
	x.state.Assume(&forecast.predictions)
	x.planBackup()
	p := &planner{walk: w, Forecast: forecast}
	progress := x.startStage(string(stream.ModePlan), len(w.nodes))
	for _, n := range w.nodes {
		if !w.halted {
			progress.at(n.Type, n.Label())
			progress.finished()
		}
		p.visit(n)
	}
	p.report()
	pending := p.planHandlers()
	// A diff that never came is the only sign of a link that was lost at the very end.
	if x.session != nil && x.session.Err() != nil {
		p.failed, x.remark = true, x.session.Err().Error()
	}
	progress.end(tally{failed: p.failed})
	outcome := x.outcome(stream.StatusSuccess)
	if outcome.HandlersPending = pending; p.failed {
		outcome.Status = stream.StatusPlanError
	}
	return outcome
}

func (p *planner) visit(n *model.Node) {
	const maxWaiting, maxHeld = 1024, 4 << 20
	r, f, illustrate := p.foresee(n)
	if p.conclude(n, f); f == failed {
		p.failed = true
		p.fail(n)
	}
	if r.Unknown {
		if p.doubtful = true; p.open == nil {
			p.open = map[string]bool{}
		}
		p.open[object(n)] = true
	}
	p.waiting = append(p.waiting, func() {
		if illustrate != nil {
			illustrate(&r)
		}
		p.emit(redact(r))
	})
	if p.held == 0 || p.held >= maxHeld || len(p.waiting) >= maxWaiting {
		p.report()
	}
}

func (p *planner) report() {
	for _, emit := range p.waiting {
		emit()
	}
	p.waiting, p.held = nil, 0
}

func (p *planner) foresee(n *model.Node) (r stream.Result, f fate, illustrate func(*stream.Result)) {
	passage, err := p.gate(n, p.differs)
	if err == nil && !passage.open() {
		if passage.disposition == stream.Normal {
			err = p.mayChangeInput(n)
		}
		if err == nil {
			return p.passedOver(n, passage), passage.fate, nil
		}
	}
	var a assessment
	var deferred string
	if err == nil {
		a, err = p.assess(n)
	}
	if errors.Is(err, kind.ErrUnknown) {
		deferred, err = "a value depends on a command that only apply runs", nil
	} else if err == nil {
		deferred, err = p.awaitsManager(n)
	}
	if deferred = cmp.Or(deferred, p.uncertainty(n, a)); err == nil && deferred != "" {
		if err = p.mayChangeInput(n); err == nil {
			return p.result(p.subject(n), unknown(deferred)), mayChange, nil
		}
	}
	if err = cmp.Or(err, a.obstacle); err == nil {
		err = p.predict(n, a)
	}
	switch {
	case err != nil:
		return p.result(p.subject(n), refused(err)), failed, nil
	case a.Guard != "":
		return p.passedOver(n, guarded(a.Guard)), spared, nil
	case !a.wantsChange():
		return p.assessed(n, a, alreadyRight), unchanged, nil
	}
	changes := p.changes(n, a)
	illustrate, held := p.illustrate(n, a.Comparison)
	p.held += held
	r = p.assessed(n, a, wouldChange)
	r.Changes = changes
	return r, changed, illustrate
}

// object names what a node manages, where others may manage it too. Packages all count as one, since each can bring others.
func object(n *model.Node) string {
	if n.Type == "package" {
		return n.Type
	}
	return cmp.Or(unitOf(n), n.Spec.Claim().Name)
}

// uncertainty says why only an apply can tell what becomes of the node, if that is so.
func (p *planner) uncertainty(n *model.Node, a assessment) string {
	switch {
	case object(n) != "" && p.open[object(n)]:
		return "an earlier resource may change the same thing, which only apply can tell"
	case a.obstacle != nil && p.doubtful:
		return "it depends on what an earlier package or command brings; as things stand, " + a.obstacle.Error()
	case a.Presumes != "" && (p.doubtful || a.Blind):
		return "it depends on " + a.Presumes + ", which an earlier resource may bring"
	case a.Blind:
		return "a plan runs no command"
	case hasGuards(n) && (a.wantsChange() || a.restart == maybe):
		return "it depends on onlyif or unless, which only apply runs"
	case a.restart == maybe && !a.wantsChange():
		return "it restarts if a watched state changes, which only apply can tell"
	}
	return ""
}

// predict lets the nodes that follow see the host as this one will leave it.
func (p *planner) predict(n *model.Node, a assessment) error {
	if !a.wantsChange() {
		return nil
	}
	declared, _ := pathOf(n)
	var inputs []input
	if err := p.observe(n, func() (err error) { inputs, err = p.inputsOf(declared, a.steps); return err }); err != nil {
		return err
	}
	p.expectInput(n, inputs...)
	for _, step := range a.steps {
		step.Predict(p.state)
	}
	p.doubtful = p.doubtful || a.Opaque
	return nil
}

// planHandlers returns the handlers that an apply would run, and plans the reloads that are still to come.
func (p *planner) planHandlers() (pending []string) {
	due := slices.DeleteFunc(slices.Clone(p.handlers), func(h *handler) bool { return !p.due(h) })
	for _, h := range due {
		pending = append(pending, h.ID)
	}
	if p.failed {
		return pending
	}
	if err := p.planLastReloads(due); err != nil {
		p.failed, p.remark = true, "cannot tell whether systemd needs a daemon-reload"
	}
	return pending
}
