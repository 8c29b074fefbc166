// Package statefile owns the format of state files and of ad hoc commands. It
// translates their states into the resources of a [model.Recipe].
package statefile

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Is reports whether the file at path, which holds doc, is a state file.
func Is(path string, doc value.Value) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".sls", ".zy":
		return true
	case ".json", ".toml":
		return false
	}
	return doc.Kind == value.Map && !slices.ContainsFunc(doc.Fields, func(f value.Field) bool {
		return f.Name == "version" || f.Name == "resources" || f.Name == "recipes"
	})
}

// Load reads the state file at path. It fails only if that is no state file at
// all. Other faults are left in the recipe's Problems.
func Load(files *document.Files, path string, root Root) (*model.Recipe, error) {
	base := filepath.Base(path)
	l := newLoader(strings.TrimSuffix(base, filepath.Ext(base)), path, root)
	l.files = files
	if err := l.visit(path); err != nil {
		return nil, err
	}
	return l.finish(), nil
}

type loader struct {
	files    *document.Files
	root     Root
	recipe   *model.Recipe
	states   []*state
	includes document.Includes
	// members counts the resources that the states come to.
	members int
	// broken holds the IDs of states that could not be read. Referring to one is no further fault.
	broken   map[string]bool
	problems []error
}

func newLoader(name, path string, root Root) *loader {
	return &loader{root: root, recipe: &model.Recipe{Name: name, Path: path}, broken: map[string]bool{}}
}

// report keeps err, and says whether there was none.
func (l *loader) report(err error) bool {
	if err != nil {
		l.problems = append(l.problems, err)
	}
	return err == nil
}

// stop refuses the file for being past a limit.
func (l *loader) stop(at diag.Position, limit int, what string) {
	l.report(diag.Errorf(at, "there are more than %d %s once names and pkgs are expanded: split the file, and list the parts in a bundle", limit, what))
	l.recipe.Partial = true
}

func (l *loader) finish() *model.Recipe {
	if !l.recipe.Partial {
		l.link()
	}
	for _, s := range l.states {
		for _, m := range s.members {
			l.recipe.Resources = append(l.recipe.Resources, m.Resource)
		}
	}
	l.recipe.Problems = errors.Join(l.problems...)
	return l.recipe
}

func (l *loader) visit(path string) error {
	return l.includes.Visit(path, func(absolute string) error { return l.read(path, absolute) })
}

func (l *loader) read(path, absolute string) error {
	doc, err := l.files.Load(path)
	if err != nil {
		return explainJinja(err)
	}
	if err := cmp.Or(recipe.RefusePlaybook(doc), l.recognise(path, doc)); err != nil {
		return err
	}
	if names, _ := doc.Get("include"); names.Kind != value.Null {
		l.include(path, names)
	}
	for _, entry := range doc.Fields {
		switch entry.Name {
		case "include":
		case "targets":
			l.readTargets(entry)
		case "extend":
			l.report(diag.Errorf(entry.At, "extend is not supported: edit the state itself, or attach to it with require_in or watch_in"))
		default:
			l.readID(absolute, entry)
		}
	}
	return nil
}

func (l *loader) recognise(path string, doc value.Value) error {
	version, _ := doc.Get("version")
	switch {
	case doc.Kind == value.Null && l.includes.Nested():
		return nil
	case doc.Kind == value.Null:
		return diag.Errorf(diag.Position{File: path}, "the file is empty: a state file maps IDs to states, such as nginx: {service.running: []}")
	case doc.Kind != value.Map:
		return diag.Errorf(doc.At, "a state file must be a map of IDs to states, not %s", doc.Kind)
	case version.Kind == value.Number || !Is(path, doc):
		return diag.Errorf(doc.At, "this is a recipe or a bundle, but a state file is needed here: give it a .yaml ending, and join the two with a bundle")
	}
	return nil
}

func (l *loader) readTargets(entry value.Field) {
	var targets recipe.Targets
	switch {
	case entry.Value.Kind == value.Null:
	case l.includes.Nested():
		l.report(diag.Errorf(entry.At, "an included file cannot have targets: move them to %s", l.recipe.Path))
	case l.report(field.Decode("targets", entry.Value, &targets)):
		l.recipe.Targets = targets.Record()
		l.recipe.TargetsAt = entry.Value.At
	}
}
