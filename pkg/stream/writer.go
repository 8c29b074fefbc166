package stream

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// Writer writes records, each with one call to the underlying writer.
// It is not safe for concurrent use.
type Writer struct {
	out  io.Writer
	line bytes.Buffer
}

// NewWriter returns a Writer to w.
func NewWriter(w io.Writer) *Writer {
	return &Writer{out: w}
}

// Write writes r as one line.
func (w *Writer) Write(r Record) error {
	w.line.Reset()
	fmt.Fprintf(&w.line, `{"record":%q`, r.Kind())
	brace := w.line.Len()
	encoder := json.NewEncoder(&w.line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		return fmt.Errorf("cannot encode a %q record: %w", r.Kind(), err)
	}
	// The record's own object is spliced onto the one opened above.
	line := w.line.Bytes()
	if line[brace+1] == '}' {
		line = append(line[:brace], "}\n"...)
	} else {
		line[brace] = ','
	}
	_, err := w.out.Write(line)
	return err
}

// Copy writes l as it was read.
func (w *Writer) Copy(l Line) error {
	w.line.Reset()
	w.line.Write(l.JSON)
	w.line.WriteByte('\n')
	_, err := w.out.Write(w.line.Bytes())
	return err
}
