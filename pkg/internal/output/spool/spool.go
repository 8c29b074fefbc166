// Package spool holds the bulk of a large report outside memory until it is due.
package spool

import (
	"fmt"
	"os"
)

// maxHeld is how many bytes are kept in memory. A report below it needs no file.
const maxHeld = 4 << 20

// Spool stores pieces of bytes, in an unlinked file under $TMPDIR once there are
// many. If that file cannot be written they stay in memory, since the report of
// an apply matters more than its cost. The zero value is ready for use.
type Spool struct {
	file *os.File
	// The first written bytes are in the file, and the rest are in tail.
	written    int64
	tail       []byte
	unwritable bool
}

// Span locates one piece.
type Span struct {
	offset int64
	size   int
}

// Put stores a copy of data.
func (s *Spool) Put(data []byte) Span {
	if len(s.tail)+len(data) > maxHeld && len(s.tail) > 0 && !s.unwritable {
		s.unwritable = s.spill() != nil
	}
	span := Span{s.written + int64(len(s.tail)), len(data)}
	s.tail = append(s.tail, data...)
	return span
}

func (s *Spool) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "sinter-report-"); err != nil {
			return err
		}
		if err := os.Remove(s.file.Name()); err != nil {
			return err
		}
	}
	if _, err := s.file.WriteAt(s.tail, s.written); err != nil {
		return err
	}
	s.written, s.tail = s.written+int64(len(s.tail)), s.tail[:0]
	return nil
}

// Get returns a copy of a piece.
func (s *Spool) Get(span Span) ([]byte, error) {
	data := make([]byte, span.size)
	if span.offset >= s.written {
		copy(data, s.tail[span.offset-s.written:])
	} else if _, err := s.file.ReadAt(data, span.offset); err != nil {
		return nil, fmt.Errorf("cannot read the report back from its temporary file: %w", err)
	}
	return data, nil
}

// Reset forgets every piece, and reuses their room.
func (s *Spool) Reset() { s.written, s.tail = 0, s.tail[:0] }
