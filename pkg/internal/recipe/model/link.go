package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/stream"
)

// noItems follows a name in on_change that no record has: that of an empty loop, or of what was left out.
const noItems = "[]"

func (c *compiler) countEdges(at diag.Position, n int) {
	if c.edges += n; c.edges > MaxEdges {
		c.stop(at, "there are more than %d dependencies once loops and components are expanded: make one resource depend on the first loop, and the second loop on that", MaxEdges)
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
		targets, found := c.lookup(l.name())
		if !found && (d.folder != "" || l.Kind != OnChange || !strings.HasSuffix(l.To.Text, noItems)) {
			c.reportDangling(d, l)
		}
		if seen[name{l.Kind, l.name()}] || c.stopped {
			continue
		}
		seen[name{l.Kind, l.name()}] = true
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
			c.reportFor(d, diag.Errorf(id.At, "notify names %q, but no handler has that id%s", id.Text, hint(c, id.Text, c.handlers)))
		} else if !notified[h] {
			notified[h] = true
			d.Notify = append(d.Notify, h)
		}
	}
}

func (c *compiler) reportDangling(d *draft, l Link) {
	s := cmp.Or(l.scope, c.root)
	switch {
	case s.idsUnknown && c.tolerates(s):
		return // it may be one of the ids that are not known yet
	case s.idsUnknown && len(c.problems) > 0 && strings.Contains(l.To.Text, "/"):
		return // it may lie in a component that could not be expanded
	case s.use != nil && c.dangling[l.To.At]:
		return // another use has had the same fault
	}
	c.dangling[l.To.At] = true
	advice := ""
	first, rest, inner := strings.Cut(l.To.Text, "/")
	if caller := s.caller(); caller != nil && c.holderOf(caller.address.ID(l.To.Text)) != nil {
		advice = " here (a component sees none of its caller's ids: put that on the use)"
	} else if g := c.groups[s.address.ID(first)]; inner && g != nil && g.use.LoopIndex != nil && g.use.ID == s.address.ID(first) {
		advice = fmt.Sprintf(" (%s has a loop: name one item, as in %q, or %q for all of it)", first, g.use.address().Inside().ID(rest)[len(s.address.ID("")):], first)
	} else if c.hints < maxHints {
		visible := map[string]bool{}
		for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(c.named)), maps.Keys(c.groups)) {
			if name, inside := strings.CutPrefix(name, s.address.ID("")); inside {
				visible[name] = true
			}
		}
		advice = hint(c, l.To.Text, visible)
	}
	err := diag.Errorf(l.To.At, "%s names %q, but no resource has that id%s", l.Kind.Field(d.State), l.To.Text, advice)
	c.reportIn(s, about(d.at, fmt.Sprintf("resource %q", d.Label()), err))
}

// Field names the kind as a recipe does, or a state file.
func (k EdgeKind) Field(state *stream.State) string {
	if state == nil {
		return [...]string{Require: "depends_on", OnChange: "on_change", Watch: "restart_on", ReloadOn: "reload_on"}[k]
	}
	return [...]string{Require: "require", OnChange: "onchanges", Watch: "watch", ReloadOn: "reload_on", OnFail: "onfail", Prereq: "prereq", Listen: "listen"}[k]
}

// list returns the list of a record that holds edges of this kind.
func (k EdgeKind) list(r *stream.Resource) *[]string {
	switch {
	case k == Require:
		return &r.DependsOn
	case k == OnChange:
		return &r.OnChange
	case k == ReloadOn:
		return &r.ReloadOn
	case k == Watch && r.State == nil:
		return &r.RestartOn
	case r.State == nil:
		return new([]string)
	}
	return [...]*[]string{Watch: &r.State.Watch, OnFail: &r.State.OnFail, Prereq: &r.State.Prereq, Listen: &r.State.Listen}[k]
}

// waits reports whether the far end of an edge must come first.
func (k EdgeKind) waits() bool { return k != Prereq && k != Listen }
