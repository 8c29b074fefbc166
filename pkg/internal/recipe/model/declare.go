package model

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// group is a use, or all the items of a looped one, with the resources inside.
type group struct {
	use     *Node
	members []*draft
}

// declare adds a resource under its id and its label, and under those of the uses around it.
func (c *compiler) declare(d *draft) {
	if len(c.drafts) == MaxResources {
		c.stop(d.at, "there are more than %d resources once loops and components are expanded: split the recipe, and list the parts in a bundle%s", MaxResources, d.scope.chain())
		return
	}
	c.countEdges(d.at, len(d.links)+len(d.notify))
	c.countBytes(d.at, value.ListOf(value.Text(string(d.scope.address)), d.item.get()))
	label, siblings := d.Label(), c.named[d.ID]
	twin := c.holderOf(label)
	if len(siblings) > 0 && (siblings[0].LoopIndex == nil || d.State == nil && siblings[0].at != d.at) {
		twin = siblings[0].Node
	} else if c.groups[d.ID] != nil {
		twin = c.groups[d.ID].use
	}
	switch {
	case d.address().Name == "":
		c.reportFor(d, errors.New("a resource's id is empty: give it a name"))
	case d.LoopIndex != nil && *d.LoopIndex < 0:
		c.reportFor(d, errors.New("loop_index counts from 0"))
	case twin != nil:
		c.reportTwin(d.Node, twin)
	default:
		c.named[d.ID] = append(siblings, d)
		if label != d.ID {
			c.named[label] = []*draft{d}
		}
	}
	for s := range d.scope.outward {
		for _, name := range s.use.groupNames() {
			if g := c.groups[name]; g != nil {
				g.members = append(g.members, d)
			}
		}
	}
	if d.State != nil {
		d.Retry = d.State.Retry
	}
	c.reportFor(d, errors.Join(checkState(d.State), checkRetry(d.Retry)))
	c.drafts = append(c.drafts, d)
}

// groupNames returns the names of a use: its own, and for an item that of the whole loop.
func (use *Node) groupNames() []string {
	if use == nil {
		return nil
	}
	return slices.Compact([]string{use.ID, use.Label()})
}

// declareUse lets others name a use.
func (c *compiler) declareUse(use *Node) {
	twin := c.holderOf(use.Label())
	if other := c.holderOf(use.ID); other != nil && (other.LoopIndex == nil || other.at != use.at) {
		twin = other
	}
	if twin != nil {
		c.reportTwin(use, twin)
	}
	for _, name := range use.groupNames() {
		if c.groups[name] == nil {
			c.groups[name] = &group{use: use}
		}
	}
}

// holderOf returns a resource or a use that has the name, or nil.
func (c *compiler) holderOf(name string) *Node {
	if drafts := c.named[name]; len(drafts) > 0 {
		return drafts[0].Node
	}
	if g := c.groups[name]; g != nil {
		return g.use
	}
	return nil
}

// lookup returns the resources that a full name stands for.
func (c *compiler) lookup(name string) (_ []*draft, found bool) {
	if g := c.groups[name]; g != nil {
		return g.members, true
	}
	drafts, found := c.named[name]
	return drafts, found || c.empty[name]
}

func (c *compiler) reportTwin(n, twin *Node) {
	// Ids that are not known yet may differ, and those in two uses with one id are no fault of their own.
	if n.scope.address == twin.scope.address && n.scope != twin.scope || n.scope.idsUnknown && strings.Contains(n.ID, "{{") {
		return
	}
	c.reportIn(n.scope, usedTwice(n, twin))
}

func usedTwice(n, twin *Node) error {
	return diag.Errorf(n.at, "the id %q is used twice%s: rename one", n.address().Name, also(twin.at))
}

func checkRetry(r *stream.Retry) error {
	if r != nil && (r.Attempts < 1 || r.IntervalSeconds < 0) {
		return errors.New("retry needs at least one attempt, and an interval that is not negative")
	}
	return nil
}

func checkState(s *stream.State) error {
	if s == nil {
		return nil
	}
	_, err := strconv.Atoi(s.Order)
	switch {
	case s.Function == "":
		return errors.New("a state needs a function")
	case err != nil && s.Order != "" && s.Order != "first" && s.Order != "last":
		return errors.New("order must be a whole number, first or last")
	case strings.Contains(strings.Join(s.OnlyIf, "")+strings.Join(s.Unless, ""), "\x00"):
		return errors.New("onlyif and unless cannot hold a NUL byte")
	}
	return nil
}
