package mount

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/memory"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// compareOn compares a mount with a host that has that fstab and that table of mounts.
func compareOn(t *testing.T, s *spec, fstab, mountinfo string) kind.Comparison {
	t.Helper()
	h := memory.New("/etc", string(s.Path))
	h.Write(fstabPath, fstab)
	h.Probe = func(r shell.Request) (shell.Reply, bool) {
		return shell.Reply{Parts: []shell.Part{{Data: []byte(mountinfo)}}}, true
	}
	observer := host.InMemory(h, facts.Facts{})
	if err := observer.Ask(s.Observe)(); err != nil {
		t.Fatal(err)
	}
	c, err := s.Compare(observer.State())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAnAutomountThatNobodyHasUsedYetIsNoDrift(t *testing.T) {
	const waiting = "40 1 0:40 / /data rw,relatime - autofs systemd-1 rw,fd=50,direct\n"
	for declared, drifts := range map[options]bool{"ro,x-systemd.automount": false, "ro": true} {
		s := &spec{Path: "/data", Device: "nas:/data", FSType: "nfs", Options: declared}
		if c := compareOn(t, s, "nas:/data /data nfs "+string(declared)+" 0 0\n", waiting); (c.Differences != nil) != drifts {
			t.Errorf("%s: %v", declared, c.Differences)
		}
	}
}

func TestNoDifferenceAndNoDiffShowsAPassword(t *testing.T) {
	for declared, listed := range map[options]string{"ro,secret=hunter2": "rw", "ro": "secret=hunter2"} {
		s := &spec{Path: "/data", Device: "mon:/", FSType: "ceph", Options: declared}
		c := compareOn(t, s, "mon:/ /data ceph "+listed+" 0 0\n", "40 1 0:40 / /data rw - ceph mon:/ rw\n")
		if !c.Differs("fstab") || !c.Differs("options") || c.Contents != nil || strings.Contains(fmt.Sprint(c.Differences), "hunter2") {
			t.Errorf("%s over %s: %v, and %d diffs", declared, listed, c.Differences, len(c.Contents))
		}
	}
}
