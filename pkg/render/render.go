// Package render is the last stage: it prints the report and the progress of a
// stream, and exits with the code of the run.
package render

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/sinter/sinter/pkg/internal/output/html"
	"github.com/sinter/sinter/pkg/internal/output/progress"
	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/syntax/feature"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// Main runs sinter-render and returns its exit code.
func Main(args []string) int {
	var options usage.Output
	var own usage.Render
	command := usage.RenderCommand(&options, &own)
	if _, err := command.Parse(args); err != nil {
		return usage.Exit(err)
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return usage.Exit(command.Errorf("sinter-render reads a stream on standard input"))
	}
	// Otherwise a closed standard error would end the run at its first line of progress.
	signal.Ignore(syscall.SIGPIPE)
	return render(options, os.Stdin, output(os.Stdout), output(os.Stderr), display(os.Stderr, own.Command))
}

func output(f *os.File) report.Output { return report.Output{Writer: f, Color: usage.TakesColor(f)} }

// display returns the progress display for f, which is nil where there is to be none.
func display(f *os.File, command string) *progress.Display {
	switch {
	case os.Getenv("SINTER_PROGRESS") == "plain":
		return progress.Plain(f, command)
	case usage.TakesControls(f):
		fd := int(f.Fd())
		return progress.Transient(f, func() int {
			width, _, _ := term.GetSize(fd)
			return width
		})
	}
	return nil
}

// render uses the display only for text.
func render(options usage.Output, in io.Reader, out, errs report.Output, display *progress.Display) int {
	run := new(report.Run)
	switch options.Format {
	case "json":
		errs.Color = false
		renderDocument(run, in, out, errs, (*report.Run).JSON)
	case "html":
		renderDocument(run, in, out, errs, html.HTML)
	default:
		run.KeepVars = options.Verbose
		renderText(&report.Text{Run: run, Out: out, Err: errs, Verbose: options.Verbose}, in, display)
	}
	return run.Code()
}

func renderText(text *report.Text, in io.Reader, display *progress.Display) {
	run := text.Run
	var unwritten error
	fault := gather(run, in, func(line stream.Line) error {
		unwritten = display.Follow(run, line, func() error { return text.Advance(line) })
		return unwritten
	})
	display.Close(len(run.Errors) > 0)
	run.Close(fault)
	if unwritten == nil {
		if err := text.Finish(); err != nil {
			run.Fail(err)
		}
	}
	text.Err.Errors(run)
}

// renderDocument prints a form of report that needs the whole run.
func renderDocument(run *report.Run, in io.Reader, out, errs report.Output, document func(*report.Run) ([]byte, error)) {
	run.Close(gather(run, in, func(stream.Line) error { return nil }))
	switch data, err := document(run); {
	case err != nil:
		run.Fail(err)
	case len(data) > 0:
		if _, err := out.Write(data); err != nil {
			run.Fail(fmt.Errorf("cannot write the report: %w", err))
		}
	}
	errs.BriefErrors(run)
}

// gather adds each record to run and then passes it to seen.
func gather(run *report.Run, in io.Reader, seen func(stream.Line) error) error {
	reader := stream.NewReader(in)
	for {
		line, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if begin := new(stream.Begin); line.Kind == stream.KindBegin && line.Decode(begin) == nil {
			if err := feature.Check(begin.Requires); err != nil {
				return err
			}
		}
		if err := run.Add(line); err != nil {
			return err
		}
		if err := seen(line); err != nil {
			return err
		}
	}
}
