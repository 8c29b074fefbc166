package stream

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// maxLine bounds the memory that one record can take.
const maxLine = 32 << 20

// ErrCut means that the input ended before its end record.
var ErrCut = errors.New("the stream stops before its end record: the step that wrote it failed, or the file is incomplete")

// Line is one record as it was read.
type Line struct {
	Kind Kind
	// Execution is empty in the fields that the record does not have.
	Execution
	// Number counts lines from 1.
	Number int
	// JSON is the whole object, without its newline.
	JSON json.RawMessage
}

// Decode fills into, a pointer to the record type of the line's kind.
func (l Line) Decode(into Record) error {
	if into.Kind() != l.Kind {
		return fmt.Errorf("stream line %d is a %q record, not %q", l.Number, l.Kind, into.Kind())
	}
	if err := json.Unmarshal(l.JSON, into); err != nil {
		return fmt.Errorf("stream line %d is not a valid %q record: %s", l.Number, l.Kind, describe(err))
	}
	return nil
}

// Reader reads a stream and checks its framing.
type Reader struct {
	lines        *bufio.Scanner
	number       int
	begun, ended bool
	// unfinished says that the input stopped before the current line's newline.
	unfinished bool
}

// NewReader returns a Reader of r.
func NewReader(r io.Reader) *Reader {
	lines := bufio.NewScanner(text.Decode(r))
	lines.Buffer(make([]byte, 64<<10), maxLine)
	reader := &Reader{lines: lines}
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		size, line, err := bufio.ScanLines(data, atEOF)
		reader.unfinished = size > 0 && data[size-1] != '\n'
		return size, line, err
	})
	return reader
}

// Next returns the next record, begin and end included. It returns [io.EOF]
// only once a whole stream has been read, and [ErrCut] if the input stops early.
func (r *Reader) Next() (Line, error) {
	for r.lines.Scan() {
		r.number++
		if text := bytes.TrimSpace(r.lines.Bytes()); len(text) > 0 {
			return r.parse(bytes.Clone(text))
		}
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return Line{}, fmt.Errorf("stream line %d is longer than %d MiB: put large content in a source file", r.number+1, maxLine>>20)
	case err != nil:
		return Line{}, fmt.Errorf("cannot read the stream: %w", err)
	case !r.begun:
		return Line{}, errors.New("the stream is empty: pipe the output of sinter-resolve into this stage")
	case !r.ended:
		return Line{}, ErrCut
	}
	return Line{}, io.EOF
}

func (r *Reader) parse(text []byte) (Line, error) {
	var head struct {
		Kind Kind `json:"record"`
		Execution
	}
	if err := json.Unmarshal(text, &head); err != nil {
		if r.unfinished && r.begun && !r.ended {
			return Line{}, ErrCut
		}
		return Line{}, fmt.Errorf("stream line %d is not a record: %s (each line is one JSON object; give jq its -c option)", r.number, describe(err))
	}
	line := Line{Kind: head.Kind, Execution: head.Execution, Number: r.number, JSON: text}
	switch {
	case line.Kind == "":
		return Line{}, fmt.Errorf(`stream line %d has no "record" field to give its kind`, r.number)
	case r.ended:
		return Line{}, fmt.Errorf("stream line %d comes after the end record: add records before it", r.number)
	case r.begun && line.Kind == KindBegin:
		return Line{}, fmt.Errorf("stream line %d is a second begin record: pass on one stream at a time", r.number)
	case !r.begun:
		if err := checkBegin(line); err != nil {
			return Line{}, err
		}
	}
	r.begun, r.ended = true, line.Kind == KindEnd
	return line, nil
}

func checkBegin(line Line) error {
	if line.Kind != KindBegin {
		return errors.New("the stream does not start with a begin record: a filter must pass it on")
	}
	var begin Begin
	if err := line.Decode(&begin); err != nil {
		return err
	}
	if begin.Version != Version {
		return fmt.Errorf("the stream has version %d and this program reads version %d: use stages of one release", begin.Version, Version)
	}
	return nil
}

// describe words a decoding error without Go's type names.
func describe(err error) string {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err.Error()
	case mismatch.Field == "":
		return "it is a JSON " + mismatch.Value
	}
	return fmt.Sprintf("%q cannot be a JSON %s", mismatch.Field, mismatch.Value)
}
