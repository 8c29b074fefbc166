package model

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/service"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// partialRecord says how much was left out, and which of that a change to the rest makes due.
func (e *expander) partialRecord(kept []*draft) *stream.Partial {
	s := e.recipe.Selection
	if s == nil {
		return nil
	}
	record := &stream.Partial{Tags: s.Tags, SkipTags: s.SkipTags, Only: s.Only, Selected: len(kept), LeftOut: len(e.drafts) - len(kept), Claims: e.leftOutClaims()}
	for _, d := range e.drafts {
		if !d.leftOut || d.off {
			continue
		}
		for _, claim := range d.sensitiveClaims() {
			record.SensitivePaths = append(record.SensitivePaths, encode(value.Text(claim.Name)))
		}
		waiting := stream.Waiting{ID: d.ID, LoopIndex: d.LoopIndex}
		unit, restarts := d.Spec.(kind.Service)
		restarts = restarts && unit.Restartable()
		for _, l := range d.links {
			switch {
			case l.Kind == Require || !e.keeps(l):
			case l.Kind == OnChange:
				waiting.OnChange = append(waiting.OnChange, l.name())
			case restarts && (l.Kind == Watch || l.Kind == Listen):
				waiting.RestartOn = append(waiting.RestartOn, l.name())
			case restarts && l.Kind == ReloadOn:
				waiting.ReloadOn = append(waiting.ReloadOn, l.name())
			}
		}
		if waiting.RestartOn != nil || waiting.ReloadOn != nil {
			waiting.Service = unit.Handler(kind.Restart, false).Service
		} else if waiting.OnChange == nil {
			continue
		}
		if waiting.Item = e.encodeItem(d, d.Sensitive); d.State != nil && d.LoopIndex != nil {
			waiting.Item = encode(expr.Literal(d.distinction()))
		}
		record.Waiting = append(record.Waiting, waiting)
	}
	return record
}

// keeps reports whether any of the resources that a link names are to run.
func (e *expander) keeps(l Link) bool {
	targets, _ := e.lookup(l.name())
	return slices.ContainsFunc(targets, func(d *draft) bool { return !d.leftOut })
}

// readPartial takes in what matters of the resources that were left out. Each node gets the keys of those that a change to it makes due.
func (c *compiler) readPartial(dec *decoder, record *stream.Partial) {
	if record == nil {
		return
	}
	for _, path := range c.readPaths(dec, "a sensitive path", record.SensitivePaths) {
		c.program.leftOutSensitive = append(c.program.leftOutSensitive, kind.PathClaim(path, host.File))
	}
	for _, waiting := range record.Waiting {
		n := &Node{Subject: stream.Subject{ID: waiting.ID, LoopIndex: waiting.LoopIndex}, scope: c.scopeOf(waiting.ID)}
		dec.begin(n)
		c.report(about(diag.Position{}, fmt.Sprintf("the waiting resource %q", n.Label()), c.readItem(dec, n, waiting.Item)))
		keys := n.keys().list()
		c.eachNamed(waiting.OnChange, func(d *draft) { d.Owes = append(d.Owes, keys...) })
		for i, names := range [][]string{waiting.RestartOn, waiting.ReloadOn} {
			signal := service.Handler(waiting.Service, [...]string{kind.Restart, kind.Reload}[i], false)
			c.eachNamed(names, func(d *draft) { d.OwesServices = append(d.OwesServices, &signal) })
		}
	}
}

func (c *compiler) eachNamed(names []string, visit func(*draft)) {
	for _, name := range names {
		targets, _ := c.lookup(name)
		if c.countEdges(diag.Position{}, len(targets)); c.stopped {
			return
		}
		for _, d := range targets {
			visit(d)
		}
	}
}
