package recipe

import (
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/stream"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// read adds a document to the recipe, after those that it includes.
func (l *loader) read(f file, doc value.Value) {
	// Entries are decoded one by one, so that a fault in one does not hide those of the others.
	var top File
	l.report(field.Decode("the recipe", withoutEntries(doc, "inputs", "resources", "handlers"), &top))
	for _, name := range scalars(get(doc, "include")) {
		if !l.report(l.include(f, name)) {
			l.recipe.Partial = true
		}
	}
	l.readVars(f, doc)
	l.readEnv(f, get(doc, "env"))
	resources := get(doc, "resources").Items
	l.recipe.Resources = slices.Grow(l.recipe.Resources, len(resources))
	for i, entry := range resources {
		l.readResource(f, model.Place{At: entry.At, File: f.absolute, Pointer: "/resources/" + strconv.Itoa(i), Entry: get(entry, "id").Text}, entry)
	}
	for i, entry := range get(doc, "handlers").Items {
		l.readHandler(model.Place{At: entry.At, File: f.absolute, Pointer: "/handlers/" + strconv.Itoa(i), Entry: get(entry, "id").Text}, entry)
	}
	l.recipe.Backup = append(l.recipe.Backup, scalars(get(get(doc, "backup"), "paths"))...)
	l.recipe.Ignore = append(l.recipe.Ignore, scalars(get(doc, "ignore_unmanaged"))...)
	l.recipe.Exports = append(l.recipe.Exports, scalars(get(doc, "exports"))...)
	if top.Targets != nil {
		l.readTargets(get(doc, "targets").At, *top.Targets)
	}
}

func (l *loader) readResource(f file, place model.Place, entry value.Value) {
	if !isUse(entry) {
		entry = l.liftReactions(entry)
	}
	declared := model.Resource{
		Place: place, ID: get(entry, "id"), When: model.Maybe(get(entry, "when")), Loop: model.Maybe(get(entry, "loop")),
		With: get(entry, "with"), Notify: scalars(get(entry, "notify")), Tags: scalars(get(entry, "tags")),
	}
	if isUse(entry) {
		l.readUse(f, &declared, entry)
	} else {
		var r Resource
		l.report(decodeEntry("a resource", entry, &r))
		declared.Type, declared.TypeAt, declared.Sensitive = r.Type, get(entry, "type").At, r.Sensitive
		declared.Retry = l.readRetry(r.Retry)
	}
	for _, kind := range []model.EdgeKind{model.Require, model.OnChange, model.Watch, model.ReloadOn} {
		for _, to := range scalars(get(entry, kind.Field(nil))) {
			declared.Links = append(declared.Links, model.Link{Kind: kind, To: to})
		}
	}
	if onChange := get(entry, "on_change"); onChange.Kind == value.List && len(onChange.Items) == 0 {
		l.report(diag.Errorf(onChange.At, "on_change is empty, so the resource could never run: name a resource, or remove the field"))
	}
	if declared.ID.IsScalar() {
		l.recipe.Resources = append(l.recipe.Resources, declared)
	}
}

// liftReactions moves the fields of [Reactions] out of an entry's `with`.
func (l *loader) liftReactions(entry value.Value) value.Value {
	with, lifted := get(entry, "with"), false
	for _, m := range field.ShapeOf(Reactions{}).Members {
		if v := get(with, m.Name); v.Kind != value.Null && entry.Has(m.Name) {
			l.report(diag.Errorf(v.At, "%s is set both here and beside with: remove one", m.Name))
		} else if v.Kind != value.Null {
			entry.Fields = append(slices.Clone(entry.Fields), value.Field{Name: m.Name, At: v.At, Value: v})
		}
		if slices.Contains(with.Names(), m.Name) {
			with, lifted = without(with, m.Name), true
		}
	}
	if lifted {
		entry.Fields = append(without(entry, "with").Fields, value.Field{Name: "with", At: with.At, Value: with})
	}
	return entry
}

func without(v value.Value, name string) value.Value {
	v.Fields = slices.DeleteFunc(slices.Clone(v.Fields), func(f value.Field) bool { return f.Name == name })
	return v
}

func (l *loader) readRetry(v value.Value) *stream.Retry {
	if v.Kind == value.Null {
		return nil
	}
	retry, err := ReadRetry(v)
	l.report(err)
	return retry
}

// readEnv adds to the recipe's environment. The file that includes another has the last word.
func (l *loader) readEnv(in file, env value.Value) {
	if l.recipe.EnvFiles == nil {
		l.recipe.EnvFiles = map[string]string{}
	}
	for _, f := range env.Fields {
		l.recipe.EnvFiles[f.Name] = in.absolute
		l.recipe.Env = value.Value{Kind: value.Map, At: env.At, Fields: append(without(l.recipe.Env, f.Name).Fields, f)}
	}
}

func (l *loader) readHandler(place model.Place, entry value.Value) {
	// Its programs cannot be decoded before they are interpolated.
	var h struct {
		handler
		Check  value.Value `field:"check"`
		Verify value.Value `field:"verify"`
	}
	l.report(decodeEntry("a handler", entry, &h))
	declared := model.HandlerDeclaration{
		Place: place, ID: get(entry, "id"), Service: get(entry, "service"),
		Action: h.Action, Sensitive: h.Sensitive, Check: h.Check, Verify: h.Verify,
		Command: without(h.Command, "retry"), Retry: l.readRetry(get(h.Command, "retry")),
	}
	switch {
	case entry.Kind != value.Map:
	case entry.Has("command") && (entry.Has("service") || entry.Has("action")):
		l.report(diag.Errorf(h.Command.At, "a handler has either command, or service and action: remove one"))
	case !entry.Has("command") && !entry.Has("service"):
		l.report(diag.Errorf(entry.At, `a handler needs the field "service", or "command": add one`))
	case !entry.Has("command") && !entry.Has("action"):
		l.report(diag.Errorf(entry.At, `a handler needs the field "action": add it`))
	}
	if declared.ID.IsScalar() {
		l.recipe.Handlers = append(l.recipe.Handlers, declared)
	}
}

func (l *loader) readTargets(at diag.Position, targets Targets) {
	if l.includes.Nested() {
		l.report(diag.Errorf(at, "an included file cannot have targets: move them to %s", l.recipe.Path))
		return
	}
	l.recipe.Targets = targets.Record()
	l.recipe.TargetsAt = at
}

// decodeEntry keeps the unknown keys of a sensitive entry out of messages.
func decodeEntry(name string, entry value.Value, into any) error {
	if sensitive, _ := field.ParseBool(get(entry, "sensitive").Text); sensitive {
		return field.DecodePrivate(name, entry, into)
	}
	return field.Decode(name, entry, into)
}

func get(v value.Value, name string) value.Value {
	entry, _ := v.Get(name)
	return entry
}

// scalars returns the items of a list of text, less those that decoding has refused.
func scalars(list value.Value) []value.Value {
	return slices.DeleteFunc(slices.Clone(list.Items), func(v value.Value) bool { return !v.IsScalar() })
}

// withoutEntries empties the named lists and maps of a map.
func withoutEntries(doc value.Value, names ...string) value.Value {
	doc.Fields = slices.Clone(doc.Fields)
	for i, f := range doc.Fields {
		if slices.Contains(names, f.Name) {
			doc.Fields[i].Value.Items, doc.Fields[i].Value.Fields = nil, nil
		}
	}
	return doc
}
