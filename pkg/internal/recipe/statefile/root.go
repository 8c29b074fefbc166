package statefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

const saltScheme = "salt://"

// Root is the folder that stands for Salt's file root. It is empty if none was given.
type Root string

// Check refuses a root that is no folder.
func (root Root) Check() error {
	if root == "" {
		return nil
	}
	info, err := os.Stat(string(root))
	if err != nil {
		return fmt.Errorf("cannot use --state-root %s: %w", root, errors.Unwrap(err))
	}
	if !info.IsDir() {
		return fmt.Errorf("cannot use --state-root %s: it is not a folder", root)
	}
	return nil
}

// Find returns the file that the operand of state.apply names: a path or, under a root, a dotted name.
func (root Root) Find(operand string) (string, error) {
	if info, err := os.Stat(operand); root == "" || err == nil && !info.IsDir() {
		return operand, nil
	}
	return root.locate(".", value.Text(operand))
}

// holding returns the root's absolute path if the source of a state that is written in file lies under it.
func (root Root) holding(file string, with value.Value) string {
	source, has := with.Get("source")
	if root == "" || !has {
		return ""
	}
	folder, _ := filepath.Abs(string(root))
	if path, _ := filepath.Abs(model.Locate(filepath.Dir(file), source.Text)); !model.IsInside(folder, path) {
		return ""
	}
	return folder
}

// source turns a salt:// source into the absolute path of its file, and leaves any other value as it is.
func (root Root) source(v value.Value) (value.Value, error) {
	path, isSalt := strings.CutPrefix(v.Text, saltScheme)
	switch {
	case !isSalt:
		return v, nil
	case root == "":
		return v, diag.Errorf(v.At, "a salt:// source needs --state-root: give the folder that is Salt's file root")
	case strings.Contains(path, "?"):
		return v, diag.Errorf(v.At, "a salt:// source cannot have a query, such as saltenv: there is only the one --state-root")
	case !filepath.IsLocal(strings.TrimLeft(path, "/")):
		return v, diag.Errorf(v.At, "a salt:// source must name a file under --state-root")
	}
	absolute, err := filepath.Abs(filepath.Join(string(root), path))
	return text(absolute, v.At), diag.Place(v.At, err)
}
