package model

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

const (
	// A hint searches all names, so only the first problems get one.
	maxHints = 50
	// A loop is checked no further once this many of its items have only repeated a problem.
	// A place in a component gets as many messages at most, however often it is used.
	maxRepeats = 3
)

// findings collects what is wrong with a recipe or a stream.
type findings struct {
	problems []error
	warnings []diag.Problem
	reported map[diag.Problem]bool
	// placed counts the problems at each place in a component.
	placed map[diag.Position]int
	// dangling holds the places of names that lead nowhere.
	dangling map[diag.Position]bool
	hints    int
	// stopped says that a limit has been reached.
	stopped bool
}

// report keeps each problem in err once, since all items of a loop tend to
// have the same. It says whether there was none.
func (c *compiler) report(err error) bool { return c.reportIn(c.root, err) }

// reportIn is [compiler.report] for what is written in a scope. It adds the chain of uses that led there.
func (c *compiler) reportIn(s *scope, err error) bool {
	for _, p := range diag.Problems(err) {
		if c.reported[p] || c.stopped || c.exhausted(s, p.At) {
			continue
		}
		c.reported[p] = true
		if s.use != nil {
			c.placed[p.At]++
			p.Message += s.chain()
		}
		c.problems = append(c.problems, &p)
		if len(c.problems) == diag.MaxProblems {
			c.stop(diag.Position{File: p.At.File}, "stopped after %d problems", diag.MaxProblems)
		}
	}
	return err == nil
}

// exhausted reports whether enough has been said about a place in a component.
func (c *compiler) exhausted(s *scope, at diag.Position) bool {
	return s.use != nil && at.File != "" && c.placed[at] >= maxRepeats
}

// reportFor reports the problems of a resource, by position or else by name.
func (c *compiler) reportFor(d *draft, err error) bool {
	if err == nil {
		return true
	}
	return c.reportIn(d.scope, about(d.at, fmt.Sprintf("resource %q", d.Label()), err))
}

// about places problems, and names their subject where it has no position, as in a stream.
func about(at diag.Position, subject string, err error) error {
	if at.File != "" {
		return diag.Place(at, err)
	}
	var named []error
	for _, p := range diag.Problems(err) {
		named = append(named, diag.Errorf(p.At, "%s: %s", subject, p.Message))
	}
	return errors.Join(named...)
}

// stop refuses the recipe for being past a limit.
func (c *compiler) stop(at diag.Position, format string, args ...any) {
	if !c.stopped {
		c.problems, c.stopped = append(c.problems, diag.Errorf(at, format, args...)), true
	}
}

// hint suggests the nearest of a map's keys.
func hint[V any](c *compiler, name string, valid map[string]V) string {
	if c.hints == maxHints {
		return ""
	}
	c.hints++
	return diag.Hint(name, slices.Sorted(maps.Keys(valid)))
}

// also says where the other of two declarations is, if that is known.
func also(at diag.Position) string {
	if at.File == "" {
		return ""
	}
	return " (also at " + at.String() + ")"
}
