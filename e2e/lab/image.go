package lab

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

var (
	//go:embed image.sh
	imageScript string
	//go:embed system.sh
	systemScript string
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

// keyPath is the private key of User, which is the same on every system.
func keyPath() string { return filepath.Join(home(), "key") }

// prepareHome makes the shared folder and the key, and clears away dead hosts.
var prepareHome = sync.OnceValue(func() error {
	if err := os.MkdirAll(filepath.Join(home(), "hosts"), 0o755); err != nil {
		return err
	}
	// Images hold setuid programs and a key to passwordless sudo, in a folder
	// that anyone could have made first.
	var owner unix.Stat_t
	if err := unix.Lstat(home(), &owner); err != nil || owner.Uid != 0 {
		return fmt.Errorf("cannot use %s: it is not root's (set SINTER_LAB_DIR)", home())
	}
	if err := os.Chmod(home(), 0o700); err != nil {
		return err
	}
	held, err := lockHome()
	if err != nil {
		return err
	}
	defer held.Close()

	sweep()
	if _, err := os.Stat(keyPath() + ".pub"); err == nil {
		return nil
	}
	if out, err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "lab", "-f", keyPath()).CombinedOutput(); err != nil {
		return fmt.Errorf("cannot make the lab's key: %w\n%s", err, out)
	}
	return nil
})

// image returns the layers of a system's disk, as overlayfs takes them. It
// builds those that no process has yet.
func image(system System) (string, error) {
	suite, known := suites[system]
	if !known {
		return "", fmt.Errorf("cannot start a host of the system %q: the lab has %v", system, slices.Sorted(maps.Keys(suites)))
	}
	if err := prepareHome(); err != nil {
		return "", err
	}
	release := imageDir(suite, imageScript)
	if err := build(release, imageScript, suite); err != nil {
		return "", err
	}
	base := filepath.Join(release, "base")
	adapted := imageDir(string(system), imageScript+systemScript)
	if err := build(adapted, systemScript, string(system), base, keyPath()+".pub"); err != nil {
		return "", err
	}
	return filepath.Join(adapted, "layer") + ":" + base, nil
}

// Build returns the folder that a bash script fills, once for each version of the
// script, and the lab's private key. The script gets the folder and the public key.
func Build(name, script string) (dir, key string, err error) {
	if err := prepareHome(); err != nil {
		return "", "", err
	}
	dir = imageDir(name, script)
	return dir, keyPath(), build(dir, script, keyPath()+".pub")
}

// imageDir names a folder after the scripts that fill it. So an edit gives a
// new image, and checkouts of different ages leave each other's alone.
func imageDir(name, scripts string) string {
	sum := sha256.Sum256([]byte(scripts))
	return filepath.Join(home(), fmt.Sprintf("%s-%x", name, sum[:6]))
}

// build fills a folder with a script, unless that was done before. Only those
// who want the same folder wait meanwhile.
func build(dir, script string, args ...string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	held, err := lock(dir, unix.LOCK_EX)
	if err != nil {
		return err
	}
	defer held.Close()
	built := filepath.Join(dir, "built")
	if _, err := os.Stat(built); err == nil {
		return nil
	}
	fmt.Fprintf(os.Stderr, "lab: building %s, which can take a minute or two, once\n", dir)
	// A build that was killed may have left something.
	script = `rm -rf --one-file-system "$1"/*` + "\n" + script
	cmd := exec.Command("unshare", append([]string{"--mount", "bash", "-c", script, "lab", dir}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build %s: %w\n%s", dir, err, out)
	}
	return os.WriteFile(built, nil, 0o644)
}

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
