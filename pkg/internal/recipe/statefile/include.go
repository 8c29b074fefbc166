package statefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

func (l *loader) include(from string, names value.Value) {
	if names.Kind != value.List {
		l.report(diag.Errorf(names.At, "include must be a list, such as [common, web.nginx], not %s", names.Kind))
	}
	for _, name := range names.Items {
		path, err := l.root.locate(filepath.Dir(from), name)
		if err == nil {
			err = l.visit(path)
		}
		if !l.report(diag.Place(name.At, err)) {
			l.recipe.Partial = true
		}
	}
}

func hasFileEnding(name string) bool {
	return slices.Contains([]string{".sls", ".zy", ".yaml", ".yml", ".json", ".toml"}, strings.ToLower(filepath.Ext(name)))
}

// locate finds the file for a path, or for a dotted name such as web.nginx.
// Both start at folder, but for a name with no leading dot if there is a root.
func (root Root) locate(folder string, name value.Value) (string, error) {
	switch {
	case !name.IsScalar() || name.Text == "":
		return "", errors.New("an item of include must be a path or a dotted name")
	case strings.Contains(name.Text, "/") || hasFileEnding(name.Text):
		return model.Locate(folder, name.Text), nil
	}
	// One leading dot is this folder, and each further one its parent.
	dotted := strings.TrimLeft(name.Text, ".")
	advice := ""
	switch {
	case dotted != name.Text:
	case root != "":
		folder = string(root)
	default:
		advice = " (if the name starts at Salt's file root, give that as --state-root)"
	}
	up := strings.Repeat("../", max(0, len(name.Text)-len(dotted)-1))
	stem := model.Locate(folder, up+strings.ReplaceAll(dotted, ".", "/"))
	candidates := []string{stem + ".sls", stem + ".zy", stem + "/init.sls", stem + "/init.zy"}
	for _, path := range candidates {
		if _, err := os.Lstat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("cannot include %q: there is none of %s%s", name.Text, strings.Join(candidates, ", "), advice)
}
