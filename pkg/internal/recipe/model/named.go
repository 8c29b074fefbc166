package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// This file holds the paths that a recipe names, which the stream carries apart from its resources so that no purge removes them.

// namedBy lists the target's paths that some resources own or produce.
func namedBy(drafts []*draft) []string {
	var paths []string
	for _, d := range drafts {
		paths = append(paths, d.paths()...)
	}
	return paths
}

// hiddenPath returns the path that a sensitive command creates, as it is written. Every other claim is made of identifiers.
func (d *draft) hiddenPath() (value.Value, bool) {
	creates, _ := d.with.Get("creates")
	return creates, creates.Sensitive && len(d.paths()) > 0
}

func (e *expander) encodeNamed(record *stream.Files) {
	var public []string
	for _, d := range e.drafts {
		if path, hidden := d.hiddenPath(); hidden {
			record.Hidden = append(record.Hidden, stream.HiddenPath{
				ID: d.ID, LoopIndex: d.LoopIndex, Item: e.encodeItem(d, true), Path: e.conceal(&d.declared.Place, "/with/creates", path),
			})
		} else {
			public = append(public, d.paths()...)
		}
	}
	slices.Sort(public)
	for _, path := range slices.Compact(public) {
		record.Named = append(record.Named, encode(value.Text(path)))
	}
}

func (c *compiler) readNamed(d *decoder, record *stream.Files) {
	c.program.Named = append(c.program.Named, c.readPaths(d, "a named path", record.Named)...)
	for _, hidden := range record.Hidden {
		n := &Node{Subject: stream.Subject{ID: hidden.ID, LoopIndex: hidden.LoopIndex}, scope: c.scopeOf(hidden.ID)}
		d.begin(n)
		written, err := d.decode(hidden.Path)
		if err = errors.Join(err, c.readItem(d, n, hidden.Item)); err == nil {
			written, err = expr.Interpolate(written, c.static.of(n))
		}
		var path kind.Path
		if err == nil {
			err = field.Decode("creates", written, &path)
		}
		c.report(about(diag.Position{}, fmt.Sprintf("the hidden path of %q", n.Label()), err))
		c.program.Named = append(c.program.Named, string(path))
	}
}
