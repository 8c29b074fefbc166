package usage

import (
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// TakesControls reports whether f is a terminal that heeds escape sequences.
func TakesControls(f *os.File) bool {
	return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// TakesColor reports whether what is written to f may be coloured.
func TakesColor(f *os.File) bool { return TakesControls(f) && os.Getenv("NO_COLOR") == "" }

// Complain prints an error that no report will show, as one line on standard error.
func Complain(err error) {
	line := "sinter: " + text.Escape(err.Error())
	if TakesColor(os.Stderr) {
		line = "\x1b[31m" + line + "\x1b[0m"
	}
	fmt.Fprintln(os.Stderr, line)
}
