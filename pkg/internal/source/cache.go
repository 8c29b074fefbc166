package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	// cacheVersion names the layout: a download is sha256-HEX, and a commit is the archive git-ID.tar.
	cacheVersion = "v1"
	// An entry that is being made has a locked file with this suffix, and perhaps a folder to work in.
	partSuffix, workSuffix = ".part", ".work"
	// keptUnused is how long an entry stays after its last use.
	keptUnused = 30 * 24 * time.Hour
)

// cached returns the path of an entry of the cache. If there is none that is
// intact, fill writes it. Of several runs that want it, one does that and the others wait.
func cached(ctx context.Context, name string, intact func(path string) bool, fill func(*os.File) error) (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder: %w (set XDG_CACHE_HOME)", err)
	}
	dir := filepath.Join(base, "sinter", "sources", cacheVersion)
	path := filepath.Join(dir, name)
	if intact(path) {
		os.Chtimes(path, time.Time{}, time.Now()) // a cache that cannot be written to is not pruned either
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", cacheError(dir, err)
	}
	prune(dir)
	part, err := awaitPart(ctx, path)
	if err != nil {
		return "", cacheError(dir, err)
	}
	defer part.Close()
	if intact(path) {
		discard(path)
		return path, nil
	}
	if err = errors.Join(part.Truncate(0), os.RemoveAll(path+workSuffix)); err == nil {
		err = fill(part)
	}
	if err == nil {
		err = errors.Join(part.Sync(), os.RemoveAll(path+workSuffix))
	}
	if err == nil {
		err = os.Rename(part.Name(), path)
	}
	if err != nil {
		discard(path)
		return "", cacheError(dir, err)
	}
	return path, nil
}

// cacheError says that it was the cache which failed, if it was.
func cacheError(dir string, err error) error {
	if failed, ok := errors.AsType[*os.PathError](err); ok {
		return fmt.Errorf("cannot write to the cache %s: %w (XDG_CACHE_HOME names another place for it)", dir, failed.Err)
	}
	return err
}

func awaitPart(ctx context.Context, path string) (*os.File, error) {
	for {
		if part, err := lockPart(path); part != nil || err != nil {
			return part, err
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// lockPart returns the locked file in which an entry is made, or nil if another run has it.
func lockPart(path string) (*os.File, error) {
	part, err := os.OpenFile(path+partSuffix, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(part.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	// The run that held the lock may have renamed or removed the file since it was opened.
	held, _ := part.Stat()
	if named, _ := os.Stat(part.Name()); err == nil && os.SameFile(held, named) {
		return part, nil
	}
	part.Close()
	if err != nil && !errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, &os.PathError{Op: "lock", Path: part.Name(), Err: err}
	}
	return nil, nil
}

// discard removes what is half made of an entry, whose lock the caller holds.
func discard(path string) {
	os.RemoveAll(path + workSuffix)
	os.Remove(path + partSuffix)
}

// prune removes what killed runs left, and entries that have long been unused. What it cannot remove does no harm.
func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path, partial := strings.CutSuffix(filepath.Join(dir, entry.Name()), partSuffix)
		if partial {
			if part, _ := lockPart(path); part != nil {
				discard(path)
				part.Close()
			}
		} else if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptUnused {
			os.Remove(path)
		}
	}
}
