package schedule

import (
	"bufio"
	"bytes"
	"io"
	"sync/atomic"

	"github.com/sinter/sinter/pkg/stream"
)

const (
	// maxQueued is the number of progress records that a slow reader may fall behind by.
	maxQueued = 1024
	// passBatch is the number of bytes of input that are passed on in one write.
	passBatch = 32 << 10
)

// output is the stage's stream, shared by the executions in flight.
type output struct {
	queue  chan message
	failed atomic.Pointer[error]
	// passed holds input on its way through. Only the goroutine that reads the input uses it.
	passed []byte
}

type message struct {
	lines []byte
	// written, if set, is closed once the reader has been given the lines.
	written chan struct{}
}

func newOutput(w io.Writer) *output {
	o := &output{queue: make(chan message, maxQueued)}
	go o.drain(bufio.NewWriterSize(w, 64<<10))
	return o
}

func (o *output) drain(w *bufio.Writer) {
	for m := range o.queue {
		w.Write(m.lines) // a bufio.Writer keeps its error for Flush
		if m.written == nil && len(o.queue) > 0 {
			continue
		}
		if err := w.Flush(); err != nil {
			o.failed.Store(&err)
		}
		if m.written != nil {
			close(m.written)
		}
	}
}

func (o *output) err() error {
	if err := o.failed.Load(); err != nil {
		return *err
	}
	return nil
}

// emit writes a record. It waits for the write, so that no step follows a
// result that nobody got, unless the record is progress.
func (o *output) emit(r stream.Record) error {
	var line bytes.Buffer
	if err := stream.NewWriter(&line).Write(r); err != nil {
		return err
	}
	if r.Kind() != stream.KindProgress {
		return o.write(line.Bytes())
	}
	select {
	case o.queue <- message{lines: line.Bytes()}:
	default:
	}
	return o.err()
}

func (o *output) write(lines []byte) error {
	m := message{lines, make(chan struct{})}
	o.queue <- m
	<-m.written
	return o.err()
}

// pass copies a line of the input. It is out by the next flush.
func (o *output) pass(l stream.Line) {
	o.passed = append(append(o.passed, l.JSON...), '\n')
	if len(o.passed) >= passBatch {
		o.flush()
	}
}

func (o *output) flush() error {
	if len(o.passed) > 0 {
		o.write(o.passed)
		o.passed = o.passed[:0]
	}
	return o.err()
}

// close returns the error that stopped the output, if any did.
func (o *output) close() error {
	close(o.queue)
	return o.err()
}

// flushingReader passes on what has been read before it waits for more.
type flushingReader struct {
	io.Reader
	out *output
}

func (r flushingReader) Read(p []byte) (int, error) {
	r.out.flush()
	return r.Reader.Read(p)
}
