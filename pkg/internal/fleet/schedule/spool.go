package schedule

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"os"

	"github.com/sinter/sinter/pkg/stream"
)

// spool keeps records in an unlinked file until their execution's turn, so
// that memory does not grow with the fleet. The zero value is ready.
type spool struct {
	file *os.File
	w    *bufio.Writer
	size int64
}

// span is a stretch of the spool.
type span struct{ from, to int64 }

// spooled heads each record in the file. Its kind and its JSON follow.
type spooled struct{ Number, KindSize, JSONSize uint32 }

// add stores l and extends spans by it.
func (s *spool) add(spans []span, l stream.Line) ([]span, error) {
	if s.file == nil {
		file, err := os.CreateTemp("", "sinter-spool-")
		if err != nil {
			return nil, spoolError(err)
		}
		os.Remove(file.Name())
		s.file, s.w = file, bufio.NewWriterSize(file, 64<<10)
	}
	head := spooled{uint32(l.Number), uint32(len(l.Kind)), uint32(len(l.JSON))}
	binary.Write(s.w, binary.NativeEndian, head)
	s.w.WriteString(string(l.Kind))
	if _, err := s.w.Write(l.JSON); err != nil {
		return nil, spoolError(err)
	}
	from := s.size
	s.size += int64(binary.Size(head) + len(l.Kind) + len(l.JSON))
	if n := len(spans); n > 0 && spans[n-1].to == from {
		spans[n-1].to = s.size
		return spans, nil
	}
	return append(spans, span{from, s.size}), nil
}

// seal ends the adding. From then on each may be called concurrently.
func (s *spool) seal() error {
	if s.w != nil {
		if err := s.w.Flush(); err != nil {
			return spoolError(err)
		}
	}
	return nil
}

// each visits the records in spans, until visit fails.
func (s *spool) each(spans []span, visit func(stream.Line) error) error {
	for _, sp := range spans {
		data := make([]byte, sp.to-sp.from)
		if _, err := s.file.ReadAt(data, sp.from); err != nil {
			return spoolError(err)
		}
		for rest := bytes.NewBuffer(data); rest.Len() > 0; {
			var head spooled
			if err := binary.Read(rest, binary.NativeEndian, &head); err != nil {
				return spoolError(err)
			}
			kind := stream.Kind(rest.Next(int(head.KindSize)))
			if err := visit(stream.Line{Kind: kind, Number: int(head.Number), JSON: rest.Next(int(head.JSONSize))}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
	}
}

func spoolError(err error) error {
	return fmt.Errorf("cannot keep the stream in a temporary file: %w (set TMPDIR to a writable folder with room)", err)
}
