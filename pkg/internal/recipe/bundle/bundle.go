// Package bundle owns the file that lists recipes to run as one invocation.
package bundle

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// File is the format of a bundle.
type File struct {
	Version int      `field:"version,required" range:"1,1" doc:"The version of the format: 1."`
	Name    string   `field:"name" doc:"The name in reports. Defaults to the file's, less its ending."`
	Recipes []string `field:"recipes,required" doc:"Recipes and state files, in the order to run them, relative to this file."`
}

// Bundle is a checked [File].
type Bundle struct {
	Name    string
	Entries []Entry
}

// Entry is one listed recipe, which exists.
type Entry struct {
	// Name is unique in the bundle.
	Name, Path string
	At         diag.Position
}

// Is reports whether doc is meant as a bundle.
func Is(doc value.Value) bool {
	_, listed := doc.Get("recipes")
	_, resources := doc.Get("resources")
	if !listed && doc.Has("version") {
		// Taken as a bundle, a misspelled "recipes" gets the right hint.
		_, listed = diag.Nearest("recipes", doc.Names())
	}
	return listed && !resources
}

// Decode checks doc, the content of the bundle at path. If only some entries are at
// fault it returns the others with the error, so that they can be checked too.
func Decode(path string, doc value.Value) (*Bundle, error) {
	var file File
	if err := field.Decode("the bundle", doc, &file); err != nil {
		return nil, err
	}
	listed, _ := doc.Get("recipes")
	if len(file.Recipes) == 0 {
		return nil, diag.Errorf(listed.At, "the bundle lists no recipes: add one")
	}
	bundle := &Bundle{Name: cmp.Or(file.Name, stem(filepath.Base(path)))}
	var problems []error
	seen := map[string]string{}
	for i, name := range names(file.Recipes) {
		written := file.Recipes[i]
		entry := Entry{Name: name, Path: written, At: listed.Items[i].At}
		if !filepath.IsAbs(written) {
			entry.Path = filepath.Join(filepath.Dir(path), written)
		}
		actual, err := realPath(entry.Path)
		if err != nil {
			problems = append(problems, diag.Errorf(entry.At, "cannot find the recipe %s: %v (paths are relative to the bundle)", entry.Path, errors.Unwrap(err)))
			continue
		}
		if first, twice := seen[actual]; twice {
			problems = append(problems, diag.Errorf(entry.At, "the recipe %s is already listed, as %s: list it once", written, first))
			continue
		}
		seen[actual] = written
		bundle.Entries = append(bundle.Entries, entry)
	}
	return bundle, errors.Join(problems...)
}

func realPath(path string) (string, error) {
	if _, err := os.Stat(path); err != nil {
		return "", err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", &os.PathError{Op: "resolve", Path: path, Err: err}
	}
	return filepath.EvalSymlinks(path)
}

// names calls each recipe by its file's name. Where two would share one, as
// web/main.yaml and db/main.yaml do, they go by their paths.
func names(paths []string) []string {
	uses := map[string]int{}
	for _, path := range paths {
		uses[stem(filepath.Base(path))]++
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		if names[i] = stem(filepath.Base(path)); uses[names[i]] > 1 {
			names[i] = filepath.Clean(path)
		}
	}
	return names
}

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
