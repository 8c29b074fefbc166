// Package render is the last stage: it prints the report and the progress of a
// stream, and exits with the code of the run.
package render

import (
	"errors"
	"io"
	"iter"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/sinter/sinter/pkg/internal/output/contract"
	"github.com/sinter/sinter/pkg/internal/output/html"
	"github.com/sinter/sinter/pkg/internal/output/join"
	"github.com/sinter/sinter/pkg/internal/output/markdown"
	"github.com/sinter/sinter/pkg/internal/output/progress"
	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/internal/output/terminal"
	"github.com/sinter/sinter/pkg/internal/process/gc"
	"github.com/sinter/sinter/pkg/internal/process/interrupt"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// Main runs sinter-render and returns its exit code.
func Main(args []string) int {
	var options usage.Output
	var own usage.Render
	command := usage.RenderCommand(&options, &own)
	files, err := command.Parse(args)
	if err != nil {
		return usage.Exit(err)
	}
	if len(files) == 0 && term.IsTerminal(int(os.Stdin.Fd())) {
		return usage.Exit(command.Errorf("sinter-render reads a stream on standard input, or from files"))
	}
	// Otherwise a closed standard error would end the run at its first line of progress.
	signal.Ignore(syscall.SIGPIPE)
	gc.Pace()
	if len(files) > 0 {
		return renderLines(options, join.Files(files), false, output(os.Stdout), output(os.Stderr), nil)
	}
	return render(options, os.Stdin, output(os.Stdout), output(os.Stderr), display(os.Stderr, own.Command))
}

func output(f *os.File) terminal.Output {
	return terminal.Output{Writer: f, Color: usage.TakesColor(f)}
}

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

func render(options usage.Output, in io.Reader, out, errs terminal.Output, display *progress.Display) int {
	if isPipe(in) {
		return renderLines(options, unlessInterrupted(report.Lines(in)), true, out, errs, display)
	}
	return renderLines(options, report.Lines(in), false, out, errs, display)
}

// lines is a stream that has been taken apart.
type lines = iter.Seq2[stream.Line, error]

// unlessInterrupted holds back the news that a stream has stopped without saying why,
// since the signal that ended its writer may be meant for this process too.
func unlessInterrupted(in lines) lines {
	return func(yield func(stream.Line, error) bool) {
		begun, explained := false, false
		for line, err := range in {
			if stopped := errors.Is(err, stream.ErrCut) || err != nil && !begun; stopped && !explained {
				interrupt.Await()
			}
			begun, explained = true, explained || line.Kind == stream.KindError
			if !yield(line, err) {
				return
			}
		}
	}
}

// renderLines uses the display only for text. Live says that the run may still be going on.
func renderLines(options usage.Output, in lines, live bool, out, errs terminal.Output, display *progress.Display) int {
	run := &report.Run{Context: options.Verbose}
	screen := terminal.Screen{Run: run, Out: out, Err: errs, Progress: display}
	run.OwnFormats = ownFormats(options.Format, screen)
	switch {
	case options.Format == "json":
		errs.Color = false
		renderDocument(run, in, &contract.JSON{Run: run, Out: out})
		errs.BriefErrors(run)
	case options.Format == "html":
		renderDocument(run, in, html.New(run, out))
		errs.Warnings(run)
		errs.BriefErrors(run)
	case options.Format == "markdown":
		renderDocument(run, in, markdown.New(run, out))
		errs.Warnings(run)
		errs.BriefErrors(run)
	case options.Changes:
		renderText(screen, in, &terminal.Changes{Screen: screen, Replay: !live})
	default:
		renderText(screen, in, &terminal.Text{Screen: screen, Verbose: options.Verbose})
	}
	return run.Code()
}

// ownFormats returns the printers of the modes that report on no resources.
func ownFormats(form string, screen terminal.Screen) map[stream.Mode]report.Format {
	switch form {
	case "json":
		return map[stream.Mode]report.Format{
			stream.ModeFacts: &contract.Facts{Run: screen.Run, Out: screen.Out},
			stream.ModeRun:   &contract.Command{JSON: contract.JSON{Run: screen.Run, Out: screen.Out}},
		}
	case "html", "markdown":
		return map[stream.Mode]report.Format{stream.ModeFacts: nil, stream.ModeRun: nil}
	}
	return map[stream.Mode]report.Format{stream.ModeFacts: &terminal.Facts{Screen: screen}, stream.ModeRun: &terminal.Command{Screen: screen}}
}

// A textFormat prints while the run goes on.
type textFormat interface {
	report.Format
	Follow(stream.Line) error
}

func renderText(screen terminal.Screen, in lines, format textFormat) {
	run := screen.Run
	run.Format = format
	var unwritten error
	fault := run.ReadLines(in, func(line stream.Line) error {
		// A mode's own printer may have taken the place of format.
		if current, follows := run.Format.(textFormat); follows {
			unwritten = current.Follow(line)
		}
		return unwritten
	})
	screen.Progress.Close(len(run.Errors) > 0)
	run.Close(fault)
	if unwritten == nil {
		finish(run)
	}
	screen.Err.Errors(run)
}

// renderDocument prints a form of report that needs the whole run.
func renderDocument(run *report.Run, in lines, format report.Format) {
	run.Format = format
	run.Close(run.ReadLines(in, nil))
	finish(run)
}

func finish(run *report.Run) {
	if err := run.Format.Finish(); err != nil {
		run.Fail(err)
	}
}

// isPipe tells the stream of a run that may still go on from a saved one.
func isPipe(in io.Reader) bool {
	file, is := in.(*os.File)
	if !is {
		return false
	}
	info, err := file.Stat()
	return err == nil && !info.Mode().IsRegular()
}
