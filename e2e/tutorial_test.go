package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestTheTutorialRunsAsWritten(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	w.Host()
	page := strings.NewReplacer("web01", "lab1", "/home/me", w.Dir).Replace(w.Read(filepath.Join(harness.Checkout(), "docs/tutorial.md")))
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
			} else {
				last.Says(line)
			}
		}
	}
	if commands == 0 {
		t.Error("the tutorial has no command")
	}
}
