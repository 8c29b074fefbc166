package spool

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// fill stores three times what is held in memory, and reads all of it back.
func fill(t *testing.T) *Spool {
	s := new(Spool)
	piece := func(i int) []byte { return bytes.Repeat([]byte{byte(i)}, i*3*maxHeld/4950) }
	var spans []Span
	for i := range 100 {
		spans = append(spans, s.Put(piece(i)))
	}
	for i, span := range spans {
		if got, err := s.Get(span); err != nil || !bytes.Equal(got, piece(i)) {
			t.Fatalf("piece %d has %d bytes: %v", i, len(got), err)
		}
	}
	return s
}

func TestALargeSpoolLeavesMemoryAndNoFileToFind(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	s := fill(t)
	if left, _ := os.ReadDir(dir); len(s.tail) > maxHeld || len(left) > 0 {
		t.Errorf("%d bytes are in memory, and %v on disk", len(s.tail), left)
	}
}

func TestNothingIsLostWithoutATemporaryFolder(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	fill(t)
}
