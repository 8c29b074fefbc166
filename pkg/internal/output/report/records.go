package report

import (
	"errors"
	"io"
	"iter"

	"github.com/sinter/sinter/pkg/internal/output/spool"
	"github.com/sinter/sinter/pkg/stream"
)

// Lines yields the records of a stream and, if it is not whole, an error.
func Lines(in io.Reader) iter.Seq2[stream.Line, error] {
	return func(yield func(stream.Line, error) bool) {
		for reader := stream.NewReader(in); ; {
			line, err := reader.Next()
			if errors.Is(err, io.EOF) || !yield(line, err) || err != nil {
				return
			}
		}
	}
}

// recordOf is a pointer to the record type T.
type recordOf[T any] interface {
	*T
	stream.Record
}

// appendRecord decodes a line, lets each of then see and alter the record, and appends it.
func appendRecord[T any, P recordOf[T]](line stream.Line, to *[]T, then ...func(*T)) error {
	var record T
	if err := line.Decode(P(&record)); err != nil {
		return err
	}
	for _, f := range then {
		f(&record)
	}
	*to = append(*to, record)
	return nil
}

func setRecord[T any, P recordOf[T]](line stream.Line, to **T) error {
	record := new(T)
	if err := line.Decode(P(record)); err != nil {
		return err
	}
	*to = record
	return nil
}

// deferredLine is a record that waits in the run's spool.
type deferredLine struct {
	kind   stream.Kind
	number int
	span   spool.Span
}

func (r *Run) deferLine(line stream.Line) deferredLine {
	return deferredLine{line.Kind, line.Number, r.deferred.Put(line.JSON)}
}

func (r *Run) recall(d deferredLine) (stream.Line, error) {
	data, err := r.deferred.Get(d.span)
	return stream.Line{Kind: d.kind, Number: d.number, JSON: data}, err
}
