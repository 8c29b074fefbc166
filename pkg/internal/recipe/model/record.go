package model

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/syntax/feature"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// records describes the valid recipe for the stream, less what its selection leaves out.
func (e *expander) records() Records {
	kept := e.choose()
	if slices.ContainsFunc(kept, rendersAsAnsible) {
		e.keepUnquoted()
	}
	records := Records{Vars: e.units[0].record, Resources: make([]stream.Resource, len(kept)), Files: e.filesRecord(slices.Concat(kept, e.commandDrafts())), Partial: e.partialRecord(kept)}
	for _, u := range e.units {
		if u.env.Kind != value.Null {
			u.record.Env, e.features[feature.Env] = e.encodeEnv(u), true
		}
	}
	if len(e.program.Backup) > 0 {
		records.Backup = &stream.Backup{Paths: e.program.Backup}
	}
	records.Ignore = e.ignoreRecord()
	needed, notified := map[*scope]bool{}, map[*Handler]bool{}
	need := func(s *scope) {
		for ; s != nil && !needed[s]; s = s.caller() {
			needed[s] = true
		}
	}
	for i, d := range kept {
		records.Resources[i] = e.record(d)
		need(d.scope)
		for _, h := range d.Notify {
			notified[h] = true
		}
	}
	for _, h := range e.program.Handlers {
		// A restart that an earlier run still owes is not for a partial run to make, unless it concerns what was chosen.
		if records.Partial == nil || notified[h] {
			records.Handlers = append(records.Handlers, e.handlerRecord(h))
			need(h.user.scope)
		}
	}
	if records.Partial != nil {
		for _, waiting := range records.Partial.Waiting {
			need(e.scopeOf(waiting.ID))
		}
	}
	if records.Files != nil {
		for _, hidden := range records.Files.Hidden {
			need(e.scopeOf(hidden.ID))
		}
	}
	for _, u := range e.units[1:] {
		if needed[u.scope] {
			records.Uses = append(records.Uses, *u.record)
		}
	}
	return records
}

func (e *expander) handlerRecord(h *Handler) stream.Handler {
	scope, shape := e.withoutOtherHosts(h.user), field.ShapeOf(kind.Program{})
	record := stream.Handler{
		ID: h.ID, Service: h.Service, Action: h.Action, Sensitive: h.Sensitive,
		Check:  e.conceal(e.handlerPlaces[h], "/check", filled(h.check, shape, scope)),
		Verify: e.conceal(e.handlerPlaces[h], "/verify", filled(h.verify, shape, scope)),
	}
	if command := e.commands[h]; command != nil {
		record.Command, record.Retry = e.encodeFields(command, "/command/"), command.Retry
	}
	return record
}

func (e *expander) record(d *draft) stream.Resource {
	r := stream.Resource{
		ID: d.ID, LoopIndex: d.LoopIndex, Type: d.Type, Origin: d.Origin, Sensitive: d.Sensitive, Folder: d.root, Tags: d.tags,
		When: e.conceal(&d.declared.Place, "/when", condition(d.when.get())), Item: e.encodeItem(d, d.Sensitive), With: e.encodeFields(d, "/with/"),
	}
	if d.State != nil {
		r.State = new(*d.State)
	} else if d.Retry != nil {
		r.Retry, e.features[feature.Retry] = d.Retry, true
	}
	if d.State == nil && slices.ContainsFunc(d.links, Link.signals) {
		e.features[feature.RestartOn] = true
	}
	for _, l := range d.links {
		list := l.Kind.list(&r)
		if e.keeps(l) {
			*list = append(*list, l.name())
		} else if l.Kind == OnChange {
			// Leaving it out would make the resource run every time.
			*list = append(*list, l.name()+noItems)
		}
	}
	for _, h := range d.Notify {
		r.Notify = append(r.Notify, h.ID)
	}
	return r
}

func (e *expander) encodeItem(d *draft, hidden bool) json.RawMessage {
	item := d.item.get()
	switch {
	case item.HasUnknown():
		return nil // it belongs to a use that is skipped
	case item.Kind == value.Null || !hidden && !item.HasSensitive():
		return e.encodeData(expr.Literal(item))
	}
	r := e.refer(&d.declared.Place, "/loop", d.declared.Loop.get())
	r.Index = d.LoopIndex
	return r.encode()
}

// encodeFields encodes a `with`, which is written at the given place in its entry.
func (e *expander) encodeFields(d *draft, at string) json.RawMessage {
	whole, brief := e.static.of(d.Node), e.withoutOtherHosts(d.Node)
	brief.Staged = unknown
	with := []byte{'{'}
	for _, f := range d.with.Fields {
		if f.Value.Kind == value.Null {
			continue
		}
		// A skipped resource may name values that do not exist, so filling them in would fail.
		if m, _ := d.shape.Member(f.Name); m.Expression {
			f.Value = condition(f.Value)
		} else if d.Spec != kind.Spec(skipped{}) {
			scope := brief
			if m.Identifier {
				scope = whole
			}
			f.Value = filled(f.Value, m.Shape, scope)
		}
		with = append(appendKey(with, f.Name), e.conceal(&d.declared.Place, at+f.Name, f.Value)...)
	}
	return slices.Clone(append(with, '}')) // without the spare room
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
		v.Kind, v.Unquoted = value.String, false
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
