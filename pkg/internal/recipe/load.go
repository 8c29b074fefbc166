// Package recipe owns the format of recipes: it reads a file and those that it
// includes into a [model.Recipe]. What they mean is for package model to say.
package recipe

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/diag"
	"github.com/sinter/sinter/pkg/internal/document"
	"github.com/sinter/sinter/pkg/internal/model"
	"github.com/sinter/sinter/pkg/internal/value"
)

const maxIncludeDepth = 64

// Load reads the recipe at path. It fails only if that file is no recipe at
// all. Other faults are left in the recipe's Problems.
func Load(files *document.Files, path string) (*model.Recipe, error) {
	f, err := locate(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return load(files, f, false)
}

// LoadHeld is [Load] for text that files holds, which may refer to no file of the controller.
func LoadHeld(files *document.Files, name string) (*model.Recipe, error) {
	return load(files, file{shown: name, absolute: name, real: name}, true)
}

// file is a document under its three names: for messages, for the stream, and for telling it from others.
type file struct {
	shown, absolute, real string
}

func locate(path string) (file, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return file{}, err
	}
	f := file{shown: path, absolute: absolute, real: absolute}
	// Reading the file reports whatever keeps this from resolving.
	if real, err := filepath.EvalSymlinks(absolute); err == nil {
		f.real = real
	}
	return f, nil
}

type loader struct {
	files    *document.Files
	recipe   *model.Recipe
	open     []file
	loaded   map[string]bool
	problems []error
}

func load(files *document.Files, f file, confined bool) (*model.Recipe, error) {
	doc, err := files.Load(f.shown)
	if err != nil {
		return nil, err
	}
	if err := recognise(f, doc); err != nil {
		return nil, err
	}
	base := filepath.Base(f.shown)
	l := loader{
		files:  files,
		recipe: &model.Recipe{Name: strings.TrimSuffix(base, filepath.Ext(base)), Path: f.shown, Confined: confined},
		loaded: map[string]bool{},
	}
	l.read(f, doc)
	l.recipe.Problems = errors.Join(l.problems...)
	return l.recipe, nil
}

// recognise refuses a document in which a list of faults would only mislead.
func recognise(f file, doc value.Value) error {
	at := doc.At
	at.File = f.shown
	isPlay := func(v value.Value) bool { return v.Has("hosts") || v.Has("tasks") || v.Has("import_playbook") }
	switch {
	case doc.Kind == value.Null:
		return diag.Errorf(at, "the file is empty: a recipe starts with version: 1")
	case slices.ContainsFunc(doc.Items, isPlay):
		return diag.Errorf(at, "this looks like an Ansible playbook, which Sinter does not read: write a recipe, a map with version: 1 and resources")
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
	path := name.Text
	if !filepath.IsAbs(path) {
		path = model.Locate(filepath.Dir(from.shown), path)
	}
	f, err := locate(path)
	if err != nil {
		return diag.Errorf(name.At, "cannot read %s: %v", path, err)
	}
	if start := slices.IndexFunc(l.open, func(open file) bool { return open.real == f.real }); start >= 0 {
		var cycle []string
		for _, open := range l.open[start:] {
			cycle = append(cycle, open.shown)
		}
		return diag.Errorf(name.At, "include cycle: %s -> %s (remove one of these includes)", strings.Join(cycle, " -> "), f.shown)
	}
	if l.loaded[f.real] {
		return nil
	}
	if len(l.open) > maxIncludeDepth {
		return diag.Errorf(name.At, "includes are nested more than %d deep: include these files from one higher up", maxIncludeDepth)
	}
	l.loaded[f.real] = true
	doc, err := l.files.Load(f.shown)
	if err == nil {
		err = recognise(f, doc)
	}
	if err != nil {
		return diag.Place(name.At, err)
	}
	l.read(f, doc)
	return nil
}
