package shell

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// maxLabel bounds the line that starts a section.
const maxLabel = 256

// Reply is what one request printed, and its exit status.
type Reply struct {
	Status int
	// Parts are the sections in order. The first has no label.
	Parts []Part
	// Sink is that of the request.
	Sink io.Writer
}

// sinkLabel names the section that goes to a request's sink.
const sinkLabel = "sink"

// Part is one section of a reply.
type Part struct {
	Label string
	Data  []byte
}

// Part returns the first section with the label.
func (r Reply) Part(label string) ([]byte, bool) {
	for _, p := range r.Parts {
		if p.Label == label {
			return p.Data, true
		}
	}
	return nil, false
}

// Text returns a section as text, without the white space around it.
func (r Reply) Text(label string) string {
	data, _ := r.Part(label)
	return strings.TrimSpace(string(data))
}

// readReply reads up to and including the mark that carries the status. Each
// mark starts a line, and the newline before it belongs to the mark.
func readReply(in *bufio.Reader, mark string, limit int, sink io.Writer) (Reply, error) {
	const partCost = 64 // keeps a flood of empty sections within the limit too
	reply := Reply{Parts: []Part{{}}, Sink: sink}
	prefix := []byte(mark + " ")
	for left, atLineStart := limit, true; ; {
		line, err := in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return Reply{}, err
		}
		if left -= len(line); left < 0 {
			return Reply{}, fmt.Errorf("the target sent a reply of more than %d bytes", limit)
		}
		current := &reply.Parts[len(reply.Parts)-1]
		label, marked := bytes.CutPrefix(line, prefix)
		if !atLineStart || !marked {
			if sink != nil && current.Label == sinkLabel {
				sink.Write(line)
			} else {
				current.Data = append(current.Data, line...)
			}
			atLineStart = err == nil
			continue
		}
		if err != nil || len(label) > maxLabel {
			return Reply{}, errGarbled
		}
		current.Data = bytes.TrimSuffix(current.Data, []byte("\n"))
		name := string(label[:len(label)-1])
		if name == "=swallowed" {
			return Reply{}, errSwallowed
		}
		if status, last := strings.CutPrefix(name, "="); last {
			if reply.Status, err = strconv.Atoi(status); err != nil {
				return Reply{}, errGarbled
			}
			return reply, nil
		}
		left -= partCost
		reply.Parts = append(reply.Parts, Part{Label: name})
	}
}

var (
	errGarbled   = errors.New("the target sent a reply that makes no sense")
	errSwallowed = errors.New("a program there read input that was not its own (check that dd is that of GNU coreutils or uutils)")
)
