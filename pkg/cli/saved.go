package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/sinter/sinter/pkg/stream"
)

// saved is a stream in a file, which must be of one sort. Any other would be
// acted on as well: the bare output of resolve, say, as if it had been reviewed.
type saved struct {
	path string
	// sort names it, and maker is the command that writes one.
	sort, maker string
	// proves recognises the record that only this sort has.
	proves func(stream.Line) bool
}

func savedPlan(path string) *saved {
	return &saved{path: path, sort: "plan", maker: "sinter plan --out", proves: func(line stream.Line) bool {
		var run stream.Run
		return line.Kind == stream.KindRun && line.Decode(&run) == nil && run.Mode == stream.ModePlan
	}}
}

func savedJournal(path string) *saved {
	return &saved{path: path, sort: "journal", maker: "sinter apply --journal", proves: func(line stream.Line) bool {
		return line.Kind == stream.KindJournal
	}}
}

func (s *saved) open() (*os.File, error) {
	file, err := os.Open(s.path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the %s %s: %w ('%s' writes one)", s.sort, s.path, errors.Unwrap(err), s.maker)
	}
	return file, nil
}

func (s *saved) mismatch() error {
	return fmt.Errorf("%s is not a %s: '%s' writes one", s.path, s.sort, s.maker)
}

// unreadable words a reader's error. What fails before its begin record is no stream at all, or one of another version.
func (s *saved) unreadable(err error, begun bool) error {
	if !begun {
		return fmt.Errorf("%s is not a %s that this release can read: '%s' writes one", s.path, s.sort, s.maker)
	}
	return fmt.Errorf("cannot use the %s %s: %w", s.sort, s.path, err)
}

// createPlan opens the file of --out. It replaces an earlier stream and nothing
// else, since the word after --out is easily a recipe. Diffs show a host's files,
// so a new one is private.
func createPlan(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !isStream(path) {
		return nil, fmt.Errorf("cannot save the plan: %s exists and is not a plan (remove it, or choose another name)", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot save the plan in %s: %w", path, errors.Unwrap(err))
	}
	return file, nil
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
	in, out, file *os.File
	err           error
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
	if err := c.file.Close(); c.err == nil {
		c.err = err
	}
	if c.err != nil {
		return fmt.Errorf("cannot save the plan in %s: %w", c.file.Name(), errors.Unwrap(c.err))
	}
	return nil
}

// Write keeps its error for the end, so that a full disk does not cut the report short.
func (c *copier) Write(data []byte) (int, error) {
	if c.err == nil {
		_, c.err = c.file.Write(data)
	}
	return len(data), nil
}
