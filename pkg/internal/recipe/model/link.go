package model

import (
	"errors"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/stream"
)

// noItems follows the id of an empty loop in the stream, where no record has that id.
const noItems = "[]"

// declare adds a resource under its id and its label.
func (c *compiler) declare(d *draft) {
	if len(c.drafts) == MaxResources {
		c.stop(d.at, "there are more than %d resources once loops are expanded: split the recipe, and list the parts in a bundle", MaxResources)
		return
	}
	c.countEdges(d.at, len(d.links)+len(d.notify))
	c.spend(d.at, d.item.get())
	label, siblings := d.Label(), c.named[d.ID]
	twins := c.named[label]
	if len(siblings) > 0 && (siblings[0].LoopIndex == nil || d.State == nil && siblings[0].at != d.at) {
		twins = siblings
	}
	switch {
	case d.ID == "":
		c.blame(d, errors.New("a resource's id is empty: give it a name"))
	case d.LoopIndex != nil && *d.LoopIndex < 0:
		c.blame(d, errors.New("loop_index counts from 0"))
	case len(twins) > 0:
		c.report(usedTwice(d, twins[0]))
	default:
		c.named[d.ID] = append(siblings, d)
		if label != d.ID {
			c.named[label] = []*draft{d}
		}
	}
	c.blame(d, checkState(d.State))
	c.drafts = append(c.drafts, d)
}

func usedTwice(d, twin *draft) error {
	return diag.Errorf(d.at, "the id %q is used twice%s: rename one", d.ID, also(twin.at))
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
	case s.Retry != nil && (s.Retry.Attempts < 1 || s.Retry.IntervalSeconds < 0):
		return errors.New("retry needs at least one attempt, and an interval that is not negative")
	case strings.Contains(strings.Join(s.OnlyIf, "")+strings.Join(s.Unless, ""), "\x00"):
		return errors.New("onlyif and unless cannot hold a NUL byte")
	}
	return nil
}

func (c *compiler) countEdges(at diag.Position, n int) {
	if c.edges += n; c.edges > MaxEdges {
		c.stop(at, "there are more than %d dependencies once loops are expanded: make one resource depend on the first loop, and the second loop on that", MaxEdges)
	}
}

// link turns the names that a resource uses into edges and handlers.
func (c *compiler) link(d *draft) {
	type name struct {
		kind EdgeKind
		to   string
	}
	seen := map[name]bool{}
	for _, l := range d.links {
		d.OnChange = d.OnChange || l.Kind == OnChange
		targets, found := c.named[l.To.Text]
		if !found && (d.folder != "" || l.Kind != OnChange || !strings.HasSuffix(l.To.Text, noItems)) {
			c.blame(d, diag.Errorf(l.To.At, "%s names %q, but no resource has that id%s", l.Kind.field(d.State), l.To.Text, hint(c, l.To.Text, c.named)))
		}
		if seen[name{l.Kind, l.To.Text}] || c.stopped {
			continue
		}
		seen[name{l.Kind, l.To.Text}] = true
		c.countEdges(d.at, len(targets)-1)
		for _, to := range targets {
			d.Edges = append(d.Edges, Edge{l.Kind, to.Node})
			if l.Kind == Prereq {
				to.Edges = append(to.Edges, Edge{Require, d.Node})
			}
		}
	}
	notified := map[*Handler]bool{}
	for _, id := range d.notify {
		h, found := c.handlers[id.Text]
		if !found {
			c.blame(d, diag.Errorf(id.At, "notify names %q, but no handler has that id%s", id.Text, hint(c, id.Text, c.handlers)))
		} else if !notified[h] {
			notified[h] = true
			d.Notify = append(d.Notify, h)
		}
	}
}

// field names the kind as a recipe does, or a state file.
func (k EdgeKind) field(state *stream.State) string {
	if state == nil {
		return [...]string{Require: "depends_on", OnChange: "on_change"}[k]
	}
	return [...]string{Require: "require", OnChange: "onchanges", Watch: "watch", OnFail: "onfail", Prereq: "prereq", Listen: "listen"}[k]
}

// list returns the list of a record that holds edges of this kind.
func (k EdgeKind) list(r *stream.Resource) *[]string {
	switch {
	case k == Require:
		return &r.DependsOn
	case k == OnChange:
		return &r.OnChange
	case r.State == nil:
		return new([]string)
	}
	return [...]*[]string{Watch: &r.State.Watch, OnFail: &r.State.OnFail, Prereq: &r.State.Prereq, Listen: &r.State.Listen}[k]
}

// waits reports whether the far end of an edge must come first.
func (k EdgeKind) waits() bool { return k != Prereq && k != Listen }
