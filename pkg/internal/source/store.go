package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
)

// Progress hears how many bytes of a download have arrived. The total is negative if the server did not say.
type Progress func(done, total int64)

// Store fetches and opens each source once, for all the hosts of a run. The zero value is ready for use.
type Store struct {
	files   once[SHA256, string]
	commits once[Ref, string]
	trees   once[treeKey, *Tree]
	listed  once[treeKey, struct{}]
}

type treeKey struct {
	Ref
	strip   int
	exclude string
}

func keyOf(r Ref, pick Selection) treeKey {
	return treeKey{r, pick.Strip, fmt.Sprintf("%q", pick.Exclude)}
}

// File returns the path on the controller of a source that is one file.
func (s *Store) File(ctx context.Context, r Ref, progress Progress) (string, error) {
	if r.URL == "" {
		return r.Path, nil
	}
	path, err := s.files.do(r.SHA256, func() (string, error) {
		return download(ctx, r.URL, r.SHA256, progress)
	})
	if err != nil {
		return "", fmt.Errorf("cannot download %s: %w", r, err)
	}
	return path, nil
}

// Commit returns the id of the commit that a git source names. It stays the same for the life of the Store.
func (s *Store) Commit(ctx context.Context, r Ref) (string, error) {
	if IsCommit(r.Ref) {
		return strings.ToLower(r.Ref), nil
	}
	commit, err := s.commits.do(r, func() (string, error) {
		return remote(r.Git).find(ctx, r.Ref)
	})
	if err != nil {
		return "", fmt.Errorf("cannot find the commit in %s: %w", r, err)
	}
	return commit, nil
}

// Tree opens a folder, an archive or a commit.
func (s *Store) Tree(ctx context.Context, r Ref, pick Selection, progress Progress) (*Tree, error) {
	return s.trees.do(keyOf(r, pick), func() (*Tree, error) {
		path, err := s.local(ctx, r, progress)
		if err != nil {
			return nil, err
		}
		tree, err := open(ctx, path, pick)
		return tree, unusable(r, err)
	})
}

// Check refuses a folder or an archive of the controller that [Store.Tree] would. It reads none of a folder's files.
func (s *Store) Check(ctx context.Context, r Ref, pick Selection) error {
	if info, err := os.Stat(r.Path); err != nil || !info.IsDir() {
		_, err := s.Tree(ctx, r, pick, nil)
		return err
	}
	_, err := s.listed.do(keyOf(r, pick), func() (struct{}, error) {
		_, err := listFolder(r.Path, pick)
		return struct{}{}, unusable(r, err)
	})
	return err
}

func unusable(r Ref, err error) error {
	if err != nil {
		return fmt.Errorf("cannot use the source %s: %w", r, err)
	}
	return nil
}

// local returns the folder or the archive that holds a tree.
func (s *Store) local(ctx context.Context, r Ref, progress Progress) (string, error) {
	if r.Git == "" {
		return s.File(ctx, r, progress)
	}
	commit, err := s.Commit(ctx, r)
	if err != nil {
		return "", err
	}
	path, err := remote(r.Git).export(ctx, commit)
	if err != nil {
		return "", fmt.Errorf("cannot fetch the commit %.12s of %s: %w", commit, r, err)
	}
	return path, nil
}

func open(ctx context.Context, path string, pick Selection) (*Tree, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, cause(err)
	case info.IsDir():
		return openFolder(ctx, path, pick)
	case !info.Mode().IsRegular():
		return nil, errNoArchive
	}
	tree, err := openArchive(ctx, path, pick)
	if err == nil {
		tree.Modified = info.ModTime()
	}
	return tree, err
}

// cause drops the operation and the path from a system error.
func cause(err error) error {
	if failed, ok := errors.AsType[*os.PathError](err); ok {
		return failed.Err
	}
	return err
}

// once keeps the result for each key. A failure is shared by those who waited for it, and then tried afresh.
type once[K comparable, V any] struct {
	calls sync.Map // K → *call[V]
}

type call[V any] struct{ result func() (V, error) }

func (o *once[K, V]) do(key K, work func() (V, error)) (V, error) {
	shared, _ := o.calls.LoadOrStore(key, &call[V]{sync.OnceValues(work)})
	v, err := shared.(*call[V]).result()
	if err != nil {
		o.calls.CompareAndDelete(key, shared)
	}
	return v, err
}
