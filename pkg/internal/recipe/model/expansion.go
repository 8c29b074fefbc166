package model

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/feature"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// Expansion is a valid recipe under one set of overrides. Any number of hosts may share it.
type Expansion struct {
	records  Records
	summary  stream.Validated
	secrets  []SecretUse
	features []feature.Name
}

// Summary counts what the recipe holds, each item of a loop as a resource.
func (x *Expansion) Summary() stream.Validated { return x.summary }

// Secrets lists the recipe's references to age files.
func (x *Expansion) Secrets() []SecretUse { return x.secrets }

// Records returns the recipe's records for one execution.
func (x *Expansion) Records(execution stream.Execution) Records {
	r := Records{
		Vars:      &stream.Vars{Execution: execution, Vars: x.records.Vars.Vars},
		Resources: slices.Clone(x.records.Resources),
		Handlers:  slices.Clone(x.records.Handlers),
	}
	if x.records.Backup != nil {
		r.Backup = &stream.Backup{Execution: execution, Paths: x.records.Backup.Paths}
	}
	if x.records.Files != nil {
		r.Files = &stream.Files{Execution: execution, Read: x.records.Files.Read, Named: x.records.Files.Named}
	}
	for i := range r.Resources {
		r.Resources[i].Execution = execution
	}
	for i := range r.Handlers {
		r.Handlers[i].Execution = execution
	}
	return r
}

// All returns the records in the order in which they go into the stream.
func (r Records) All() []stream.Record {
	all := []stream.Record{r.Vars}
	if r.Backup != nil {
		all = append(all, r.Backup)
	}
	for i := range r.Resources {
		all = append(all, &r.Resources[i])
	}
	for i := range r.Handlers {
		all = append(all, &r.Handlers[i])
	}
	if r.Files != nil {
		all = append(all, r.Files)
	}
	return all
}

// Features lists what a stage must have to run the recipe.
func (x *Expansion) Features() []feature.Name { return x.features }

func (e *expander) expansion() *Expansion {
	if len(e.program.Backup) > 0 {
		e.records.Backup = &stream.Backup{Paths: e.program.Backup}
	}
	e.records.Resources = make([]stream.Resource, len(e.drafts))
	for i, d := range e.drafts {
		e.records.Resources[i] = e.record(d, e.places[i])
	}
	scope, shape := expr.Scope{Vars: e.program.vars, Facts: e.facts}, field.ShapeOf(kind.Program{})
	for i, h := range e.program.Handlers {
		e.records.Handlers = append(e.records.Handlers, stream.Handler{
			ID: h.ID, Service: h.Service, Action: h.Action, Sensitive: h.Sensitive,
			Check:  e.conceal(e.handlerPlaces[i], "/check", filled(h.check, shape, scope)),
			Verify: e.conceal(e.handlerPlaces[i], "/verify", filled(h.verify, shape, scope)),
		})
	}
	e.records.Files = e.filesRecord(e.drafts)
	return &Expansion{records: e.records, secrets: e.uses, summary: stream.Validated{
		Recipe: e.recipe.Name, Path: e.recipe.Path, Targets: e.recipe.Targets,
		Resources: len(e.drafts), Handlers: len(e.program.Handlers), Vars: len(e.recipe.Vars),
	}}
}

func (e *expander) record(d *draft, place *Place) stream.Resource {
	r := stream.Resource{
		ID: d.ID, LoopIndex: d.LoopIndex, Type: d.Type, Origin: d.Origin, Sensitive: d.Sensitive, Folder: d.root,
		When: e.conceal(place, "/when", condition(d.when.get())), With: e.encodeWith(d, place),
	}
	if d.item.get().Kind != value.Null && (d.Sensitive || d.item.get().HasSensitive()) {
		item := e.refer(place, "/loop", e.loops[d])
		item.Index = d.LoopIndex
		r.Item = item.encode()
	} else {
		r.Item = encode(expr.Literal(d.item.get()))
	}
	if d.State != nil {
		r.State = new(*d.State)
	}
	for _, l := range d.links {
		list := l.Kind.list(&r)
		if len(e.named[l.To.Text]) > 0 {
			*list = append(*list, l.To.Text)
		} else if l.Kind == OnChange {
			// Leaving it out would make the resource run every time.
			*list = append(*list, l.To.Text+noItems)
		}
	}
	for _, h := range d.Notify {
		r.Notify = append(r.Notify, h.ID)
	}
	return r
}

func (e *expander) encodeWith(d *draft, place *Place) json.RawMessage {
	scope := d.scope(e.program.vars, e.facts, nil)
	scope.Staged = unknown
	with := []byte{'{'}
	for _, f := range d.with.Fields {
		if f.Value.Kind == value.Null {
			continue
		}
		// Filled in, the values that a skipped resource is excused would be faults.
		if m, _ := d.shape.Member(f.Name); m.Expression {
			f.Value = condition(f.Value)
		} else if d.Spec != kind.Spec(skipped{}) {
			f.Value = filled(f.Value, m.Shape, scope)
		}
		with = append(appendKey(with, f.Name), e.conceal(place, "/with/"+f.Name, f.Value)...)
	}
	return append(with, '}')
}

// filled computes what is public in v. What cannot be computed yet stays as it is, for the host stage.
func filled(v value.Value, shape *field.Shape, scope expr.Scope) value.Value {
	if v.Sensitive {
		return v
	}
	if computed, err := expr.Fill(v, scope); err == nil && computed.Kind != value.Null {
		v = computed
	}
	return typed(v, shape)
}

// condition spells a constant condition as JSON does.
func condition(v value.Value) value.Value {
	if v.Sensitive {
		return v
	}
	return typed(v, &field.Shape{Form: field.Boolean})
}

// typed gives each scalar the type that shape reads it as, so that filters see one: a mode is a string, and yes is true.
func typed(v value.Value, shape *field.Shape) value.Value {
	b, isBool := field.ParseBool(v.Text)
	n, notInteger := strconv.Atoi(v.Text)
	switch {
	case shape.Form == field.Boolean && isBool:
		return value.Boolean(b)
	case shape.Form == field.Integer && notInteger == nil:
		return value.Integer(n)
	case v.IsScalar() && (shape.Form == field.Text || shape.OrText):
		v.Kind = value.String
	case shape.Form == field.List:
		v.Items = slices.Clone(v.Items)
		for i, item := range v.Items {
			v.Items[i] = typed(item, shape.Elem)
		}
	case shape.Form == field.Table || shape.Form == field.Record:
		v.Fields = slices.Clone(v.Fields)
		for i, f := range v.Fields {
			if shape.Form == field.Table {
				v.Fields[i].Value = typed(f.Value, shape.Elem)
			} else if m, known := shape.Member(f.Name); known {
				v.Fields[i].Value = typed(f.Value, m.Shape)
			}
		}
	}
	return v
}
