package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target"
	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// forecast is what the plans so far will make of one host. Its zero value is the host as it is.
type forecast struct {
	predictions host.Predictions
	// doubtful says that a resource will do more than a plan can predict.
	doubtful bool
	// changing says that anything is to change at all.
	changing bool
	// open holds what resources with an unknown result manage.
	open map[host.Thing]bool
	// obscured lists the directories in which anything may turn out to be.
	obscured []string
	// unread holds the input that will change before systemd has read it.
	unread map[systemd.InputFile]bool
}

// Plan reports what an apply would do, and changes nothing. The next recipe with the same History sees the host as this one leaves it.
func Plan(ctx context.Context, job Job) stream.Outcome {
	x := newExecution(ctx, job)
	if err := x.connect(false); err != nil {
		return x.refuse(err, stream.ClassConnect)
	}
	defer x.session.Close()
	return x.plan()
}

// PlanOffline plans for a host with the given facts that is assumed to be empty. It contacts nothing.
func PlanOffline(job Job, f facts.Facts) stream.Outcome {
	job.Machine, job.History = target.Imagined(f), cmp.Or(job.History, new(History))
	job.History.forecast.doubtful = true
	return Plan(context.Background(), job)
}

// planner is the [mode] of a plan.
type planner struct {
	*walk
	*forecast
	reports deferredReports
}

func (x *execution) plan() stream.Outcome {
	w, err := newWalk(x)
	if err != nil {
		return x.refuse(err, stream.ClassPlan)
	}
	p := &planner{walk: w, forecast: &x.History.forecast}
	if p.open == nil {
		p.open, p.unread = map[host.Thing]bool{}, map[systemd.InputFile]bool{}
	}
	w.manager.reloader, w.checker.waitsForChanges = p, true
	x.state.Assume(&p.predictions)
	x.planBackup()
	w.through(stream.ModePlan, p)
	pending := p.planHandlers()
	// A diff that never came is the only sign of a link that was lost at the very end.
	if err := x.session.Err(); err != nil {
		p.failed, x.remark = true, err.Error()
	}
	w.progress.end(w.tally)
	outcome := x.outcome(stream.StatusSuccess, pending)
	if outcome.Unchecked = w.checker.uncovered; p.failed {
		outcome.Status = stream.StatusPlanError
	}
	return outcome
}

func (p *planner) admit(*model.Node) bool { return true }

func (p *planner) drain() bool { return p.reports.flush() }

func (p *planner) examine(v *visit) {
	var deferred string
	if v.assessment, v.err = p.assess(v.node); errors.Is(v.err, kind.ErrUnknown) {
		deferred, v.err = "a value depends on a command that only apply runs", nil
	} else if v.err == nil {
		deferred, v.err = p.awaitsManager(v.node)
	}
	if v.err == nil && deferred == "" && checkable(v) {
		deferred, v.err = p.check(v)
	}
	if deferred = cmp.Or(deferred, p.uncertainty(v)); deferred == "" && v.err == nil && v.obstacle == nil {
		deferred, v.err = p.doubt(v)
		v.doubted = deferred != ""
	}
	switch {
	case v.err != nil:
	case deferred != "":
		v.passage = passage{mayChange, stream.Normal, deferred}
	case v.obstacle != nil:
		v.err = v.obstacle
	case v.Guard != "":
		v.passage = guarded(v.Guard)
	}
}

// check runs a node's checks, and says why they cannot be believed before the apply, if that is so.
func (p *planner) check(v *visit) (string, error) {
	if p.RunChecks && v.Guard == "" && p.followsChange(v.node) {
		return "its check depends on a change that is only planned", nil
	}
	err := p.consultChecks(v)
	if err != nil && (p.changing || p.doubtful) && p.session.Err() == nil {
		return "its check may need what an earlier resource brings; as things stand, " + err.Error(), nil
	}
	return "", err
}

// uncertainty says why only an apply can tell what becomes of the node, if that is so.
func (p *planner) uncertainty(v *visit) string {
	switch {
	case slices.ContainsFunc(v.node.Spec.Claims(), func(c kind.Claim) bool { return c.Hold != kind.Named && p.open[c.Thing] }):
		return "an earlier resource may change the same thing, which only apply can tell"
	case slices.ContainsFunc(v.node.Spec.Claims(), p.isObscured):
		return "it lies in a file system that this run mounts or unmounts, which only apply can look into"
	case v.obstacle != nil && p.doubtful:
		return "it depends on what an earlier package or command brings; as things stand, " + v.obstacle.Error()
	case v.Missing != "" && (p.doubtful || v.Unverifiable):
		return "it depends on " + v.Missing + ", which an earlier resource may bring"
	case v.Unverifiable && v.Check != nil:
		return "a plan runs no command, and runs this one's check only with --run-checks"
	case v.Unverifiable:
		return "a plan runs no command"
	case hasGuards(v.node) && !v.checked && (v.wantsChange() || v.restart == maybe):
		return "it depends on onlyif or unless, which a plan runs only with --run-checks"
	case v.restart == maybe && !v.wantsChange():
		return "it restarts if a watched state changes, which only apply can tell"
	}
	return ""
}

func (f *forecast) isObscured(c kind.Claim) bool {
	return c.Writes() && slices.ContainsFunc(f.obscured, func(dir string) bool { return host.Within(c.Name, dir) })
}

func (p *planner) settle(v *visit) {
	n := v.node
	if !p.halted {
		p.progress.finished()
	}
	if v.doubted {
		// If the apply gets past it, it has done what its steps predict.
		p.predict(v)
	} else if v.err == nil && v.disposition == stream.Normal {
		v.err = p.leaveOpen(n)
	}
	var r stream.Result
	var shown illustration
	switch {
	case v.err != nil:
		r, v.fate, p.failed = p.result(p.subject(n), refused(v.err)), failed, true
		r.Explanation = explain(v.err)
		p.fail(n)
	case !v.open():
		r = p.passedOver(n, v.passage)
	case v.satisfied:
		r, v.fate = p.assessed(v, alreadyRight), notNeeded
	case !v.wantsChange():
		p.noteRivals(v, true)
		r, v.fate = p.assessed(v, alreadyRight), unchanged
	default:
		p.noteRivals(v, true)
		shown = p.illustrate(v.assessment)
		pins := p.pins(v)
		p.predict(v)
		r, v.fate = p.assessed(v, wouldChange), changed
		p.conclude(n, v.fate)
		p.reports.add(shown.held+pins.held, func() {
			r.Changes = pins.list(shown.addTo(&r), p.History.reviewing)
			p.emit(r)
		})
		return
	}
	p.conclude(n, v.fate)
	p.reports.add(0, func() { p.emit(r) })
}

// leaveOpen lets the nodes that follow know that this one may change what it manages.
func (p *planner) leaveOpen(n *model.Node) error {
	p.doubtful = true
	for _, c := range n.Spec.Claims() {
		p.open[c.Thing] = p.open[c.Thing] || c.Hold != kind.Named
	}
	return p.observingFor(n)(func() error {
		inputs, err := systemd.PossibleInputs(p.state, n.Spec.Claims())
		p.expectInput(n, inputs)
		return err
	})
}

// predict lets the nodes that follow see the host as this one will leave it.
func (p *planner) predict(v *visit) {
	if p.expectInput(v.node, v.inputs); v.Obscures != "" {
		p.obscured = append(p.obscured, v.Obscures)
	}
	for _, step := range v.steps {
		step.Predict(p.state)
	}
	p.changing, p.doubtful = true, p.doubtful || v.HasSideEffects
}

func (p *planner) expectInput(n *model.Node, inputs []systemd.InputFile) {
	for _, in := range inputs {
		p.unread[in] = true
		p.manager.pending = append(p.manager.pending, participantOf(n))
	}
}

// awaitsManager plans the reload before a service, and says why the service cannot be judged before it, if that is so.
func (p *planner) awaitsManager(n *model.Node) (string, error) {
	const deferred = "deferred/unknown until manager synchronization at apply: "
	name := systemd.UnitOf(serviceOf(n))
	if name == "" {
		return "", nil
	}
	follows := slices.ContainsFunc(n.Edges, func(e model.Edge) bool {
		return requires(e) && slices.Contains(p.manager.pending, participantOf(e.To))
	})
	if err := p.manager.before(serviceOf(n), phaseResource, participantOf(n), p.observingFor(n)); err != nil {
		return "", err
	}
	if follows || p.unread[systemd.InputFile{Unit: name}] || p.unread[systemd.InputFile{}] {
		return deferred + "systemd has yet to read a file that this run changes", nil
	}
	reading, err := systemd.ReadingOf(p.state, n.Spec.Claims())
	if reading.Stale {
		return deferred + name + " reports NeedDaemonReload=yes", nil
	}
	return "", err
}

// reload lists a reload, and implements [reloader].
func (p *planner) reload(r reload, _ func() error) error {
	effect := unknown("apply runs systemctl daemon-reload here")
	r.phase, effect.Verification, p.manager.assumed = phasePlanned, stream.VerificationNotPerformed, true
	p.manager.report(r, effect)
	return nil
}

// planHandlers returns the handlers that an apply would run, and plans the reloads that are still to come.
func (p *planner) planHandlers() (pending []string) {
	var err error
	for _, h := range p.handlers {
		if !p.due(h) {
			continue
		}
		if pending = append(pending, h.id); err == nil && !p.failed {
			err = p.manager.before(h.Thing, phaseHandler, h.participant, p.observing(nothingMore))
		}
	}
	if err == nil && !p.failed {
		_, err = p.manager.last(p.wentWell())
	}
	if err != nil {
		p.failed, p.remark = true, "cannot tell whether systemd needs a daemon-reload"
	}
	return pending
}
