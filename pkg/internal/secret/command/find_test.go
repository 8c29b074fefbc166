package command

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func touch(t *testing.T, path string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
}

func wantFound(t *testing.T, dir string, secrets int, truncated bool) {
	t.Helper()
	l, err := findSecrets([]string{dir}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(l.Secrets) != secrets || l.Truncated != truncated {
		t.Errorf("found %d, truncated %t; want %d, %t", len(l.Secrets), l.Truncated, secrets, truncated)
	}
}

func TestASearchSaysWhenItStoppedDescending(t *testing.T) {
	dir := t.TempDir()
	touch(t, dir+strings.Repeat("/d", maxDepth)+"/deepest.age")
	wantFound(t, dir, 1, false)
	touch(t, dir+strings.Repeat("/d", maxDepth+1)+"/beyond.age")
	wantFound(t, dir, 1, true)
}

func TestASearchSaysWhenItStoppedCounting(t *testing.T) {
	dir := t.TempDir()
	first := filepath.Join(dir, "folders", "do", "not", "count", "0.age")
	touch(t, first)
	for i := 1; i < maxFiles; i++ {
		if err := os.Link(first, filepath.Join(dir, strconv.Itoa(i)+".age")); err != nil {
			t.Fatal(err)
		}
	}
	wantFound(t, dir, maxFiles, false)
	touch(t, filepath.Join(dir, "beyond.age"))
	wantFound(t, dir, maxFiles, true)
}

func TestANamedLinkToNothingIsListed(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link.age")
	if err := os.Symlink("gone", link); err != nil {
		t.Fatal(err)
	}
	wantFound(t, link, 1, false)
}
