package model

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// Compile validates the records of one execution, which any program may have
// written, as strictly as [Expand] does a recipe. It fails with a [pin.Changed]
// if a sensitive value that they refer to is not as resolve read it.
func Compile(files *document.Files, records Records) (*Program, error) {
	c := newCompiler()
	d := newDecoder(files)
	if records.Vars != nil {
		for _, v := range records.Vars.Vars {
			c.report(about(diag.Position{}, fmt.Sprintf("var %q", v.Name), c.readVar(d, v)))
		}
	}
	d.vars = c.program.vars
	c.readFiles(d, records.Files)
	if records.Backup != nil {
		c.declareBackup(texts(records.Backup.Paths))
	}
	for _, h := range records.Handlers {
		d.begin("the handler " + h.ID)
		check, checkErr := d.decode(h.Check)
		verify, verifyErr := d.decode(h.Verify)
		c.report(about(diag.Position{}, fmt.Sprintf("handler %q", h.ID), errors.Join(checkErr, verifyErr, checkAction(h.Action), d.checkPositions(h.ID, nil))))
		c.declareHandler(&Handler{ID: h.ID, Action: h.Action, Sensitive: h.Sensitive, check: check, verify: verify}, value.Text(h.Service))
	}
	for i := range records.Resources {
		if !c.stopped {
			c.readResource(d, &records.Resources[i])
		}
	}
	if d.changed != nil {
		return nil, d.changed
	}
	// What could not be read would only cause more problems.
	if len(c.problems) == 0 {
		c.finish()
	}
	if len(c.problems) > 0 {
		return nil, errors.Join(c.problems...)
	}
	c.program.readings = readingsOf(c.drafts)
	return c.program, nil
}

func (c *compiler) readVar(d *decoder, record stream.Var) error {
	d.begin("whatever uses vars." + record.Name)
	v, err := d.decode(record.Value)
	switch {
	case err != nil:
	case (v.Kind == value.Null) == (record.Secret == ""):
		err = errors.New("it needs either value or secret")
	case record.Secret != "":
		err = c.useSecret(record.Secret, "vars."+record.Name, diag.Position{})
	}
	if err != nil {
		v = unknown
	}
	v.Sensitive = v.Sensitive || record.Sensitive
	c.declareVar(diag.Position{}, record.Name, v, record.Secret)
	return err
}

func (c *compiler) readResource(dec *decoder, r *stream.Resource) {
	d := &draft{
		Node: &Node{
			Subject: stream.Subject{ID: r.ID, Type: r.Type, LoopIndex: r.LoopIndex, Origin: r.Origin, Sensitive: r.Sensitive},
			State:   r.State,
		},
		readable: r.Folder, notify: texts(r.Notify),
	}
	for kind := Require; kind <= Listen; kind++ {
		for _, to := range *kind.list(r) {
			d.links = append(d.links, Link{Kind: kind, To: value.Text(to)})
		}
	}
	dec.begin(d.Label())
	when, whenErr := dec.decode(r.When)
	with, withErr := dec.decode(r.With)
	item, itemErr := dec.decode(r.Item)
	if itemErr == nil {
		item, itemErr = expr.Interpolate(item, expr.Scope{Vars: c.program.vars})
	}
	if itemErr == nil && item.HasUnknown() {
		itemErr = errors.New("item must be known before connecting")
	}
	d.when, d.with, d.item = Maybe(when), with, Maybe(item)
	var folderErr error
	if r.Folder != "" && !filepath.IsAbs(r.Folder) {
		folderErr = errors.New("folder must be an absolute path")
	}
	c.blame(d, errors.Join(whenErr, withErr, itemErr, folderErr, dec.checkPositions(d.ID, d.Node)))
	c.declare(d)
}

func texts(all []string) []value.Value {
	values := make([]value.Value, len(all))
	for i, text := range all {
		values[i] = value.Text(text)
	}
	return values
}
