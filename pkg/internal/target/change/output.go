package change

import (
	"errors"
	"fmt"
	"strings"
)

// Output is what a program left.
type Output struct {
	Code           int
	Stdout, Stderr Stream
	// Mask, if set, hides sensitive values. It must see them whole, before any text is cut.
	Mask func(string) string
}

// Stream is one stream of a program's output.
type Stream struct {
	Text string
	// Cut says that there was more than the 1 MiB that is kept.
	Cut bool
}

// lines leaves out a last line that was cut, which could end in part of a sensitive value.
func (s Stream) lines() string {
	if s.Cut {
		return strings.TrimSpace(s.Text[:strings.LastIndexByte(s.Text, '\n')+1])
	}
	return strings.TrimSpace(s.Text)
}

// Tail returns the end of what the program said, as the reason for a failure.
func (o Output) Tail() string {
	const maxLines, maxBytes = 20, 4 << 10
	text := strings.TrimSpace(o.Stdout.lines() + "\n" + o.Stderr.lines())
	if o.Mask != nil {
		text = o.Mask(text)
	}
	lines := strings.Split(text[max(0, len(text)-maxBytes):], "\n")
	return strings.Join(lines[max(0, len(lines)-maxLines):], "\n")
}

// Failure words a program's bad exit.
func (o Output) Failure(program string) error {
	if tail := o.Tail(); tail != "" {
		return withOutput{fmt.Errorf("%s exited with code %d: %s", program, o.Code, tail), tail}
	}
	return fmt.Errorf("%s exited with code %d", program, o.Code)
}

type withOutput struct {
	error
	tail string
}

func (w withOutput) Unwrap() error { return w.error }

// OutputOf returns the end of the output of the program whose failure or timeout is behind err, if one is.
func OutputOf(err error) string {
	failure, _ := errors.AsType[withOutput](err)
	return failure.tail
}
