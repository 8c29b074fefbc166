package command

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/secret"
)

// The bounds of a search, over all its paths.
const (
	maxDepth = 32
	maxFiles = 10_000
)

// findSecrets finds the secrets under paths, and those that the recipes name.
func findSecrets(paths, recipes []string) (*listing, error) {
	l := &listing{Command: "secrets list", Secrets: []*entry{}, Recipes: []string{}, byFile: map[string]*entry{}}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		if _, err := os.Lstat(path); errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("cannot list %s: it does not exist", path)
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			l.walk(path, 0)
		} else {
			l.add(path)
		}
	}
	for _, recipe := range recipes {
		if err := l.addRecipe(recipe); err != nil {
			return nil, err
		}
	}
	for _, e := range l.Secrets {
		// The repository's identity is in use although no recipe names it.
		isIdentity := e.PossibleIdentityFile && e.Status == secret.OK
		e.NotReferenced = len(recipes) > 0 && len(e.ReferencedBy) == 0 && !isIdentity
	}
	slices.SortFunc(l.Secrets, func(a, b *entry) int { return strings.Compare(a.Path, b.Path) })
	return l, nil
}

// walk follows no links, so it cannot loop or leave the folder.
func (l *listing) walk(dir string, depth int) {
	children, err := os.ReadDir(dir)
	if err != nil {
		l.add(dir).Note = new("cannot search this folder: " + secret.Cause(err).Error())
	}
	for _, child := range children {
		path := filepath.Join(dir, child.Name())
		if !child.IsDir() {
			l.files++
		}
		switch {
		case l.files > maxFiles:
			l.Truncated = true
			return
		case child.Name() == ".git":
		case child.IsDir() && depth == maxDepth:
			l.Truncated = true
		case child.IsDir():
			l.walk(path, depth+1)
		case strings.HasSuffix(path, ".age"):
			l.add(path)
		}
	}
}

// add returns the one entry of a file.
func (l *listing) add(path string) *entry {
	file := realPath(path)
	if e := l.byFile[file]; e != nil {
		return e
	}
	h := secret.Inspect(path)
	e := &entry{
		Path: path, Status: h.Status, Armored: h.Armored, ReferencedBy: []reference{},
		PossibleIdentityFile: h.PlainKey || h.Method == secret.ByPassphrase && filepath.Base(path) == secret.RepositoryIdentity,
	}
	if h.Method != "" {
		e.Method = &h.Method
	}
	if h.Method == secret.ByRecipients {
		e.Recipients = &h.Recipients
	}
	if h.Problem != nil {
		e.Note = new(h.Problem.Error())
	}
	l.byFile[file], l.Secrets = e, append(l.Secrets, e)
	return e
}

// realPath resolves the folder of a file, as far as that is possible.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}
