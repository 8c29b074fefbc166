package e2e

import (
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestTheSiteGuideRunsAsWritten(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	w.Host()
	runPage(t, w, "docs/guides/site.md")
}
