package model

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/pattern"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// This file holds what audit --unmanaged needs of a recipe beyond its resources.

func (c *compiler) declareIgnored(s *scope, patterns []value.Value) {
	for _, v := range patterns {
		var p pattern.Pattern
		if c.reportIn(s, field.Decode("a pattern of ignore_unmanaged", v, &p)) {
			c.countBytes(v.At, v)
			c.program.Ignore = append(c.program.Ignore, p)
		}
	}
}

func (e *expander) ignoreRecord() *stream.Ignore {
	if len(e.program.Ignore) == 0 {
		return nil
	}
	record := new(stream.Ignore)
	for _, p := range slices.Compact(slices.Sorted(slices.Values(e.program.Ignore))) {
		record.Patterns = append(record.Patterns, string(p))
	}
	return record
}

// leftOutClaims lists what the resources manage that a selection has left out.
func (e *expander) leftOutClaims() (claims []stream.Claim) {
	for _, d := range e.drafts {
		if _, hidden := d.hiddenPath(); d.leftOut && d.Spec != nil && !hidden {
			for _, c := range d.Spec.Claims() {
				claims = append(claims, stream.Claim{Class: c.Class, Name: c.Name, Subtree: c.Hold == kind.OwnedSubtree})
			}
		}
	}
	return claims
}

func (c *compiler) readUnmanaged(records Records) {
	if records.Ignore != nil {
		c.declareIgnored(c.root, texts(records.Ignore.Patterns))
	}
	if records.Partial == nil {
		return
	}
	for _, record := range records.Partial.Claims {
		claim := kind.Claim{Thing: host.Thing{Class: record.Class, Name: record.Name}}
		if record.Subtree {
			claim.Hold = kind.OwnedSubtree
		}
		c.program.LeftOut = append(c.program.LeftOut, claim)
	}
}
