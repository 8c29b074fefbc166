package resolver

import (
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

var useKey = lazy.Regexp(`\buses?["']?\s*[:=]\s*["']?([^"',}\n#]*)`)

// usesSensitive reports whether a file, which need not parse, may give a value to a sensitive input of a component.
func usesSensitive(path, text string) bool {
	seen := map[string]bool{}
	for _, use := range useKey().FindAllStringSubmatch(text, -1) {
		if name := strings.TrimSpace(use[1]); !seen[name] {
			if public := publicInputs(path, name); public == nil || slices.Contains(slices.Collect(maps.Values(public)), false) {
				return true
			}
			seen[name] = true
		}
	}
	return false
}

// publicInputs says of each input and var of a component whether it is public. It is nil if that cannot be told.
func publicInputs(path, name string) map[string]bool {
	component, err := recipe.Load(new(document.Files), recipe.ComponentPath(path, name))
	if err != nil || component.Partial {
		return nil
	}
	public := map[string]bool{}
	for _, v := range component.Vars {
		public[v.Name] = !isSensitive(v) && !mayBeMisspelled(component, v)
	}
	return public
}

// mayBeMisspelled reports whether the loader found fault with a declaration, which may have been meant as sensitive.
func mayBeMisspelled(component *model.Recipe, v model.Var) bool {
	return slices.ContainsFunc(diag.Problems(component.Problems), func(p diag.Problem) bool { return strings.Contains(p.Message, " "+v.Name+" ") })
}

// feedsSensitive reports whether the `with` or the `loop` of an entry may hold the value of a component's sensitive input.
func (l layout) feedsSensitive(entry value.Value, f value.Field) bool {
	use, isUse := entry.Get("use")
	if !isUse {
		return entry.Has("uses")
	}
	public, known := l.inputs[use.Text]
	if !known {
		public = publicInputs(l.path, use.Text)
		l.inputs[use.Text] = public
	}
	if public == nil {
		return true
	}
	if !slices.Contains(slices.Collect(maps.Values(public)), false) {
		return false
	}
	// A value that an expression fetches is not written here.
	with, _ := entry.Get("with")
	return slices.ContainsFunc(with.Fields, func(given value.Field) bool {
		fetched := soleExpression().MatchString(given.Value.Text)
		return !public[given.Name] && (f.Name == "with" && !fetched || f.Name == "loop" && strings.Contains(given.Value.Text, "item"))
	})
}

var soleExpression = lazy.Regexp(`^\{\{[\w\s.-]*\}\}$`)
