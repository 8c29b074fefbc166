package command

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sinter/sinter/pkg/internal/fleet/inventory"
	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/bundle"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/recipe/statefile"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// addRecipe notes the secrets that a recipe uses, or the recipes of a bundle, or an inventory.
func (l *listing) addRecipe(path string) error {
	files := new(document.Files)
	if doc, _ := files.Load(path); inventory.Is(doc) {
		return l.addInventory(path, doc)
	}
	members, err := recipesOf(files, path)
	if err != nil {
		return recipeError(path, err)
	}
	for _, member := range members {
		if slices.Contains(l.Recipes, member) {
			continue
		}
		uses, err := secretUses(files, member, path)
		if err != nil {
			return recipeError(member, err)
		}
		l.Recipes = append(l.Recipes, member)
		for _, use := range uses {
			e := l.add(relativeToWorkingDir(use.Path))
			e.ReferencedBy = append(e.ReferencedBy, reference{member, use.User})
		}
	}
	return nil
}

// addInventory notes every secret that an inventory gives a var, whether or not a recipe declares that.
func (l *listing) addInventory(path string, doc value.Value) error {
	if slices.Contains(l.Recipes, path) {
		return nil
	}
	inv, err := inventory.Decode(inventory.Source{File: path}, doc)
	if err != nil {
		return recipeError(path, err)
	}
	l.Recipes = append(l.Recipes, path)
	for _, setting := range inv.Settings() {
		if file, ok := setting.SecretPath(); ok {
			e := l.add(relativeToWorkingDir(model.Locate(filepath.Dir(path), file)))
			e.ReferencedBy = append(e.ReferencedBy, reference{path, setting.Place()})
		}
	}
	return nil
}

func recipesOf(files *document.Files, path string) ([]string, error) {
	doc, err := files.Load(path)
	if err != nil || !bundle.Is(doc) {
		return []string{path}, err
	}
	b, err := bundle.Decode(path, doc)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range b.Entries {
		paths = append(paths, entry.Path)
	}
	return paths, nil
}

// secretUses lists those of the recipe at path. Named is the file on the command line, which may be a bundle.
func secretUses(files *document.Files, path, named string) ([]model.SecretUse, error) {
	doc, err := files.Load(path)
	if err != nil {
		return nil, err
	}
	usesOf := func(r *model.Recipe, err error) ([]model.SecretUse, error) {
		if err != nil {
			return nil, err
		}
		if named != path {
			r.Bundle = named
		}
		return model.SecretUses(r)
	}
	if !statefile.Is(path, doc) {
		return usesOf(recipe.Load(files, path))
	}
	// There is no --state-root here, so a secret counts as used under any root with which the file is valid.
	var all []model.SecretUse
	var failures []error
	roots := append(rootsAround(path), "")
	for _, root := range roots {
		uses, err := usesOf(statefile.Load(files, path, root))
		if err != nil {
			failures = append(failures, err)
			continue
		}
		earlier := all
		for _, use := range uses {
			if !slices.Contains(earlier, use) {
				all = append(all, use)
			}
		}
	}
	if len(failures) == len(roots) {
		// The root with the fewest problems is the likeliest.
		return nil, slices.MinFunc(failures, func(a, b error) int { return len(diag.Problems(a)) - len(diag.Problems(b)) })
	}
	return all, nil
}

// rootsAround lists the folders that hold a state file, nearest first.
func rootsAround(path string) []statefile.Root {
	folder, _ := filepath.Abs(filepath.Dir(path))
	roots := []statefile.Root{statefile.Root(folder)}
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		roots = append(roots, statefile.Root(filepath.Dir(folder)))
	}
	return roots
}

// recipeError refuses to guess: a secret wrongly listed as unused might be deleted.
func recipeError(path string, err error) error {
	return fmt.Errorf("cannot tell which secrets %s uses: %w", path, &diag.Problems(err)[0])
}

// relativeToWorkingDir shortens an absolute path that is under the working directory.
func relativeToWorkingDir(path string) string {
	if here, err := filepath.Abs("."); err == nil {
		if short, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(short) {
			return short
		}
	}
	return path
}
