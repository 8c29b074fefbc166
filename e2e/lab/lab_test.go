package lab_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/sinter/sinter/e2e/harness"
	"github.com/sinter/sinter/e2e/lab"
)

func TestRoundTripsCountWaitsAndNotVolume(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	count := func(waits, linesEach int) int {
		return h.Near.RoundTrips(func() {
			cmd := w.Command("ssh", "lab1", `while read -r line; do /bin/echo "$line"; done`)
			in, _ := cmd.StdinPipe()
			out, _ := cmd.StdoutPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			replies := bufio.NewScanner(out)
			for range waits {
				for range linesEach {
					fmt.Fprintln(in, "ping")
				}
				for range linesEach {
					replies.Scan()
				}
			}
			in.Close()
			if err := cmd.Wait(); err != nil {
				t.Fatal(err)
			}
		})
	}
	one := count(1, 1)
	if got := count(1, 300); got != one {
		t.Errorf("300 pipelined lines took %d round trips, one took %d", got, one)
	}
	if got := count(4, 1); got != one+3 {
		t.Errorf("four waits took %d round trips, one took %d", got, one)
	}
}

func TestHostGoesWhenItsOwnerIsKilled(t *testing.T) {
	if os.Getenv("LAB_TEST_OWNER") != "" {
		h, err := lab.Boot(lab.Config{})
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println(h.Root(), filepath.Dir(h.Upper()))
		time.Sleep(time.Minute)
		h.Close()
		return
	}
	t.Parallel()
	harness.NeedRoot(t)
	owner := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env = append(os.Environ(), "LAB_TEST_OWNER=1")
	out, _ := owner.StdoutPipe()
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	var root, disk string
	fmt.Fscanln(out, &root, &disk)
	_, err := os.Stat(filepath.Join(root, "run/sshd"))
	owner.Process.Kill()
	owner.Wait()
	if err != nil {
		t.Fatalf("the host did not start: %v", err)
	}
	deadline := time.Now().Add(time.Minute)
	for _, path := range []string{root, disk} {
		for _, err := os.Stat(path); err == nil; _, err = os.Stat(path) {
			if time.Now().After(deadline) {
				t.Fatalf("%s outlived its owner", path)
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
}
