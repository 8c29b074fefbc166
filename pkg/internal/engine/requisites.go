package engine

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// passage is the verdict on whether a node is to be looked at.
type passage struct {
	// fate is unvisited if it is. Otherwise it comes with a disposition and a reason.
	fate        fate
	disposition stream.Disposition
	reason      string
}

var haltedPassage = passage{blocked, stream.BlockedByFailFast, "an earlier resource did not succeed"}

func guarded(reason string) passage { return passage{notNeeded, stream.GuardSatisfied, reason} }

func (p passage) open() bool { return p.fate == unvisited }

// answer is true, false, or not known before the apply.
type answer uint8

const (
	no answer = iota
	maybe
	yes
)

func requires(e model.Edge) bool {
	return e.Kind == model.Require || e.Kind == model.OnChange || e.Kind == model.Watch || e.Kind == model.ReloadOn
}

// requisites applies a node's condition and requisites. WouldChange judges the far end of a prereq.
func (w *walk) requisites(n *model.Node, wouldChange func(*model.Node) (answer, error)) (passage, error) {
	if w.halted {
		return haltedPassage, nil
	}
	condition, err := w.run.Condition(n)
	if err == nil && isFalse(condition) {
		return passage{skipped, stream.SkippedByCondition, "its condition is false"}, nil
	}
	if p := w.dependencies(n); !p.open() {
		return p, nil
	}
	switch {
	case err != nil:
		return passage{}, err
	case condition.Kind == value.Unknown:
		return passage{mayBeSkipped, stream.Normal, "its condition depends on a command that only apply runs"}, nil
	}
	if err := w.claim(n); err != nil {
		return passage{}, err
	}
	return w.triggers(n, wouldChange)
}

// claim refuses a second owner whose condition was not known before the run.
func (w *walk) claim(n *model.Node) error {
	for _, c := range n.Spec.Claims() {
		if owner := w.owners[c.Thing]; owner != nil && owner != n && !n.Agrees(owner) && c.Hold != kind.Named {
			return fmt.Errorf("%s manages the %s %s on this host too (make their conditions exclude each other)", owner.Label(), c.Class, c.Name)
		} else if c.Owns() {
			w.owners[c.Thing] = n
		}
	}
	return nil
}

func (w *walk) dependencies(n *model.Node) (p passage) {
	for _, e := range n.Edges {
		if !requires(e) {
			continue
		}
		switch label := e.To.Label(); w.fates[e.To.Index] {
		case failed:
			return passage{blocked, stream.BlockedByDependency, "it depends on " + label + ", which failed"}
		case blocked:
			return passage{blocked, stream.BlockedByDependency, "it depends on " + label + ", which was blocked"}
		case skipped:
			p = passage{skipped, stream.BlockedByDependency, "it depends on " + label + ", which was skipped"}
		case mayBeSkipped:
			if p.open() {
				p = passage{mayBeSkipped, stream.Normal, "it depends on " + label + ", which may be skipped"}
			}
		}
	}
	return p
}

// triggers needs one edge to fire of each kind that the node has.
func (w *walk) triggers(n *model.Node, wouldChange func(*model.Node) (answer, error)) (p passage, err error) {
	prereq := no
	for _, to := range ends(n, model.Prereq) {
		about, err := wouldChange(to)
		if err != nil {
			return p, err
		}
		prereq = max(prereq, about)
	}
	onChange := w.anyChanged(ends(n, model.OnChange))
	if w.onChangeOwed(n) {
		onChange = yes
	}
	onFail := no
	for _, to := range ends(n, model.OnFail) {
		switch w.fates[to.Index] {
		case failed:
			onFail = yes
		case mayChange, mayBeSkipped:
			onFail = max(onFail, maybe)
		}
	}
	for _, t := range []struct {
		declared bool
		fired    answer
		waitsFor string
	}{
		{n.OnChange, onChange, "a change"},
		{has(n, model.OnFail), onFail, "a failure"},
		{has(n, model.Prereq), prereq, "a coming change"},
	} {
		if t.declared && t.fired == no {
			return passage{notNeeded, stream.SkippedByCondition, "it runs only on " + t.waitsFor + ", and there is none"}, nil
		} else if t.declared && t.fired == maybe {
			p = passage{mayChange, stream.Normal, "it runs only on " + t.waitsFor + ", which only apply can tell"}
		}
	}
	return p, nil
}

func has(n *model.Node, kind model.EdgeKind) bool {
	return slices.ContainsFunc(n.Edges, func(e model.Edge) bool { return e.Kind == kind })
}

// ends returns the far ends of a node's edges of one kind.
func ends(n *model.Node, kind model.EdgeKind) (nodes []*model.Node) {
	for _, e := range n.Edges {
		if e.Kind == kind {
			nodes = append(nodes, e.To)
		}
	}
	return nodes
}

func (w *walk) anyChanged(nodes []*model.Node) (a answer) {
	for _, n := range nodes {
		if w.changer(n) != nil {
			return yes
		} else if f := w.fates[n.Index]; f == mayChange || f == mayBeSkipped {
			a = maybe
		}
	}
	return a
}

// changer returns the node whose change counts as n's, or nil. That is n itself,
// or an earlier one that declares the same state and so has left n nothing to do.
func (w *walk) changer(n *model.Node) *model.Node {
	switch w.fates[n.Index] {
	case changed:
		return n
	case unchanged:
		for _, other := range n.Duplicates {
			if other.Index < n.Index && w.fates[other.Index] == changed {
				return other
			}
		}
	}
	return nil
}
