package e2e

import (
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestTheAdoptGuideRunsAsWritten(t *testing.T) {
	t.Parallel()
	harness.Need(t, "age-keygen", "git")
	w := harness.New(t)
	w.Host()
	runPage(t, w, "docs/guides/adopt.md")
}
