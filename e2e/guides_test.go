package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestTheFirstHostGuideRunsAsWritten(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	w.Host()
	runPage(t, w, "docs/guides/first-host.md")
}

func TestTheComponentsGuideRunsAsWritten(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	w.Host()
	runPage(t, w, "docs/guides/components.md")
}

// runPage saves the files that a page shows, and runs its commands, each of which must print the lines below it.
func runPage(t *testing.T, w *harness.Workspace, path string) {
	runText(t, w, w.Read(filepath.Join(harness.Checkout(), path)))
}

// runText is [runPage] for a part of a page. It returns all that the commands printed.
func runText(t *testing.T, w *harness.Workspace, text string) (printed string) {
	page := strings.NewReplacer("web01", "lab1", "/home/me", w.Dir).Replace(text)
	commands := 0
	for _, block := range docsBlock.FindAllStringSubmatch(page, -1) {
		if name := docsFileName.FindStringSubmatch(block[2]); name != nil {
			w.Write(name[1], block[2])
			continue
		}
		var last harness.Result
		for line := range strings.Lines(block[2]) {
			if command, is := strings.CutPrefix(line, "$ "); is {
				last, commands = w.Sh(command).Want(0), commands+1
				printed += last.Stdout + last.Stderr
			} else {
				last.Says(line)
			}
		}
	}
	if commands == 0 {
		t.Error("the page has no command")
	}
	return printed
}
