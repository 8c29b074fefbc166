package document

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const maxIncludeDepth = 64

// Includes follows files that include each other. The zero value is ready.
type Includes struct {
	// open lists the files that are being read, as they were named, and real the same without links.
	open, real []string
	seen       map[string]bool
}

// Visit calls read with the absolute path of a file, unless that has been visited before.
func (in *Includes) Visit(path string, read func(absolute string) error) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	real, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		real = absolute // reading the file reports the cause
	}
	switch start := slices.Index(in.real, real); {
	case start >= 0:
		return fmt.Errorf("include cycle: %s -> %s (remove one of these includes)", strings.Join(in.open[start:], " -> "), path)
	case in.seen[real]:
		return nil
	case len(in.open) > maxIncludeDepth:
		return fmt.Errorf("includes are nested more than %d deep: include these files from one higher up", maxIncludeDepth)
	case in.seen == nil:
		in.seen = map[string]bool{}
	}
	in.seen[real], in.open, in.real = true, append(in.open, path), append(in.real, real)
	err = read(absolute)
	in.open, in.real = in.open[:len(in.open)-1], in.real[:len(in.real)-1]
	return err
}

// Nested reports whether the file that is being read was included by another.
func (in *Includes) Nested() bool { return len(in.open) > 1 }
