package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/engine/redact"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// Reviewed is one execution, and what a saved plan showed for it.
type Reviewed struct {
	Job             Job
	Results         []stream.Result
	HandlersPending []string
}

// review plans the host's executions again, and fails if they would not do what was shown.
func (x *execution) review(saved []Reviewed) error {
	const maxNamed = 10
	defer x.state.Assume(&host.Predictions{})
	var moved []string
	history := &History{sensitive: x.History.sensitive, declared: x.History.declared, expected: true, reviewing: true}
	for _, shown := range saved {
		shown.askForDigests(x.state)
		var now []stream.Result
		job := shown.Job
		job.Secrets, job.History, job.Emit = x.Secrets, history, func(r stream.Record) error {
			if result, ok := r.(stream.Result); ok {
				result.Diff = nil
				now = append(now, result)
			}
			return nil
		}
		again := newExecution(x.ctx, job)
		again.session, again.state, again.awaited = x.session, x.state, x.awaited
		outcome := again.plan()
		if x.observeErr, x.awaited = again.observeErr, again.awaited; x.observeErr != nil {
			return x.observeErr
		}
		if outcome.Error != nil {
			return fmt.Errorf("cannot check the plan: %s", outcome.Error.Message)
		}
		for _, what := range shown.departures(now, outcome, x.Secrets) {
			if len(saved) > 1 {
				what = shown.Job.Target.Recipe + ": " + what
			}
			moved = append(moved, what)
		}
	}
	if more := len(moved) - maxNamed; more > 0 {
		moved = append(moved[:maxNamed], fmt.Sprintf("and %d more", more))
	}
	if moved != nil {
		return fmt.Errorf("nothing was changed, because the apply would not do what the plan showed: %s (plan again)", strings.Join(moved, "; "))
	}
	return nil
}

// askForDigests names the files that the saved plan knows by their digest. A plan of version 1 knows
// them all so, and a later one leaves a large file unread if its size differs.
func (r Reviewed) askForDigests(state *host.State) {
	digested := func(d stream.Difference) bool { return isContent(d) && d.Observed != "" && d != redact.Difference(d) }
	for _, result := range r.Results {
		if !slices.ContainsFunc(result.Changes, digested) {
			continue
		}
		for _, d := range result.Changes {
			if d.Dimension == pathDimension {
				state.AlwaysDigest(d.Desired)
			}
		}
	}
}

// departures says in what a fresh plan differs from the saved one.
func (r Reviewed) departures(now []stream.Result, outcome stream.Outcome, secrets *redact.Secrets) (moved []string) {
	shown := map[string]stream.Result{}
	for _, result := range r.Results {
		shown[label(result.Subject)] = result
	}
	for _, result := range now {
		saved := shown[label(result.Subject)]
		saved.Changes, result.Changes = alike(saved.Changes, result.Changes, secrets)
		if what := departure(saved, result); what != "" {
			moved = append(moved, label(result.Subject)+" "+what)
		}
		delete(shown, label(result.Subject))
	}
	for _, result := range r.Results {
		if shown[label(result.Subject)].Change == stream.ChangeChanged {
			moved = append(moved, label(result.Subject)+" is no longer in the recipe")
		}
	}
	for _, id := range outcome.HandlersPending {
		if moved == nil && !slices.Contains(r.HandlersPending, id) {
			moved = append(moved, "the handler "+id+" would run too")
		}
	}
	if outcome.Status != stream.StatusSuccess && outcome.Reason != "" {
		moved = append(moved, outcome.Reason)
	}
	return moved
}

// alike makes the pins of a saved plan and of a fresh one comparable. The two runs may know different
// sensitive values, and a plan of version 1 masks none and says nothing of what it destroys.
func alike(shown, now []stream.Difference, secrets *redact.Secrets) (_, _ []stream.Difference) {
	destroyed := map[string]bool{}
	for _, d := range shown {
		if d.Dimension == destroysDimension {
			destroyed[secrets.Mask(d.Desired)] = true
		}
	}
	shown = slices.Clone(shown)
	now = slices.DeleteFunc(now, func(d stream.Difference) bool {
		return d.Dimension == destroysDimension && !destroyed[secrets.Mask(d.Desired)]
	})
	for i := range min(len(shown), len(now)) {
		if isContent(now[i]) && shown[i] == redact.Difference(now[i]) {
			now[i] = shown[i]
		}
	}
	for _, pins := range [][]stream.Difference{shown, now} {
		for i, d := range pins {
			pins[i].Observed, pins[i].Desired = secrets.Mask(d.Observed), secrets.Mask(d.Desired)
		}
	}
	return shown, now
}

func departure(shown, now stream.Result) string {
	switch {
	case now.Executed == stream.Failed:
		return "would fail: " + *now.Reason
	case shown.Unknown, now.Disposition == stream.BlockedByFailFast:
		return ""
	case now.Unknown:
		return "can no longer be foreseen: " + *now.Reason
	case shown.Change != stream.ChangeChanged && now.Change == stream.ChangeChanged:
		return "would change too (" + dimensions(now.Changes, nil) + ")"
	case shown.Change == stream.ChangeChanged && now.Change != stream.ChangeChanged:
		return "would no longer change"
	case dimensions(now.Changes, shown.Changes) == destroysDimension:
		return "would remove or overwrite something that has been changed since"
	case !slices.Equal(shown.Changes, now.Changes):
		return "would change in another way (" + dimensions(now.Changes, shown.Changes) + ")"
	}
	return ""
}

// dimensions names those in which the two lists disagree.
func dimensions(a, b []stream.Difference) string {
	count := map[stream.Difference]int{}
	for _, d := range a {
		count[d]++
	}
	for _, d := range b {
		count[d]--
	}
	var names []string
	for d, n := range count {
		if n != 0 {
			names = append(names, d.Dimension)
		}
	}
	slices.Sort(names)
	// Any change has a path, which is worth naming only if nothing else has moved.
	if names = slices.Compact(names); len(names) > 1 {
		names = slices.DeleteFunc(names, func(name string) bool { return name == pathDimension })
	}
	return strings.Join(names, ", ")
}
