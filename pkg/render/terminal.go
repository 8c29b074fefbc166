package render

import (
	"os"

	"golang.org/x/term"

	"github.com/sinter/sinter/pkg/internal/progress"
	"github.com/sinter/sinter/pkg/internal/report"
)

func output(f *os.File) report.Output {
	return report.Output{Writer: f, Color: takesControls(f) && os.Getenv("NO_COLOR") == ""}
}

// display returns the progress display for f, which is nil where there is to be none.
func display(f *os.File) *progress.Display {
	switch {
	case os.Getenv("SINTER_PROGRESS") == "plain":
		return progress.Plain(f)
	case takesControls(f):
		fd := int(f.Fd())
		return progress.Transient(f, func() int {
			width, _, _ := term.GetSize(fd)
			return width
		})
	}
	return nil
}

func takesControls(f *os.File) bool { return isTerminal(f) && os.Getenv("TERM") != "dumb" }

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
