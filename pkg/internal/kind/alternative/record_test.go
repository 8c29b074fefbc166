package alternative

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyWhatPackagesRegisteredCanBeSelected(t *testing.T) {
	for system, record := range map[string]string{
		"Debian":  "auto\n/usr/bin/editor\neditor.1.gz\n/man/editor.1.gz\n\n/bin/ed\n-100\n/man/ed.1.gz\n/bin/nano\n40\n\n\n",
		"Red Hat": "manual\n/usr/bin/editor\n\n@line@/bin/ed\n10\n/bin/nano\n40\n",
	} {
		if got := registered(strings.Split(record, "\n")); !slices.Equal(got, []string{"/bin/ed", "/bin/nano"}) {
			t.Errorf("%s: %q", system, got)
		}
	}
}
