package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/target/host"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// checkClaims refuses two owners of one thing, unless they declare the same state or each has a condition. Those are left to [Run.Conflicts].
func (c *compiler) checkClaims() {
	var contested []host.Thing
	claimants := map[host.Thing][]*draft{}
	for _, d := range c.drafts {
		if d.Spec == nil {
			continue
		}
		for _, claim := range d.Spec.Claims() {
			if claim.Hold == kind.Named {
				continue
			}
			if claimants[claim.Thing] = append(claimants[claim.Thing], d); len(claimants[claim.Thing]) == 2 {
				contested = append(contested, claim.Thing)
			}
		}
	}
	for _, thing := range contested {
		c.checkRivals(thing, claimants[thing])
		c.findDuplicates(thing, claimants[thing])
	}
}

// findDuplicates links the resources that are chiefly about one thing, and declare the same state of it.
// States keep to the rule of their format, by which only one that makes a change has changed.
func (c *compiler) findDuplicates(thing host.Thing, claimants []*draft) {
	claimants = slices.DeleteFunc(slices.Clone(claimants), func(d *draft) bool { return d.State != nil || d.Spec.Claims()[0].Thing != thing })
	if len(claimants) < 2 {
		return
	}
	groups := map[string][]*Node{}
	for _, d := range claimants {
		c.sameState(claimants[0], d)
		groups[d.state] = append(groups[d.state], d.Node)
	}
	for _, d := range claimants {
		if group := groups[d.state]; len(group) > 1 {
			d.Duplicates = group
		}
	}
}

func (c *compiler) checkRivals(thing host.Thing, rivals []*draft) {
	owner := slices.IndexFunc(rivals, func(d *draft) bool { return d.owns(thing) && !d.Conditional() })
	if owner < 0 {
		owner = slices.IndexFunc(rivals, func(d *draft) bool { return d.owns(thing) })
	}
	if owner < 0 {
		return
	}
	var nodes []*Node
	for i, d := range rivals {
		nodes = append(nodes, d.Node)
		if i == owner || c.sameState(rivals[owner], d) || d.Conditional() && rivals[owner].Conditional() {
			continue
		}
		first, second := rivals[min(i, owner)], rivals[max(i, owner)]
		advice := "remove one, or give each a when"
		if first.scope != second.scope {
			advice = "make them the same, or give each a when"
		}
		if d.State != nil {
			advice = "remove one"
		}
		c.reportFor(second, fmt.Errorf("%q and %q both own the %s %q%s: %s", first.Label(), second.Label(), thing.Class, thing.Name, also(first.at), advice))
	}
	c.program.rivals = append(c.program.rivals, rivalry{thing, nodes})
}

// paths lists the target's paths that a node owns or produces.
func (n *Node) paths() (paths []string) {
	if n.Spec == nil {
		return nil
	}
	for _, claim := range n.Spec.Claims() {
		if claim.Class == host.PathClass {
			paths = append(paths, claim.Name)
		}
	}
	return paths
}

// rivalry holds the nodes that claim one thing, whose conditions must keep them apart.
type rivalry struct {
	thing host.Thing
	nodes []*Node
}

func (n *Node) owns(thing host.Thing) bool {
	return slices.ContainsFunc(n.Spec.Claims(), func(c kind.Claim) bool { return c.Thing == thing && c.Owns() })
}

// Conditional reports whether the node, or a use around it, has a `when`.
func (n *Node) Conditional() bool { return n.hasWhen() || n.scope.conditional }

func (n *Node) hasWhen() bool { return n.when.get().Kind != value.Null }

// Agrees reports whether two nodes that own one thing declare the same state of it.
func (n *Node) Agrees(other *Node) bool { return n.state != "" && n.state == other.state }

// Conflicts fails if two resources that own one thing both apply to this host.
// It counts only conditions that are known by now.
func (r *Run) Conflicts() error {
	var problems []error
	for _, rivals := range r.program.rivals {
		// A condition that cannot be evaluated fails its resource when that is reached.
		holding := slices.DeleteFunc(slices.Clone(rivals.nodes), func(n *Node) bool {
			holds, err := r.Condition(n)
			return err != nil || !holds.IsTrue()
		})
		owner := slices.IndexFunc(holding, func(n *Node) bool { return n.owns(rivals.thing) })
		other := slices.IndexFunc(holding, func(n *Node) bool { return owner >= 0 && n != holding[owner] && !n.Agrees(holding[owner]) })
		if other < 0 {
			continue
		}
		first, second := holding[min(owner, other)], holding[max(owner, other)]
		problems = append(problems, fmt.Errorf("%q and %q both own the %s %q, and both their conditions hold on this host (narrow one when)",
			first.Label(), second.Label(), rivals.thing.Class, rivals.thing.Name))
	}
	return errors.Join(problems...)
}
