package source

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sinter/sinter/pkg/internal/process/crash"
)

func openFolder(ctx context.Context, folder string, pick Selection) (*Tree, error) {
	t, err := listFolder(folder, pick)
	if err != nil {
		return nil, err
	}
	return t, t.digestAll(ctx)
}

// listFolder reads no file, so the entries lack their sizes and digests.
func listFolder(folder string, pick Selection) (*Tree, error) {
	// The folder may be a link such as `current`, which may be switched during the run.
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return nil, cause(err)
	}
	t, m := &Tree{folder: folder, prefixes: map[string]string{}}, newManifest(pick)
	if err := t.walk(m, ""); err != nil {
		return nil, err
	}
	t.Entries, err = m.finish()
	return t, err
}

// walk adds what is in a directory of the folder, and follows no link.
func (t *Tree) walk(m *manifest, dir string) error {
	children, err := os.ReadDir(filepath.Join(t.folder, dir))
	if err != nil {
		return unreadable(cmp.Or(dir, "."), err)
	}
	if info, err := os.Stat(filepath.Join(t.folder, dir)); err == nil {
		t.written(info.ModTime())
	}
	for _, child := range children {
		whole := path.Join(dir, child.Name())
		name, err := m.rename(whole)
		if err != nil {
			return err
		}
		if m.Exclude.Match(name) {
			continue
		}
		e := Entry{Name: name, Type: typeOf(child.Type())}
		if e.Type == Link {
			if e.Target, err = os.Readlink(filepath.Join(t.folder, whole)); err != nil {
				return unreadable(whole, err)
			}
		}
		if err = m.charge(e); err == nil && name != "" {
			err = m.add(e)
		}
		if name != whole {
			t.prefixes[name] = strings.TrimSuffix(whole, name)
		}
		if err == nil && child.IsDir() {
			err = t.walk(m, whole)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Tree) written(at time.Time) {
	t.opening.Lock()
	defer t.opening.Unlock()
	if at.After(t.Modified) {
		t.Modified = at
	}
}

// typeOf returns 0 for what a tree cannot hold.
func typeOf(mode fs.FileMode) Type {
	switch mode.Type() {
	case 0:
		return File
	case fs.ModeDir:
		return Directory
	case fs.ModeSymlink:
		return Link
	}
	return 0
}

func unreadable(name string, err error) error {
	return fmt.Errorf("cannot read %q: %w (make it readable, or exclude it)", name, cause(err))
}

// digestAll reads every file, on all processors.
func (t *Tree) digestAll(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var next, total atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(t.Entries)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if e := &t.Entries[i]; e.Type == File {
					if err := crash.Contain(func() error { return t.describe(e, &total) }); err != nil {
						fail(err)
					}
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}

// describe fills in a file's entry, and adds its size to the total.
func (t *Tree) describe(e *Entry, total *atomic.Int64) error {
	file, err := openFile(t.path(*e))
	if err != nil {
		return unreadable(e.Name, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return unreadable(e.Name, err)
	}
	if total.Add(info.Size()) > limits.bytes {
		return errTooLarge()
	}
	t.written(info.ModTime())
	e.Executable = info.Mode()&0o100 != 0
	if e.Size, e.Digest, err = digest(file, nil); err != nil {
		return unreadable(e.Name, err)
	}
	return nil
}
