package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// checkClaims refuses two owners of one thing, unless each has a condition. Those are left to [Run.Conflicts].
func (c *compiler) checkClaims() {
	var claims []kind.Claim
	claimants := map[kind.Claim][]*draft{}
	for _, d := range c.drafts {
		if d.Spec == nil {
			continue
		}
		claim := d.Spec.Claim()
		if claim.Class == "" {
			continue
		}
		claim.Shared = false
		if claimants[claim] = append(claimants[claim], d); len(claimants[claim]) == 2 {
			claims = append(claims, claim)
		}
	}
	for _, claim := range claims {
		c.checkRivals(claim, claimants[claim])
	}
}

func (c *compiler) checkRivals(claim kind.Claim, rivals []*draft) {
	owner := slices.IndexFunc(rivals, func(d *draft) bool { return d.exclusive() && !d.Conditional() })
	if owner < 0 {
		owner = slices.IndexFunc(rivals, func(d *draft) bool { return d.exclusive() })
	}
	if owner < 0 {
		return
	}
	var nodes []*Node
	for i, d := range rivals {
		nodes = append(nodes, d.Node)
		if i == owner || d.Conditional() && rivals[owner].Conditional() {
			continue
		}
		first, second := rivals[min(i, owner)], rivals[max(i, owner)]
		advice := "remove one, or give each a when"
		if d.State != nil {
			advice = "remove one"
		}
		c.blame(second, fmt.Errorf("%q and %q both own the %s %q%s: %s", first.Label(), second.Label(), claim.Class, claim.Name, also(first.at), advice))
	}
	c.program.rivals = append(c.program.rivals, nodes)
}

// paths lists the target's paths that a node owns or produces.
func (n *Node) paths() (paths []string) {
	if n.Spec == nil {
		return nil
	}
	if claim := n.Spec.Claim(); claim.Class == kind.PathClass {
		paths = append(paths, claim.Name)
	}
	if producer, ok := n.Spec.(kind.Producing); ok && producer.Produces() != "" {
		paths = append(paths, producer.Produces())
	}
	return paths
}

func (n *Node) exclusive() bool { return !n.Spec.Claim().Shared }

// Conditional reports whether the node has a `when`.
func (n *Node) Conditional() bool { return n.when.get().Kind != value.Null }

// Conflicts fails if two resources that own one thing both apply to this host.
// It counts only conditions that are known by now.
func (r *Run) Conflicts() error {
	var problems []error
	for _, rivals := range r.program.rivals {
		// A condition that cannot be evaluated fails its resource when that is reached.
		holding := slices.DeleteFunc(slices.Clone(rivals), func(n *Node) bool {
			holds, err := r.Condition(n)
			return err != nil || !holds.IsTrue()
		})
		owner := slices.IndexFunc(holding, (*Node).exclusive)
		if owner < 0 || len(holding) < 2 {
			continue
		}
		first, second := holding[0], holding[max(owner, 1)]
		claim := first.Spec.Claim()
		problems = append(problems, fmt.Errorf("%q and %q both own the %s %q, and both their conditions hold on this host (narrow one when)",
			first.Label(), second.Label(), claim.Class, claim.Name))
	}
	return errors.Join(problems...)
}
