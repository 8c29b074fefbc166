package statefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/diag"
	"github.com/sinter/sinter/pkg/internal/value"
)

const maxIncludeDepth = 64

func (l *loader) include(from string, names value.Value) {
	if names.Kind != value.List {
		l.report(diag.Errorf(names.At, "include must be a list, such as [common, web.nginx], not %s", names.Kind))
	}
	for _, name := range names.Items {
		path, err := locate(filepath.Dir(from), name)
		if err == nil {
			err = l.read(path)
		}
		l.report(diag.Place(name.At, err))
	}
}

func (l *loader) checkNesting(f file) error {
	if start := slices.IndexFunc(l.open, func(open file) bool { return open.real == f.real }); start >= 0 {
		var cycle []string
		for _, open := range l.open[start:] {
			cycle = append(cycle, open.shown)
		}
		return fmt.Errorf("include cycle: %s -> %s (remove one of these includes)", strings.Join(cycle, " -> "), f.shown)
	}
	if len(l.open) > maxIncludeDepth {
		return fmt.Errorf("includes are nested more than %d deep: include these files from one higher up", maxIncludeDepth)
	}
	return nil
}

func hasFileEnding(name string) bool {
	return slices.Contains([]string{".sls", ".zy", ".yaml", ".yml", ".json", ".toml"}, strings.ToLower(filepath.Ext(name)))
}

// locate finds the file for a path, or for a dotted name such as web.nginx.
func locate(folder string, name value.Value) (string, error) {
	switch {
	case !name.IsScalar() || name.Text == "":
		return "", errors.New("an item of include must be a path or a dotted name")
	case filepath.IsAbs(name.Text):
		return name.Text, nil
	case strings.Contains(name.Text, "/") || hasFileEnding(name.Text):
		return filepath.Join(folder, name.Text), nil
	}
	// One leading dot is this folder, and each further one its parent.
	dotted := strings.TrimLeft(name.Text, ".")
	up := strings.Repeat("../", max(0, len(name.Text)-len(dotted)-1))
	stem := filepath.Join(folder, up, strings.ReplaceAll(dotted, ".", "/"))
	candidates := []string{stem + ".sls", stem + ".zy", stem + "/init.sls", stem + "/init.zy"}
	for _, path := range candidates {
		if _, err := os.Lstat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("cannot include %q: there is none of %s", name.Text, strings.Join(candidates, ", "))
}
