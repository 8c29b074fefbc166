package kind

import (
	"fmt"

	"github.com/sinter/sinter/pkg/internal/target/host"
)

// RefuseVirtual is the error for making, replacing or removing an entry that the kernel provides, or else nil.
// Such an entry can still be compared, and given an owner and a mode.
func RefuseVirtual(p string) error {
	advice := "write to it with a command"
	if host.Within(p, "/proc/sys") {
		advice = "use a sysctl resource"
	}
	for _, dir := range []string{"/proc", "/sys"} {
		if host.Within(p, dir) {
			return fmt.Errorf("cannot manage %s: the kernel makes up what is in %s, so nothing there can be created, replaced or removed (%s)", p, dir, advice)
		}
	}
	return nil
}
