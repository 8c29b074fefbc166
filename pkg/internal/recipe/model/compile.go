package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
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
	c.static.inventory = records.Inventory.open()
	c.program.inventory = c.static.inventory
	d := newDecoder(files, c.static)
	if records.Vars != nil {
		c.readVars(d, c.root, records.Vars)
	}
	for i := range records.Uses {
		if !c.stopped {
			c.readUse(d, &records.Uses[i])
		}
	}
	c.readFiles(d, records.Files)
	if records.Backup != nil {
		c.declareBackup(c.root, texts(records.Backup.Paths))
	}
	for _, h := range records.Handlers {
		c.readHandler(d, h)
	}
	for i := range records.Resources {
		if !c.stopped {
			c.readResource(d, &records.Resources[i])
		}
	}
	c.readPartial(d, records.Partial)
	c.readUnmanaged(records)
	if d.changed != nil {
		return nil, d.changed
	}
	// What could not be read would only cause more problems.
	if len(c.problems) == 0 {
		c.finish()
	}
	if c.inventoryUse.any && c.static.inventory.Inventory == nil {
		return nil, errNoInventory
	}
	if len(c.problems) > 0 {
		return nil, errors.Join(c.problems...)
	}
	c.identifyDebtors()
	c.program.readings = readingsOf(slices.Concat(c.drafts, c.commandDrafts()))
	for _, n := range c.program.Nodes {
		n.pack()
	}
	return c.program, nil
}

func (c *compiler) readUse(d *decoder, record *stream.Vars) {
	at, valid := address.Scope(record.Scope).Use()
	use := &Node{Subject: stream.Subject{ID: at.ID(), LoopIndex: at.LoopIndex()}, scope: c.scopes[at.Scope]}
	var err error
	switch {
	case !valid:
		err = errors.New("scope must be the address of a use, such as shop or sites[1]/tls")
	case use.scope == nil:
		err = fmt.Errorf("there is no vars record before it for its caller, %s", at.Scope)
	default:
		d.begin(use)
		when, whenErr := d.decode(record.When)
		use.when, err = Maybe(when), errors.Join(whenErr, c.readItem(d, use, record.Item))
	}
	if c.report(about(diag.Position{}, fmt.Sprintf("the vars of %q", record.Scope), err)) {
		c.readVars(d, c.openScope(use), record)
	}
}

func (c *compiler) readVars(d *decoder, s *scope, all *stream.Vars) {
	for _, record := range all.Vars {
		v := &variable{name: record.Name, scope: s, secret: record.Secret, sensitive: record.Sensitive, user: &Node{scope: s}}
		d.begin(v.user)
		d.title = "whatever uses " + v.fullName()
		known, err := c.readVar(d, v, record)
		if !c.report(about(diag.Position{}, fmt.Sprintf("var %q", s.address.ID(v.name)), err)) {
			known, v.expression = unknown, value.Value{}
		}
		c.declareVar(v, known)
	}
	c.settleVars(s)
	d.begin(&Node{scope: s})
	if env, err := d.decode(all.Env); c.report(about(diag.Position{}, "env", err)) {
		c.declareEnv(s, env)
	}
}

func (c *compiler) readVar(d *decoder, v *variable, record stream.Var) (value.Value, error) {
	known, valueErr := d.decode(record.Value)
	expression, expressionErr := d.decode(record.Expression)
	choices, choicesErr := d.decode(record.Choices)
	v.expression, v.sensitive = expression, v.sensitive || expression.HasSensitive()
	if record.From == fromUse && v.scope.use != nil {
		v.user = v.scope.use
	}
	if record.Type != "" {
		v.input = &Input{Type: record.Type, Choices: choices.Items}
	}
	forms := slices.DeleteFunc([]bool{known.Kind != value.Null, expression.Kind != value.Null, v.secret != ""}, func(set bool) bool { return !set })
	switch err := errors.Join(valueErr, expressionErr, choicesErr); {
	case err != nil:
		return known, err
	case len(forms) != 1:
		return known, errors.New("it needs either value or secret, or else an expression")
	case record.Type != "" && InputTypes[record.Type] == value.Null:
		return known, fmt.Errorf("type cannot be %q%s", record.Type, hint(c, record.Type, InputTypes))
	case v.secret != "":
		return known, c.useSecret(v.secret, v.fullName(), diag.Position{})
	}
	return known, nil
}

func (c *compiler) readHandler(d *decoder, record stream.Handler) {
	h := &Handler{ID: record.ID, Action: record.Action, Sensitive: record.Sensitive, user: &Node{scope: c.scopeOf(record.ID)}}
	d.begin(h.user)
	d.title = "the handler " + h.ID
	var checkErr, verifyErr, actionErr error
	h.check, checkErr = d.decode(record.Check)
	h.verify, verifyErr = d.decode(record.Verify)
	unit := value.Text(record.Service)
	if record.Action == commandType && record.Service == "" {
		h.user.Subject, h.user.Retry = stream.Subject{ID: h.ID, Type: commandType, Sensitive: h.Sensitive}, record.Retry
		h.user.with, actionErr = d.decode(record.Command)
		c.commands[h], unit = &draft{Node: h.user}, value.Value{}
	} else {
		actionErr = checkAction(h.Action)
	}
	c.report(about(diag.Position{}, fmt.Sprintf("handler %q", h.ID), errors.Join(checkErr, verifyErr, actionErr, checkRetry(record.Retry), d.checkPositions(h.ID))))
	c.declareHandler(h, unit)
}

func (c *compiler) readResource(dec *decoder, r *stream.Resource) {
	d := &draft{
		Node: &Node{
			Subject: stream.Subject{ID: r.ID, Type: r.Type, LoopIndex: r.LoopIndex, Origin: r.Origin, Sensitive: r.Sensitive},
			State:   r.State, Retry: r.Retry, scope: c.scopeOf(r.ID),
		},
		readable: r.Folder, notify: texts(r.Notify),
	}
	for kind := Require; kind <= Listen; kind++ {
		for _, to := range *kind.list(r) {
			d.links = append(d.links, Link{Kind: kind, To: value.Text(to)})
		}
	}
	dec.begin(d.Node)
	when, whenErr := dec.decode(r.When)
	with, withErr := dec.decode(r.With)
	d.when, d.with = Maybe(when), with
	itemErr := c.readItem(dec, d.Node, r.Item)
	var folderErr error
	if r.Folder != "" && !filepath.IsAbs(r.Folder) {
		folderErr = errors.New("folder must be an absolute path")
	}
	c.reportFor(d, errors.Join(whenErr, withErr, itemErr, folderErr, dec.checkPositions(d.ID)))
	c.declare(d)
}

// readItem gives a resource or a use the item of its loop.
func (c *compiler) readItem(dec *decoder, n *Node, raw json.RawMessage) error {
	item, err := dec.decode(raw)
	if err == nil && item.Kind != value.Null {
		item, err = expr.Interpolate(item, c.static.of(n))
	}
	if err == nil && item.HasUnknown() {
		err = errors.New("item must be known before connecting")
	}
	n.item = Maybe(item)
	return err
}

func texts(all []string) []value.Value {
	values := make([]value.Value, len(all))
	for i, text := range all {
		values[i] = value.Text(text)
	}
	return values
}
