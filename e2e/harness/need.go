package harness

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// NeedRoot leaves the test out unless it runs as root.
func NeedRoot(t testing.TB) {
	t.Helper()
	if os.Geteuid() != 0 {
		leaveOut(t, "needs root")
	}
}

// Need leaves the test out unless all the programs are installed.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			leaveOut(t, "needs "+program)
		}
	}
}

// leaveOut skips a test and lists it where make test will look. Under CI a test
// that cannot run has failed.
func leaveOut(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("cannot leave a test out under CI: it %s", why)
	}
	if path := os.Getenv("SINTER_TEST_LEFT_OUT"); path != "" {
		list, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
		if err != nil {
			t.Fatal(err)
		}
		defer list.Close()
		fmt.Fprintf(list, "%s %s\n", t.Name(), why)
	}
	t.Skip(why)
}
