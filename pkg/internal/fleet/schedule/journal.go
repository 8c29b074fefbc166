package schedule

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sinter/sinter/pkg/stream"
)

// writeJournal records where this run's undo records will be. The journal is
// whole and on disk before the first change, so it outlives a run that is
// killed. It lists the last recipe first, which is the order to undo them in.
func (s *stage) writeJournal() error {
	records := []stream.Record{stream.Begin{Version: stream.Version}, stream.Journal{Version: journalVersion, Public: s.isPublic}}
	if s.shard != nil {
		records = append(records, s.shard)
	}
	if s.invocation != nil {
		records = append(records, s.invocation)
	}
	for _, recipe := range slices.Backward(byRecipe(s.executions)) {
		for _, e := range recipe {
			records = append(records, e.target)
		}
	}
	var text bytes.Buffer
	w := stream.NewWriter(&text)
	for _, r := range append(records, stream.End{}) {
		if err := w.Write(r); err != nil {
			return err
		}
	}
	switch err := createDurably(s.Journal, text.Bytes()); {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("cannot write the journal: %s exists, and may be the only way to revert an earlier run (name a new file)", s.Journal)
	case err != nil:
		return fmt.Errorf("cannot write the journal: %w (name a new file in a folder that you can write to)", err)
	}
	return nil
}

func createDurably(path string, data []byte) error {
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err = file.Write(data); err == nil {
		if err = file.Sync(); err == nil {
			err = dir.Sync()
		}
	}
	if err != nil {
		os.Remove(path)
	}
	return err
}
