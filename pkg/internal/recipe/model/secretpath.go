package model

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// locateSecret follows a relative path from folder, through no symbolic link. With .. it must
// end inside that folder or inside top, the folder of the file that the command line names.
func locateSecret(top, folder string, v value.Value) (string, error) {
	parts := strings.Split(v.Text, "/")
	climbs := slices.Contains(parts, "..")
	if climbs {
		top, folder = realFolder(top), realFolder(folder)
	}
	path := folder
	for _, part := range parts {
		next := filepath.Join(path, part)
		if info, err := os.Lstat(next); err == nil && next != path && info.Mode()&fs.ModeSymlink != 0 {
			return "", diag.Errorf(v.At, "a secret's path cannot pass through a symbolic link, and %s is one: keep the file itself there", next)
		}
		path = next
	}
	if climbs && !IsInside(top, path) && !IsInside(folder, path) {
		return "", diag.Errorf(v.At, "a secret's path must stay inside %s, the folder of the file on the command line: move the age file there, or name a recipe or bundle higher up", top)
	}
	return path, nil
}

func realFolder(folder string) string {
	if real, err := filepath.EvalSymlinks(folder); err == nil {
		return real
	}
	return folder
}

// IsInside reports whether path lies in or below folder, going by their names alone.
func IsInside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
