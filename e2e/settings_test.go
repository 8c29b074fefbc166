package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestEverySettingInTheManualConverges(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(harness.Checkout(), "docs/settings.md"))
	if err != nil {
		t.Fatal(err)
	}
	w := harness.New(t)
	w.Host()
	for _, block := range docsBlock.FindAllStringSubmatch(string(page), -1) {
		if name := docsFileName.FindStringSubmatch(block[2]); name != nil {
			w.Write(name[1], block[2])
			w.Sinter("apply", name[1], "--host", "lab1", "--sudo").Want(0).Says("CHANGED")
			w.Sinter("audit", name[1], "--host", "lab1", "--sudo").Want(0)
		}
	}
}
