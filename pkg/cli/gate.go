package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// gate runs the user's filters, and keeps the end record from the host stage
// until all before it has gone well. A host stage contacts nothing without that record.
type gate struct {
	in, out *os.File
	// One of resolve and saved is the source.
	resolve *stage
	saved   *saved
	through []string

	filters []*exec.Cmd
	// begun and refused say that a begin and an error record have gone out.
	begun, refused bool
}

// run does nothing on a nil gate. It leaves a failed write to the stage that stopped reading.
func (g *gate) run() {
	if g == nil {
		return
	}
	defer g.out.Close()
	out := stream.NewWriter(g.out)
	var end stream.Line
	err := g.startFilters()
	if err == nil {
		end, err = g.relay(out)
	}
	g.in.Close()
	failed, unread := g.waitFilters()
	// A filter's own failure explains a broken stream, which in turn explains a broken pipe.
	if err = cmp.Or(failed, err, unread, g.sourceFailure()); err == nil {
		out.Copy(end)
		return
	}
	if !g.begun {
		out.Write(stream.Begin{Version: stream.Version})
	}
	if !g.refused {
		out.Write(stream.Error{Failure: exit.Failure(err, stream.ClassSchema)})
	}
}

func (g *gate) startFilters() error {
	for _, command := range g.through {
		cmd := exec.Command("/bin/sh", "-c", command)
		next, err := pipeFrom(func(out *os.File) error {
			cmd.Stdin, cmd.Stdout, cmd.Stderr = g.in, out, os.Stderr
			return cmd.Start()
		})
		if err != nil {
			return fmt.Errorf("cannot start the --through command %q: %w", command, err)
		}
		g.in.Close()
		g.in, g.filters = next, append(g.filters, cmd)
	}
	return nil
}

// relay copies all but the end record, and returns that.
func (g *gate) relay(out *stream.Writer) (end stream.Line, err error) {
	in := stream.NewReader(g.in)
	genuine := g.saved == nil
	for {
		line, err := in.Next()
		switch {
		case errors.Is(err, io.EOF) && genuine:
			return end, nil
		case errors.Is(err, io.EOF):
			return end, g.saved.mismatch()
		case err != nil && len(g.through) > 0:
			return end, fmt.Errorf("cannot use the output of --through: %w", err)
		case err != nil:
			return end, g.saved.unreadable(err, g.begun)
		case line.Kind == stream.KindEnd:
			end = line
			continue
		case line.Kind == stream.KindProgress && g.saved != nil:
			continue // it tells of the run that saved the stream
		}
		if err := out.Copy(line); err != nil {
			return end, err
		}
		g.begun, g.refused = true, g.refused || line.Kind == stream.KindError
		genuine = genuine || g.saved.proves(line)
	}
}

// waitFilters describes the first filter that failed by itself, and the first that lost its reader.
func (g *gate) waitFilters() (failed, unread error) {
	for i, cmd := range g.filters {
		end := wait(cmd)
		if end.ok() {
			continue
		}
		err := fmt.Errorf("the --through command %q %v, so no host was contacted", g.through[i], end)
		if end.lostReader() {
			unread = cmp.Or(unread, err)
		} else {
			failed = cmp.Or(failed, err)
		}
	}
	return failed, unread
}

// sourceFailure keeps a filter that drops resolve's error record from turning it into a success.
func (g *gate) sourceFailure() error {
	if g.resolve == nil {
		return nil
	}
	if end := wait(g.resolve.cmd); !end.ok() && !g.refused {
		return fmt.Errorf("%s %v, and --through passed on no error record (a plan without --through shows the cause)", g.resolve.program(), end)
	}
	return nil
}
