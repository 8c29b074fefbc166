package cli

import (
	"errors"
	"fmt"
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
