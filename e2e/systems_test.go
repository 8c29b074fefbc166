package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
	"github.com/sinter/sinter/e2e/lab"
)

// This is what make demo runs after building, with the lab host as the controller and as its own target.
func TestTheDemoRunsOnEverySupportedSystem(t *testing.T) {
	t.Parallel()
	for _, system := range []lab.System{lab.Debian12, lab.Debian13, lab.Uutils} {
		t.Run(string(system), func(t *testing.T) {
			t.Parallel()
			h := harness.New(t).HostWith(lab.Config{System: system})
			for name, from := range map[string]string{"bin": harness.Bin(t), "demo": filepath.Join(harness.Checkout(), "examples/demo")} {
				if err := os.CopyFS(filepath.Join(h.Root(), "opt", name), os.DirFS(from)); err != nil {
					t.Fatal(err)
				}
			}
			if out := h.Run("su -c '/opt/demo/run /opt/bin' lab"); !strings.Contains(out, "DRIFT") || !strings.Contains(out, "no_drift") {
				t.Errorf("the demo printed:\n%s", out)
			}
		})
	}
}
