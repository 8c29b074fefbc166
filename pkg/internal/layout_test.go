package internal

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers says which other folders each folder may import. The design is in docs/architecture.md.
var layers = map[string]string{
	"syntax":  "",
	"process": "syntax",
	"usage":   "syntax process",
	"source":  "syntax process",
	"lang":    "syntax",
	"target":  "syntax process source",
	"kind":    "syntax process source lang target",
	"recipe":  "syntax process source lang target kind secret",
	"engine":  "syntax process source target kind recipe secret",
	"fleet":   "syntax process source lang target kind recipe secret engine usage capture",
	"output":  "syntax process",
	"secret":  "syntax process usage recipe fleet",
	"capture": "syntax process target kind recipe secret usage",
	"schema":  "syntax kind recipe fleet output",
	"mcp":     "syntax process usage source lang target kind recipe engine capture fleet output",
}

// imports calls visit for each import of an internal package by a file that is no test.
func imports(t *testing.T, visit func(file, imported string)) {
	err := filepath.WalkDir(".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			if _, imported, ours := strings.Cut(path, "/sinter/pkg/internal/"); ours {
				visit(filepath.ToSlash(file), imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func folder(path string) string {
	top, _, _ := strings.Cut(path, "/")
	return top
}

func TestImportsPointOneWay(t *testing.T) {
	imports(t, func(file, imported string) {
		from, to := folder(file), folder(imported)
		if from != to && !slices.Contains(strings.Fields(layers[from]), to) {
			t.Errorf("%s imports %s, but %s may use only: %s", file, imported, from, layers[from])
		}
	})
}

func TestEveryFolderHasItsPlace(t *testing.T) {
	const maxFolders = 15
	if len(layers) > maxFolders {
		t.Errorf("there are %d folders, and a reader takes in %d", len(layers), maxFolders)
	}
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if _, placed := layers[entry.Name()]; entry.IsDir() && !placed {
			t.Errorf("%s is not among the layers", entry.Name())
		}
	}
}
