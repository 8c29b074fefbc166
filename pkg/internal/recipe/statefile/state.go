package statefile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/registry"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// state is one module.function under an ID.
type state struct {
	id, function string
	at           diag.Position
	parameters   value.Value
	members      []*member
}

// member is the resource for one name of a state.
type member struct {
	model.Resource
	name value.Value
}

func (s *state) identity() string { return s.function + ":" + s.id }

func (l *loader) readID(file string, entry value.Field) {
	id, body := l.literal(text(entry.Name, entry.At)).Text, entry.Value
	if body.Kind == value.String && strings.Contains(body.Text, ".") {
		body = value.MapOf(value.Field{Name: body.Text, At: body.At})
	}
	if len(body.Fields) == 0 {
		l.broken[id] = true
		l.report(diag.Errorf(entry.At, "the state ID %q must map to a module.function, such as service.running (if this file is a recipe, it needs version: 1)", id))
	}
	for _, call := range body.Fields {
		call, err := longForm(call)
		parameters, flattenErr := flatten(call.Name, call.Value)
		err = cmp.Or(err, checkFunction(call.Name, call.At), flattenErr)
		if !l.report(err) {
			l.broken[id] = true
			continue
		}
		isTemplate := parameters.Has("template")
		for i, p := range parameters.Fields {
			if !isTemplate || fieldOf(p.Name) != "content" {
				parameters.Fields[i].Value = l.literal(p.Value)
			}
		}
		l.add(file, &state{id: id, function: call.Name, at: call.At, parameters: parameters})
	}
}

func checkFunction(name string, at diag.Position) error {
	if _, known := functions[name]; known {
		return nil
	}
	siblings := slices.DeleteFunc(slices.Clone(functionNames), func(f string) bool { return moduleOf(f) != moduleOf(name) })
	if len(siblings) == 0 {
		siblings = functionNames
	}
	return diag.Errorf(at, "unknown module %q%s", name, diag.Hint(name, siblings))
}

// flatten turns a list of one-key maps into one map.
func flatten(name string, list value.Value) (value.Value, error) {
	flat := value.Value{Kind: value.Map, At: list.At}
	if list.Kind != value.List && list.Kind != value.Null {
		return flat, diag.Errorf(list.At, "%s takes a list, not %s: start each entry with a dash, as in - name: value", name, list.Kind)
	}
	var problems []error
	seen := map[string]diag.Position{}
	for _, item := range list.Items {
		switch {
		case len(item.Fields) == 0:
			problems = append(problems, diag.Errorf(item.At, "an entry of %s must be - name: value, with a space after the colon", name))
			continue
		case len(item.Fields) > 1:
			problems = append(problems, diag.Errorf(item.Fields[1].At,
				"an entry of %s has one key: start %q with its own dash, or indent it further if it belongs to %q", name, item.Fields[1].Name, item.Fields[0].Name))
			continue
		}
		entry := item.Fields[0]
		if first, repeated := seen[entry.Name]; repeated {
			problems = append(problems, document.Duplicate(entry.Name, entry.At, first))
			continue
		}
		seen[entry.Name], flat.Fields = entry.At, append(flat.Fields, entry)
	}
	return flat, errors.Join(problems...)
}

func fieldOf(parameter string) string {
	if name, ok := renamed[parameter]; ok {
		return name
	}
	return parameter
}

// add translates a state. One with a fault yields no resource, whose errors would only repeat it.
func (l *loader) add(file string, s *state) {
	if l.members > model.MaxResources {
		return
	}
	list, _ := s.list()
	if l.members += max(1, len(list.Items)); l.members > model.MaxResources {
		l.stop(s.at, model.MaxResources, "states")
		return
	}
	attributes, err := readAttributes(s)
	names, namesErr := s.names()
	err = errors.Join(err, namesErr, s.checkParameters(), s.findSource(l.root))
	f := functions[s.function]
	for i := 0; i < len(names) && err == nil; i++ {
		m := &member{name: names[i].name, Resource: model.Resource{
			Place: model.Place{At: s.at, File: file}, ID: text(s.identity(), s.at), Type: f.typ,
			With: value.Value{Kind: value.Map, At: s.at}, State: new(attributes),
		}}
		if list.Kind != value.Null {
			m.LoopIndex = new(i)
		}
		err = m.translate(f, s.parameters, names[i].version)
		m.TemplateFolder = l.root.holding(file, m.With)
		s.members = append(s.members, m)
	}
	if !l.report(err) {
		s.members, l.broken[s.id] = nil, true
		for _, n := range names {
			l.broken[n.name.Text] = true
		}
	}
	l.states = append(l.states, s)
}

// findSource replaces a salt:// source by its file.
func (s *state) findSource(root Root) (err error) {
	if i := slices.Index(s.parameters.Names(), "source"); i >= 0 {
		source := &s.parameters.Fields[i].Value
		*source, err = root.source(*source)
	}
	return err
}

func (m *member) translate(f function, parameters, version value.Value) error {
	m.set(f.nameField, m.name)
	if f.state != "" {
		m.set("state", value.Text(f.state))
	}
	for _, p := range parameters.Fields {
		if slices.Contains(f.parameters, p.Name) && p.Name != "pkgs" && p.Value.Kind != value.Null {
			m.set(fieldOf(p.Name), p.Value)
		}
	}
	if version.Kind != value.Null {
		m.set("version", version)
	}
	if f.adjust == nil {
		return nil
	}
	return f.adjust(m)
}

func (s *state) checkParameters() error {
	own := append([]string{"name"}, functions[s.function].parameters...)
	known := slices.Concat(own, attributeNames, requisiteNames)
	var problems []error
	for _, p := range s.parameters.Fields {
		if len(problems) == diag.MaxProblems {
			break
		}
		if slices.Contains(known, p.Name) {
			problems = append(problems, s.checkRenamed(p))
			continue
		}
		hint := diag.Hint(p.Name, known)
		if hint == "" {
			hint = diag.Hint("", own)
		}
		problems = append(problems, diag.Errorf(p.At, "unknown parameter %q of %s%s", p.Name, s.function, hint))
	}
	for _, pair := range [][2]string{{"content", "contents"}, {"name", "names"}, {"name", "pkgs"}, {"names", "pkgs"}} {
		problems = append(problems, kind.Exclusive(s.parameters, pair[0], pair[1]))
	}
	return errors.Join(problems...)
}

// checkRenamed checks a parameter whose field has another name, so that the message has the one that was typed.
func (s *state) checkRenamed(p value.Field) error {
	name := fieldOf(p.Name)
	if p.Name == "gid" && s.function == "user.present" {
		name = "group"
	}
	if name == p.Name || p.Value.Kind == value.Null {
		return nil
	}
	spec, _ := registry.Lookup(functions[s.function].typ, s.function)
	return field.DecodeMember(name, p.Name, p.Value, spec)
}

// named is one name of a state. An item of pkgs may give its version.
type named struct{ name, version value.Value }

// list returns the state's names or pkgs, and which of the two it is. With neither it is null.
func (s *state) list() (list value.Value, key string) {
	if key = "pkgs"; s.parameters.Has("names") {
		key = "names"
	}
	list, _ = s.parameters.Get(key)
	return list, key
}

func (s *state) names() ([]named, error) {
	list, key := s.list()
	switch name, _ := s.parameters.Get("name"); {
	case list.Kind == value.Null && name.Kind == value.Null:
		return []named{{name: text(s.id, s.at)}}, nil
	case list.Kind == value.Null:
		return []named{{name: name}}, nil
	case len(list.Items) == 0:
		return nil, diag.Errorf(list.At, "%s must be a list with at least one name, such as [a, b]", key)
	}
	all := make([]named, len(list.Items))
	for i, item := range list.Items {
		switch {
		case item.IsScalar():
			all[i].name = item
		case key == "pkgs" && len(item.Fields) == 1:
			all[i] = named{text(item.Fields[0].Name, item.At), item.Fields[0].Value}
		default:
			return nil, diag.Errorf(item.At, "an item of %s must be a name, not %s", key, item.Kind)
		}
	}
	return all, nil
}
