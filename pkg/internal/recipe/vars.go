package recipe

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// readVars adds a document's inputs, vars and computed vars.
func (l *loader) readVars(f file, doc value.Value) {
	place := func(key string, entry value.Field) model.Place {
		return model.Place{At: entry.At, File: f.absolute, Pointer: "/" + key + "/" + document.EscapePointer(entry.Name)}
	}
	for _, entry := range get(doc, "inputs").Fields {
		l.readInput(place("inputs", entry), entry)
	}
	for _, entry := range get(doc, "vars").Fields {
		l.readVar(place("vars", entry), entry)
	}
	for _, entry := range get(doc, "computed").Fields {
		l.recipe.Computed = append(l.recipe.Computed, model.Var{Place: place("computed", entry), Name: entry.Name, Value: entry.Value})
	}
}

func (l *loader) readInput(place model.Place, entry value.Field) {
	var input Input
	if entry.Value.Kind != value.Map {
		l.report(diag.Errorf(entry.At, "the input %q must be a map, such as {type: string} or {type: number, default: 80}", entry.Name))
	} else {
		l.report(decodeEntry("the input "+entry.Name, entry.Value, &input))
	}
	v := model.Var{
		Place: place, Name: entry.Name, Value: input.Default, Sensitive: input.Sensitive,
		Input: &model.Input{Type: input.Type, Choices: input.Choices, Description: input.Description},
	}
	v.Pointer += "/default"
	if choices := get(entry.Value, "choices"); choices.Kind == value.List && len(choices.Items) == 0 {
		l.report(diag.Errorf(choices.At, "choices is empty, so no value would do: list some, or remove the field"))
	}
	l.recipe.Vars = append(l.recipe.Vars, v)
}

func (l *loader) readVar(place model.Place, entry value.Field) {
	v := model.Var{Place: place, Name: entry.Name, Value: entry.Value}
	if names := entry.Value.Names(); slices.Contains(names, "value") || slices.Contains(names, "secret") {
		var long Var
		l.report(field.DecodePrivate("the var "+entry.Name, entry.Value, &long))
		v.Value, v.Secret, v.Sensitive = long.Value, get(entry.Value, "secret"), long.Sensitive
		v.Pointer += "/value"
		if v.Secret.Kind != value.Null && entry.Value.Has("sensitive") && !long.Sensitive {
			l.report(diag.Errorf(get(entry.Value, "sensitive").At, "a secret var is always sensitive: remove the field sensitive"))
		}
	} else if sensitive, _ := field.ParseBool(get(entry.Value, "sensitive").Text); sensitive {
		// Taken as a plain map, a misspelled long form would put its value in the stream.
		l.report(diag.Errorf(entry.At, "the var %q has sensitive: true but no value: write {value: …, sensitive: true}, or put a plain map under value", entry.Name))
	}
	l.recipe.Vars = append(l.recipe.Vars, v)
}
