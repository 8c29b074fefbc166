package model

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/feature"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

func (e *expander) expandResource(u *unit, declared *Resource) {
	if e.stopped {
		return
	}
	expandItem := e.expandItem
	if declared.Use != nil {
		expandItem, e.features[feature.Components] = e.expandUse, true
	}
	if declared.Loop.get().Kind == value.Null {
		expandItem(u, declared, declared.LoopIndex, value.Value{})
		return
	}
	if e.mayFold(u, declared) {
		e.fold(u, declared, expandItem)
		return
	}
	list, err := e.loop(u.scope, declared)
	if e.reportIn(u.scope, err); len(list.Items) == 0 {
		e.expandNothing(u, declared)
	}
	for i := 0; i < len(list.Items) && !e.stopped; i++ {
		expandItem(u, declared, new(i), itemOf(list, i))
	}
}

func (e *expander) loop(s *scope, declared *Resource) (value.Value, error) {
	member, user := field.Member{Name: "loop", Identifier: true, Shape: &field.Shape{Form: field.List}}, &Node{scope: s}
	if err := e.checkNames(user, member, declared.Loop.get()); err != nil {
		return value.Value{}, err
	}
	list, err := e.static.inventory.interpolate(declared.Loop.get(), e.static.of(user))
	switch {
	case err != nil:
		return value.Value{}, err
	case list.Kind == value.Unknown, list.HasUnknown() && !e.tolerates(s):
		// Only a var that has been reported, or an input that has no value, is unknown here.
		s.markIDsUnknown()
		return value.Value{}, nil
	case list.Kind != value.List:
		return value.Value{}, diag.Errorf(list.At, `loop must be a list, such as [a, b] or "{{ vars.NAME }}", not %s`, list.Kind)
	case slices.ContainsFunc(list.Items, func(item value.Value) bool { return item.Kind == value.Null }):
		return value.Value{}, diag.Errorf(list.At, "an item of loop is null: give it a value, or remove it")
	}
	return list, nil
}

// itemOf returns an item, which is as sensitive as its list.
func itemOf(list value.Value, i int) value.Value {
	item := list.Items[i]
	item.Sensitive = item.Sensitive || list.Sensitive
	return item
}

// expandNothing lets others name a loop that has no items, and checks what is written out in it.
func (e *expander) expandNothing(u *unit, declared *Resource) {
	d := e.draft(u, declared, new(0), unknown)
	d.when = Maybe(value.Boolean(false))
	// A name that needs an item cannot be checked.
	known := func(written value.Value) (value.Value, bool) {
		v, err := e.identifier(d.Node, "", written)
		return v, err == nil && v.Kind != value.Unknown
	}
	if id, ok := known(declared.ID); ok {
		d.ID = u.address.ID(id.Text)
		e.empty[d.ID] = true
	}
	for _, l := range declared.Links {
		if to, ok := known(l.To); ok {
			d.links = append(d.links, Link{Kind: l.Kind, To: to, scope: u.scope})
		}
	}
	for _, written := range declared.Notify {
		if id, ok := known(written); ok {
			e.findHandler(u.scope, id)
		}
	}
	for _, written := range declared.Tags {
		if tag, ok := known(written); ok {
			d.tags = append(d.tags, tag.Text)
		}
	}
	if d.isUse = declared.Use != nil; d.isUse {
		e.tryComponent(d, declared)
	}
	e.emptyLoops = append(e.emptyLoops, d)
}

func (e *expander) expandItem(u *unit, declared *Resource, index *int, item value.Value) {
	e.declare(e.expandEntry(u, declared, index, item))
}

// expandEntry works out the id and the names of a resource or a use, for one item.
func (e *expander) expandEntry(u *unit, declared *Resource, index *int, item value.Value) *draft {
	d := e.draft(u, declared, index, item)
	if declared.State != nil {
		d.links, d.with = declared.Links, expr.Literal(declared.With)
		return d
	}
	if id, ok := e.name(d.Node, "id", declared.ID); ok {
		d.ID = u.address.ID(id.Text)
	} else if id.Kind == value.Unknown {
		u.markIDsUnknown()
	}
	for _, l := range declared.Links {
		if to, ok := e.name(d.Node, l.Kind.Field(nil), l.To); ok {
			d.links = append(d.links, Link{Kind: l.Kind, To: to, scope: u.scope})
		}
	}
	for _, name := range e.identifiers(d.Node, "notify", declared.Notify) {
		if id, found := e.findHandler(u.scope, name); found {
			d.notify = append(d.notify, id)
		}
	}
	for _, tag := range e.identifiers(d.Node, "a tag", declared.Tags) {
		if tag.Text == "" || strings.ContainsAny(tag.Text, ", \t\n") {
			e.reportIn(u.scope, diag.Errorf(tag.At, "a tag must be one word with no comma, not %s: list each by itself, as in [web, tls]", tag.Describe()))
		}
		d.tags = append(d.tags, tag.Text)
	}
	u.inherit(d)
	return d
}

func (e *expander) draft(u *unit, declared *Resource, index *int, item value.Value) *draft {
	folder := e.home
	if filepath.IsAbs(declared.File) {
		folder = filepath.Dir(declared.File)
	}
	// A file that is included or used from elsewhere has its templates there.
	readable := folder
	if strings.HasPrefix(folder, e.home+"/") {
		readable = e.home
	}
	origin := declared.At
	origin.Column = 0
	return &draft{
		Node: &Node{
			Subject: stream.Subject{
				ID: u.address.ID(declared.ID.Text), Type: declared.Type, LoopIndex: index,
				Origin: origin.String(), Sensitive: declared.Sensitive || u.sensitive,
			},
			State: declared.State, Retry: declared.Retry, scope: u.scope, at: declared.At, when: declared.When, item: Maybe(item), with: declared.With,
		},
		declared: declared, typeAt: declared.TypeAt, folder: folder, readable: cmp.Or(declared.TemplateFolder, readable),
	}
}
