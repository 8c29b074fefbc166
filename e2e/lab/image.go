package lab

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"
)

var (
	//go:embed image.sh
	imageScript string
	//go:embed host.sh
	hostScript string
)

// home is the folder that all labs on this machine share.
func home() string {
	if dir := os.Getenv("SINTER_LAB_DIR"); dir != "" {
		return dir
	}
	return "/var/tmp/sinter-lab"
}

// prepare returns the folder of the image, which it builds if no process has
// yet. The folder is named after the script, so an edit gives a new image.
var prepare = sync.OnceValues(func() (string, error) {
	if err := os.MkdirAll(filepath.Join(home(), "hosts"), 0o755); err != nil {
		return "", err
	}
	// Images hold setuid programs and a key to passwordless sudo, in a folder
	// that anyone could have made first.
	var owner unix.Stat_t
	if err := unix.Lstat(home(), &owner); err != nil || owner.Uid != 0 {
		return "", fmt.Errorf("cannot use %s: it is not root's (set SINTER_LAB_DIR)", home())
	}
	if err := os.Chmod(home(), 0o700); err != nil {
		return "", err
	}
	held, err := lockHome()
	if err != nil {
		return "", err
	}
	defer held.Close()

	sweep()
	sum := sha256.Sum256([]byte(imageScript))
	dir := filepath.Join(home(), fmt.Sprintf("image-%x", sum[:6]))
	if _, err := os.Stat(filepath.Join(dir, "built")); err == nil {
		return dir, nil
	}
	fmt.Fprintf(os.Stderr, "lab: building %s, which takes a minute or two, once\n", dir)
	if out, err := exec.Command("bash", "-c", imageScript, "image.sh", dir).CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build the lab image: %w\n%s", err, out)
	}
	return dir, nil
})

// sweep discards the hosts whose folders nobody holds: those that were killed
// together with their keeper. It is housekeeping, so a failure is only reported.
func sweep() {
	dirs, _ := filepath.Glob(filepath.Join(home(), "hosts", "*"))
	for _, dir := range dirs {
		held, err := lock(dir, unix.LOCK_EX|unix.LOCK_NB)
		if err != nil {
			continue
		}
		if out, err := exec.Command("bash", "-c", hostScript, "host.sh", "discard", dir).CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "lab: cannot discard %s: %v\n%s", dir, err, out)
		}
		held.Close()
	}
}

// newHostDir makes a host's folder, and holds it against sweep.
func newHostDir() (*os.File, error) {
	held, err := lockHome()
	if err != nil {
		return nil, err
	}
	defer held.Close()
	dir, err := os.MkdirTemp(filepath.Join(home(), "hosts"), "")
	if err != nil {
		return nil, err
	}
	return lock(dir, unix.LOCK_EX)
}

func lockHome() (*os.File, error) { return lock(home(), unix.LOCK_EX) }

func lock(dir string, how int) (*os.File, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(f.Fd()), how); err != nil {
		f.Close()
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	return f, nil
}
