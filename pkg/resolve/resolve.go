// Package resolve is the first stage: it turns a recipe, bundle or state file
// into a stream of what to do where.
package resolve

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/sinter/sinter/pkg/internal/fleet/resolver"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/process/gc"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// Main runs sinter-resolve with the given arguments, and returns its exit code.
func Main(args []string) int {
	var request resolver.Request
	var own usage.Resolve
	command := usage.ResolveCommand(&request.Target, &own)
	operands, err := command.Parse(args)
	switch {
	case err != nil:
		return usage.Exit(err)
	case own.Facts && (len(operands) > 0 || len(request.Vars) > 0 || own != usage.Resolve{Facts: true, Quiet: own.Quiet, Unsaved: own.Unsaved}):
		return usage.Exit(command.Errorf("--facts takes only the options that name hosts"))
	case own.Facts:
		request.Job = string(stream.ModeFacts)
	case len(operands) == 0:
		return usage.Exit(command.Errorf("%s needs %s", command.Name, command.Operands))
	case own.Command && (own.Validate || own.Match != ""):
		return usage.Exit(command.Errorf("--run takes a command, and neither --validate nor --match"))
	case own.Command:
	case own.Run != usage.Run{}:
		return usage.Exit(command.Errorf("--shell and --timeout are for the command of --run"))
	case operands[0] == "":
		return usage.Exit(errors.New("FILE is empty: name a recipe"))
	case own.Match == "" && len(operands) > 1:
		return usage.Exit(command.Errorf("unexpected argument %q", operands[1]))
	case own.Match != "" && own.Validate:
		return usage.Exit(command.Errorf("--validate takes a file, not --match"))
	}
	request.Operands, request.Match, request.Quiet, request.Unsaved = operands, own.Match, own.Quiet, own.Unsaved

	gc.Pace()
	out := newOutput()
	if own.Validate {
		request.Target = usage.Target{StateRoot: request.StateRoot}
		err = resolver.Validate(request, out.emit)
	} else {
		if own.Command {
			err = request.SetCommand(operands, own.Run)
		}
		if err == nil {
			err = resolver.Resolve(context.Background(), request, out.emit)
		}
	}
	code := exit.OK
	if err != nil && out.err == nil {
		refusal := request.Refusal(err)
		out.emit(refusal)
		if code = exit.ForClass(refusal.Class); !isPiped() {
			defer usage.Complain(errors.New(refusal.Message))
		}
	}
	if err := out.emit(stream.End{}); err != nil {
		return usage.Exit(fmt.Errorf("cannot write the stream: %w", err))
	}
	return code
}

// isPiped reports whether a later stage reads the output, and so will print an error record.
func isPiped() bool {
	info, err := os.Stdout.Stat()
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0
}

// output is standard output. After its first error it writes nothing, so never an end record.
type output struct {
	buffer  *bufio.Writer
	records *stream.Writer
	err     error
	// early holds the warnings that come before it is known what the stream requires.
	early []stream.Record
	begun bool
}

func newOutput() *output {
	buffer := bufio.NewWriterSize(os.Stdout, 64<<10)
	return &output{buffer: buffer, records: stream.NewWriter(buffer)}
}

// emit writes a record, and before it a plain begin record if there has been none.
func (o *output) emit(record stream.Record) error {
	switch {
	case o.begun:
	case record.Kind() == stream.KindWarning:
		o.early = append(o.early, record)
		return nil
	case record.Kind() == stream.KindBegin:
		o.begun = true
		for _, record := range append([]stream.Record{record}, o.early...) {
			o.write(record)
		}
		return o.err
	default:
		o.emit(stream.Begin{Version: stream.Version})
	}
	return o.write(record)
}

func (o *output) write(record stream.Record) error {
	if o.err == nil {
		o.err = o.records.Write(record)
	}
	if kind := record.Kind(); o.err == nil && (kind == stream.KindProgress || kind == stream.KindEnd) {
		o.err = o.buffer.Flush()
	}
	return o.err
}
