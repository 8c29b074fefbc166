package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// components holds the recipes that one recipe uses, directly or not. Each is read once, however often it is used.
type components struct {
	loaded map[string]*model.Recipe
	// open lists those that are being read, as they were named, and real the same without links.
	open, real []string
}

// folderEntry is the file that a use of a folder means.
const folderEntry = "main.yaml"

// isUse reports whether an entry of `resources` is meant as the use of a component.
func isUse(entry value.Value) bool {
	if _, named := entry.Get("use"); named || entry.Has("type") {
		return named
	}
	_, misspelled := diag.NearMiss("use", entry.Names())
	return misspelled || entry.Has("uses")
}

func (l *loader) readUse(f file, declared *model.Resource, entry value.Value) {
	if typ, _ := entry.Get("type"); typ.Kind != value.Null {
		l.report(diag.Errorf(typ.At, "type and use cannot both be set: a resource has a type, and the use of a component has none"))
		entry.Fields = slices.DeleteFunc(slices.Clone(entry.Fields), func(f value.Field) bool { return f.Name == "type" })
	}
	var use Use
	l.report(decodeEntry("a use", entry, &use))
	declared.Sensitive = use.Sensitive
	declared.Use = &model.Use{At: get(entry, "use").At}
	if name := get(entry, "use"); name.IsScalar() {
		component, err := l.component(f, name.Text)
		l.report(diag.Place(name.At, err))
		declared.Use.Component = component
	}
}

// component returns the recipe that a file uses under the given name.
func (l *loader) component(from file, name string) (*model.Recipe, error) {
	switch {
	case l.recipe.Confined:
		return nil, errors.New("recipe text cannot use a component: put everything in the one text, or run a recipe file from the command line")
	case name == "":
		return nil, errors.New("use is empty: name a recipe, or a folder that has a " + folderEntry)
	case strings.Contains(name, "{{"):
		return nil, errors.New("the path of a component is not interpolated: write it out, with a when for each case")
	}
	path := ComponentPath(from.shown, name)
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	all := l.components
	if known := all.loaded[absolute]; known != nil {
		return known, nil
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot find the component %s%s", path, cmp.Or(neighbour(path), " (a relative path starts at the file that names it)"))
	}
	switch start := slices.Index(all.real, realPath(path)); {
	case start >= 0:
		return nil, fmt.Errorf("component cycle: %s -> %s (remove one of these uses)", strings.Join(all.open[start:], " -> "), path)
	case len(all.open) > model.MaxDepth:
		return nil, model.ErrTooDeep
	case slices.Contains([]string{".sls", ".zy"}, filepath.Ext(path)):
		return nil, fmt.Errorf("%s is a state file, and only a recipe can be a component: list it in a bundle", path)
	}
	component, err := all.load(l.files, path)
	if err != nil {
		// Those who use it must hear of the fault, each with the chain of uses that leads there.
		component = &model.Recipe{Path: path, Problems: err, Partial: true}
	}
	if component.Targets != nil {
		return nil, fmt.Errorf("%s has targets, so it cannot be a component: move them to the recipe that uses it", path)
	}
	all.loaded[absolute] = component
	return component, nil
}

func (all *components) load(files *document.Files, path string) (*model.Recipe, error) {
	all.open, all.real = append(all.open, path), append(all.real, realPath(path))
	defer func() { all.open, all.real = all.open[:len(all.open)-1], all.real[:len(all.real)-1] }()
	l := newLoader(files, path)
	l.components = all
	return l.finish(l.visit(path))
}

// ComponentPath returns the file that a use in the given file names.
func ComponentPath(from, name string) string {
	path := model.Locate(filepath.Dir(from), name)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, folderEntry)
	}
	return path
}

func realPath(path string) string {
	absolute, _ := filepath.Abs(path)
	if real, err := filepath.EvalSymlinks(absolute); err == nil {
		return real
	}
	return absolute // reading the file reports the cause
}

// neighbour suggests a file whose name is near that of a missing one.
func neighbour(path string) string {
	entries, _ := os.ReadDir(filepath.Dir(path))
	var names []string
	for _, entry := range entries {
		if strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())) == filepath.Base(path) {
			return fmt.Sprintf(" (did you mean %q?)", entry.Name())
		}
		names = append(names, entry.Name())
	}
	if meant, near := diag.NearMiss(filepath.Base(path), names); near {
		return fmt.Sprintf(" (did you mean %q?)", meant)
	}
	return ""
}
