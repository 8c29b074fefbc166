// Package e2e tests the built binaries, on this machine and on lab hosts.
package e2e

import (
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestScript(t *testing.T) {
	t.Parallel()
	harness.Scripts(t, "testdata")
}
