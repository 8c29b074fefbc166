package engine

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
)

// checker runs the checks of a walk's nodes, with those of the nodes that follow in the same round trip.
type checker struct {
	// applying stops a batch before the first change, since a later check may need that.
	applying bool
	// waitsForChanges leaves out the checks that depend on a change which is only planned.
	waitsForChanges bool

	// verdicts holds those that have come, and epoch the count of changes to the host at that time.
	verdicts map[*model.Node]change.Verdict
	epoch    int
	// reach is how many nodes the next batch may span. It shrinks after a change, which keeps the whole cost linear.
	reach int
	// uncovered counts the nodes that only their checks could have judged.
	uncovered int
}

const maxCheckReach = 1024

// holds runs a node's check. One that gives no clear answer is an error, never a difference.
func (w *walk) holds(n *model.Node, check *kind.Check) (bool, error) {
	if check.Obstacle != nil {
		return false, fmt.Errorf("cannot run the check: %w", check.Obstacle)
	}
	c := &w.checker
	if c.epoch != w.changes {
		c.verdicts, c.epoch, c.reach = nil, w.changes, min(c.reach, 2)
	}
	if _, known := c.verdicts[n]; !known {
		nodes, commands := w.checksFrom(n, check.Command)
		c.verdicts, c.reach = map[*model.Node]change.Verdict{}, min(8*c.reach, maxCheckReach)
		for i, verdict := range w.session.Checker.Check(commands, c.applying) {
			c.verdicts[nodes[i]] = verdict
		}
	}
	defer delete(c.verdicts, n)
	return w.answerOf(check.Command, c.verdicts[n])
}

// holdsAlone runs a check that is no node's.
func (w *walk) holdsAlone(check *kind.Check) (bool, error) {
	return w.answerOf(check.Command, w.session.Checker.Check([]change.Command{check.Command}, false)[0])
}

func (w *walk) answerOf(cmd change.Command, verdict change.Verdict) (bool, error) {
	if err := w.interpret(cmd, verdict); err != nil {
		return false, fmt.Errorf("the check gave no answer: %w", err)
	}
	return verdict.Code == 0, nil
}

// interpret fails for a check that could not be started, or that was killed.
func (w *walk) interpret(cmd change.Command, verdict change.Verdict) error {
	const notRunnable, notFound, signalled, lastSignal = 126, 127, 128, 64
	switch code := verdict.Code; {
	case verdict.Err != nil:
		return verdict.Err
	case code > signalled && code <= signalled+lastSignal:
		return fmt.Errorf("%s was killed by signal %d", cmd.Argv[0], code-signalled)
	case code == notRunnable, code == notFound:
		// A shell that cannot start a program says so. The `command -v` of dash has the same code for a plain no, and says nothing.
		out, err := w.session.Checker.Run(cmd)
		if err == nil && out.Stderr.Text != "" {
			err = out.Failure(cmd.Argv[0])
		}
		return err
	}
	return nil
}

// checksFrom returns a node's check, and those that the walk is sure to come to after it.
func (w *walk) checksFrom(first *model.Node, cmd change.Command) (nodes []*model.Node, commands []change.Command) {
	nodes, commands = append(nodes, first), append(commands, cmd)
	c := &w.checker
	// unsettled holds the nodes after which no dependent check may run early.
	unsettled := map[*model.Node]bool{}
	next := slices.Index(w.applicable, first) + 1
	for _, n := range w.applicable[next:min(next+c.reach, len(w.applicable))] {
		p, err := w.requisites(n, func(*model.Node) (answer, error) { return maybe, nil })
		waits := slices.ContainsFunc(n.Edges, func(e model.Edge) bool { return unsettled[e.To] }) || c.waitsForChanges && w.followsChange(n)
		if err == nil && !waits && p.fate == notNeeded {
			continue
		}
		var a assessment
		if err == nil && !waits && p.open() && !hasGuards(n) {
			a, err = w.assess(n)
		}
		switch {
		case err != nil, a.declared == nil:
			unsettled[n] = true
		case a.Check != nil && a.Check.Obstacle == nil && a.Guard == "":
			nodes, commands = append(nodes, n), append(commands, a.Check.Command)
		default:
			unsettled[n] = a.wantsChange() && (c.applying || c.waitsForChanges)
		}
		if unsettled[n] && c.applying {
			break
		}
	}
	return nodes, commands
}

// followsChange reports whether a node depends, however indirectly, on one that changes or may.
func (w *walk) followsChange(n *model.Node) bool {
	return slices.ContainsFunc(n.Edges, func(e model.Edge) bool { return requires(e) && w.affected[e.To.Index] })
}

// checkable reports whether only the recipe's own programs can judge a node.
func checkable(v *visit) bool { return v.Check != nil || hasGuards(v.node) && v.wantsChange() }

// consultChecks lets a plan or an audit judge a node by its check, its onlyif and its unless, if that is allowed.
func (w *walk) consultChecks(v *visit) error {
	if !w.RunChecks {
		if v.Guard == "" {
			w.checker.uncovered++
		}
		return nil
	}
	stop, err := w.guards(v.node)
	holds := stop != "" || v.Guard != ""
	if err == nil && !holds && v.Check != nil {
		holds, err = w.holds(v.node, v.Check)
	}
	switch v.checked = err == nil; {
	case err != nil:
		return err
	case holds:
		v.assessment, v.satisfied = assessment{}, true
	case v.Unverifiable:
		v.Unverifiable, v.Missing = false, ""
		v.Differ("check", "says that the command must run", "passes")
	}
	return nil
}

// verifyCheck fails unless a check passes once its resource's steps have run.
func (x *execution) verifyCheck(check *kind.Check) error {
	out, err := x.session.Checker.Run(check.Command)
	if err == nil && out.Code != 0 {
		err = out.Failure(check.Command.Argv[0])
	}
	if err != nil {
		return fmt.Errorf("the command ran, but its check does not pass: %w", err)
	}
	return nil
}
