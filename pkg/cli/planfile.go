package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"syscall"

	"github.com/sinter/sinter/pkg/stream"
)

// planFile is the file of --out. An earlier plan stays until the new one is whole and on disk.
type planFile struct {
	// name is the file as the user named it.
	name string
	// file takes the stream. If spooled, it is a temporary file without a name, so an interrupted run leaves nothing behind.
	file    *os.File
	spooled bool
}

// createPlan opens the file of --out. It replaces an earlier stream and nothing
// else, since the word after --out is easily a recipe. Diffs show a host's files,
// so a new one is private.
func createPlan(name string) (*planFile, error) {
	info, err := os.Stat(name)
	p := &planFile{name: name, spooled: err == nil && info.Mode().IsRegular() && info.Size() > 0}
	if p.spooled && !isStream(name) {
		return nil, fmt.Errorf("cannot save the plan: %s exists and is not a plan (remove it, or choose another name)", name)
	}
	p.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o600)
	if err == nil && p.spooled {
		p.file.Close()
		if p.file, err = os.CreateTemp("", "sinter-plan-*"); err == nil {
			err = os.Remove(p.file.Name())
		}
	}
	return p, p.failure(err)
}

// close puts the plan in place, unless writing it has failed.
func (p *planFile) close(failed error) error {
	if !p.spooled {
		return p.failure(cmp.Or(failed, p.file.Close()))
	}
	defer p.file.Close()
	if failed == nil {
		failed = p.replace()
	}
	if errors.Is(failed, fs.ErrPermission) || errors.Is(failed, syscall.EBUSY) {
		// The file may be written but not replaced, as when it is mounted into a container.
		file, err := os.OpenFile(p.name, os.O_WRONLY|os.O_TRUNC, 0)
		if err == nil {
			err = p.copyTo(file)
		}
		return p.failure(err)
	}
	if failed != nil {
		return fmt.Errorf("%w (it still holds the earlier plan)", p.failure(failed))
	}
	return nil
}

func (p *planFile) replace() error {
	path, err := filepath.EvalSymlinks(p.name)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".sinter-plan-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if earlier, err := os.Stat(path); err == nil {
		// Not every account may set these, and not every file system has them.
		if owner, ok := earlier.Sys().(*syscall.Stat_t); ok {
			file.Chown(int(owner.Uid), int(owner.Gid))
		}
		file.Chmod(earlier.Mode().Perm())
	}
	if err := p.copyTo(file); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func (p *planFile) copyTo(file *os.File) error {
	_, err := io.Copy(file, io.NewSectionReader(p.file, 0, math.MaxInt64))
	return cmp.Or(err, file.Sync(), file.Close())
}

func (p *planFile) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot save the plan in %s: %w", p.name, cmp.Or(errors.Unwrap(err), err))
}

// isStream reports whether path holds a stream other than a journal, which is the only key to a revert.
func isStream(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	lines := stream.NewReader(file)
	if _, err := lines.Next(); err != nil {
		return false
	}
	second, _ := lines.Next()
	return second.Kind != stream.KindJournal
}

// copier is tee: it passes a stream on, and keeps it in a file.
type copier struct {
	in, out *os.File
	plan    *planFile
	err     error
}

// run returns the error of the file. It does nothing on a nil copier.
func (c *copier) run() error {
	if c == nil {
		return nil
	}
	// This fails only if render has gone, which the pipeline reports.
	io.Copy(c.out, io.TeeReader(c.in, c))
	c.in.Close()
	c.out.Close()
	return c.plan.close(c.err)
}

// Write keeps its error for the end, so that a full disk does not cut the report short.
func (c *copier) Write(data []byte) (int, error) {
	if c.err == nil {
		_, c.err = c.plan.file.Write(data)
	}
	return len(data), nil
}
