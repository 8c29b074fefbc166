// Package harness owns what end-to-end tests share: the built binaries, a
// private folder and home for each test, lab hosts with names, and the commands
// of the scripts in testdata.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// Checkout is the root of the source tree.
func Checkout() string { return checkout }

// checkout is found before any test can change the working directory.
var checkout = func() string {
	dir, _ := os.Getwd()
	for !exists(filepath.Join(dir, "go.work")) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}()

// Bin is the folder of the five binaries, which are built once for each process.
func Bin(t testing.TB) string {
	t.Helper()
	dir, err := binaries()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

var binaries = sync.OnceValues(func() (string, error) {
	if dir := os.Getenv("SINTER_TEST_BIN"); dir != "" {
		return filepath.Abs(dir)
	}
	private, err := scratch()
	if err != nil {
		return "", err
	}
	// Building into the same folder each time lets go skip the links that are up
	// to date. The copy keeps another process's build out of this one's tests.
	shared := filepath.Join(Checkout(), "bin", ".test")
	if err := os.MkdirAll(shared, 0o755); err != nil {
		return "", err
	}
	held, err := os.Open(shared)
	if err != nil {
		return "", err
	}
	defer held.Close()
	if err := unix.Flock(int(held.Fd()), unix.LOCK_EX); err != nil {
		return "", err
	}
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", shared+"/", "./cmd/...")
	build.Dir = Checkout()
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build the binaries: %w\n%s", err, out)
	}
	dir := filepath.Join(private, "bin")
	return dir, os.CopyFS(dir, os.DirFS(shared))
})

// scratch is a folder that lasts as long as this process, however that ends.
var scratch = sync.OnceValues(func() (string, error) {
	dir, err := os.MkdirTemp("", "sinter-e2e-")
	if err != nil {
		return "", err
	}
	// Tests that drop root still need the binaries.
	if err := os.Chmod(dir, 0o755); err != nil {
		return "", err
	}
	// The writing end stays a bare descriptor, which only the end of the process closes.
	var pipe [2]int
	if err := unix.Pipe2(pipe[:], unix.O_CLOEXEC); err != nil {
		return "", err
	}
	waiting := os.NewFile(uintptr(pipe[0]), "pipe")
	defer waiting.Close()
	remover := exec.Command("sh", "-c", `read -r _; rm -rf "$0"`, dir)
	remover.Stdin = waiting
	remover.SysProcAttr = &unix.SysProcAttr{Setsid: true}
	return dir, remover.Start()
})
