// Package lab owns throw-away Linux hosts on this machine, each with real
// systemd, sshd, sudo and apt, and the links that lead to them. It knows nothing
// of Sinter but the spelling of its target options. It needs Linux and root.
package lab

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// User is the account that logs in. It may run anything with sudo -n.
const User = "lab"

// FarRTT is the round-trip time of a host's far link.
const FarRTT = 50 * time.Millisecond

// Config says how a host differs from the usual one.
type Config struct {
	Name    string // the hostname; lab1 if empty
	System  System // DefaultSystem if empty
	Python  bool   // keep Python, which dnf and Ansible need
	Durable bool   // let fsync reach the disk, as a measurement must
}

// Host is a running machine.
type Host struct {
	Name       string
	System     System
	Address    string // on its private network, once it has joined one
	Key        string // the private key of User
	KnownHosts string // a file with the host's Ed25519 key, for both links
	Near, Far  *Link

	moreLinks []*Link
	dir       string
	pid       int
	keeper    *exec.Cmd
	release   io.Closer
}

// Boot starts a fresh host and waits until all its services run. The host ends
// with Close or with this process.
func Boot(c Config) (*Host, error) {
	if os.Geteuid() != 0 {
		return nil, errors.New("cannot start a lab host: not root (run this with sudo)")
	}
	system := cmp.Or(c.System, DefaultSystem())
	layers, err := image(system)
	if err != nil {
		return nil, err
	}
	held, err := newHostDir()
	if err != nil {
		return nil, err
	}
	defer held.Close()
	h := &Host{
		Name:       cmp.Or(c.Name, "lab1"),
		System:     system,
		Key:        keyPath(),
		KnownHosts: filepath.Join(held.Name(), "known_hosts"),
		dir:        held.Name(),
	}
	if err := h.boot(c, layers, held); err != nil {
		log, _ := os.ReadFile(filepath.Join(h.dir, "log"))
		return nil, errors.Join(fmt.Errorf("cannot start %s: %w\n%s", h.Name, err, log), h.Close())
	}
	return h, nil
}

func (h *Host) boot(c Config, layers string, held *os.File) error {
	if err := h.startKeeper(c, layers, held); err != nil {
		return err
	}
	if err := h.awaitSystemd(); err != nil {
		return err
	}
	public, err := os.ReadFile(filepath.Join(h.Root(), "etc/ssh/ssh_host_ed25519_key.pub"))
	if err != nil {
		return err
	}
	if h.Near, err = h.newLink(0); err != nil {
		return err
	}
	if h.Far, err = h.newLink(FarRTT); err != nil {
		return err
	}
	known := fmt.Sprintf("[127.0.0.1]:%d %s[127.0.0.1]:%d %[2]s", h.Near.Port, public, h.Far.Port)
	return os.WriteFile(h.KnownHosts, []byte(known), 0o644)
}

func (h *Host) startKeeper(c Config, layers string, held *os.File) error {
	script := filepath.Join(h.dir, "host.sh")
	if err := os.WriteFile(script, []byte(hostScript), 0o644); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(h.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	options := "volatile"
	if c.Durable {
		options = "rw"
	}
	keeper := exec.Command("bash", script, "keep", h.dir, layers, h.Name, options, strconv.FormatBool(c.Python))
	keeper.Stderr = log
	keeper.ExtraFiles = []*os.File{held}
	// In a session of its own, the keeper outlives a Ctrl-C and cleans up after it.
	keeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if h.release, err = keeper.StdinPipe(); err != nil {
		return err
	}
	out, err := keeper.StdoutPipe()
	if err != nil {
		return err
	}
	if err := keeper.Start(); err != nil {
		return err
	}
	h.keeper = keeper
	_, err = fmt.Fscanln(out, &h.pid)
	return err
}

func (h *Host) awaitSystemd() error {
	var state string
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		// Until the bus is up, systemctl would only spend the CPU that the boot needs.
		if _, err := os.Stat(filepath.Join(h.Root(), "run/sshd")); err != nil {
			continue
		}
		out, _ := h.Command("timeout 60 systemctl is-system-running --wait").CombinedOutput()
		if state = strings.TrimSpace(string(out)); state == "running" || state == "degraded" {
			return nil
		}
	}
	return fmt.Errorf("systemd did not finish booting: %s", state)
}

// Close stops the host and discards its disk.
func (h *Host) Close() error {
	for _, link := range append(h.moreLinks, h.Near, h.Far) {
		if link != nil {
			link.close()
		}
	}
	if h.keeper == nil {
		return os.RemoveAll(h.dir)
	}
	h.release.Close()
	if err := h.keeper.Wait(); err != nil {
		return fmt.Errorf("cannot discard %s: %w", h.dir, err)
	}
	return nil
}

// Args are Sinter's target options for the near link, without --sudo.
func (h *Host) Args() []string { return h.Near.Args() }

// Root is the host's / as seen from this machine. An absolute symlink under it
// leads back to this machine's files: go through such links with Command.
func (h *Host) Root() string { return fmt.Sprintf("/proc/%d/root", h.pid) }

// Upper is the folder that holds all that was written to the disk since boot.
func (h *Host) Upper() string { return filepath.Join(h.dir, "upper") }

// Command prepares a shell script to run on the host as root, without SSH.
func (h *Host) Command(script string) *exec.Cmd {
	cmd := exec.Command("nsenter", "--all", "--target", strconv.Itoa(h.pid), "/bin/sh", "-ec", script)
	cmd.Env = []string{"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOME=/root", "LANG=C.UTF-8"}
	return cmd
}

// Run runs a script as Command does and returns its standard output. The error
// holds its standard error.
func (h *Host) Run(script string) (string, error) {
	out, err := h.Command(script).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("cannot run %q on %s: %w\n%s%s", script, h.Name, err, out, failed.Stderr)
	}
	return string(out), err
}
