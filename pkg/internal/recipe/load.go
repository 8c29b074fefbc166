// Package recipe owns the format of recipes: it reads a file and those that it
// includes or uses into a [model.Recipe]. What they mean is for package model to say.
package recipe

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Load reads the recipe at path. It fails only if that file is no recipe at
// all. Other faults are left in the recipe's Problems.
func Load(files *document.Files, path string) (*model.Recipe, error) {
	return (&components{loaded: map[string]*model.Recipe{}}).load(files, path)
}

// LoadHeld is [Load] for text that files holds, which may refer to no file of the controller.
func LoadHeld(files *document.Files, name string) (*model.Recipe, error) {
	l := newLoader(files, name)
	l.recipe.Confined = true
	return l.finish(l.load(file{shown: name, absolute: name}))
}

// file is a document under its names for messages and for the stream.
type file struct{ shown, absolute string }

type loader struct {
	files      *document.Files
	recipe     *model.Recipe
	includes   document.Includes
	components *components
	problems   []error
}

func newLoader(files *document.Files, path string) *loader {
	base := filepath.Base(path)
	return &loader{files: files, recipe: &model.Recipe{Name: strings.TrimSuffix(base, filepath.Ext(base)), Path: path}}
}

func (l *loader) finish(fatal error) (*model.Recipe, error) {
	if fatal != nil {
		return nil, fatal
	}
	l.recipe.Problems = errors.Join(l.problems...)
	return l.recipe, nil
}

func (l *loader) visit(path string) error {
	return l.includes.Visit(path, func(absolute string) error { return l.load(file{path, absolute}) })
}

func (l *loader) load(f file) error {
	doc, err := l.files.Load(f.shown)
	if err == nil {
		err = recognise(f, doc)
	}
	if err == nil {
		l.read(f, doc)
	}
	return err
}

// RefusePlaybook fails if doc is an Ansible playbook.
func RefusePlaybook(doc value.Value) error {
	if slices.ContainsFunc(doc.Items, func(v value.Value) bool { return v.Has("hosts") || v.Has("tasks") || v.Has("import_playbook") }) {
		return diag.Errorf(doc.At, "this looks like an Ansible playbook, which Sinter does not read: write a recipe, a map with version: 1 and resources")
	}
	return nil
}

// recognise refuses a document in which a list of faults would only mislead.
func recognise(f file, doc value.Value) error {
	at := doc.At
	at.File = f.shown
	if err := RefusePlaybook(doc); err != nil {
		return err
	}
	switch {
	case doc.Kind == value.Null:
		return diag.Errorf(at, "the file is empty: a recipe starts with version: 1")
	case doc.Kind != value.Map:
		return diag.Errorf(at, "a recipe must be a map with version: 1 and resources, not %s", doc.Kind)
	case doc.Has("recipes") && !doc.Has("resources"):
		return diag.Errorf(at, "this is a bundle, but a recipe is needed here: name one of its recipes")
	}
	if version, _ := doc.Get("version"); version.Kind != value.Null && version.Text != "1" {
		return diag.Errorf(version.At, "version is %s, but this Sinter reads only version 1", version.Describe())
	}
	return nil
}

// report keeps err, and says whether there was none.
func (l *loader) report(err error) bool {
	if err != nil {
		l.problems = append(l.problems, err)
	}
	return err == nil
}

func (l *loader) include(from file, name value.Value) error {
	switch {
	case l.recipe.Confined:
		return diag.Errorf(name.At, "recipe text cannot use include: put everything in the one text")
	case name.Text == "":
		return diag.Errorf(name.At, "an item of include is empty: name a file")
	}
	return diag.Place(name.At, l.visit(model.Locate(filepath.Dir(from.shown), name.Text)))
}
