package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/sinter/sinter/e2e/lab"
)

// Workspace is one test's controller: a folder to work in, and an environment
// that holds nothing of the developer's keys, agent or SSH configuration.
type Workspace struct {
	Dir  string   // where commands run
	Home string   // their HOME; ssh reads Home/.ssh/config
	Env  []string // their whole environment; append to it to add or override

	t     testing.TB
	hosts int
}

// New makes an empty workspace that ends with the test.
func New(t testing.TB) *Workspace {
	t.Helper()
	// The name of t.TempDir holds the test's, and can be too long for a socket.
	private, err := scratch()
	must(t, err)
	root, err := os.MkdirTemp(private, "")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(root) })
	must(t, os.Chmod(root, 0o755))

	w := &Workspace{Dir: filepath.Join(root, "work"), Home: filepath.Join(root, "home"), t: t}
	wrappers := filepath.Join(root, "wrappers")
	w.Env = []string{
		"HOME=" + w.Home,
		"PATH=" + wrappers + ":" + Bin(t) + ":" + os.Getenv("PATH"),
		"LANG=C.UTF-8",
	}
	must(t, os.Mkdir(w.Dir, 0o755))
	w.Write(w.sshConfig(), "")
	if ssh, err := exec.LookPath("ssh"); err == nil {
		// OpenSSH finds its configuration by the account, whatever HOME says.
		// A symlink to one shared wrapper avoids "text file busy" among parallel tests.
		must(t, os.Mkdir(wrappers, 0o755))
		must(t, os.Symlink(filepath.Join(Checkout(), "e2e/harness/ssh.sh"), filepath.Join(wrappers, "ssh")))
		w.Env = append(w.Env, "REAL_SSH="+ssh, "SSH_CONFIG="+w.sshConfig())
	}
	return w
}

func (w *Workspace) sshConfig() string { return filepath.Join(w.Home, ".ssh", "config") }

// Path makes a name absolute, from Dir.
func (w *Workspace) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Dir, name)
}

// Write writes a file, with its folders, and returns its absolute path.
func (w *Workspace) Write(name, content string) string {
	w.t.Helper()
	path := w.Path(name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(w.t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// Read returns a file's content.
func (w *Workspace) Read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(w.Path(name))
	must(w.t, err)
	return string(content)
}

// Host is a lab host whose methods fail the test rather than return errors.
type Host struct {
	*lab.Host
	t testing.TB
}

// Host boots a fresh host without Python. The Nth of a workspace is labN to
// ssh and to --host, and farN over its slow link.
func (w *Workspace) Host() *Host {
	w.t.Helper()
	return w.HostWith(lab.Config{})
}

// HostWith is Host for a host that differs from the usual one.
func (w *Workspace) HostWith(c lab.Config) *Host {
	w.t.Helper()
	NeedRoot(w.t)
	w.hosts++
	near, far := fmt.Sprint("lab", w.hosts), fmt.Sprint("far", w.hosts)
	if c.Name == "" {
		c.Name = near
	}
	h, err := lab.Boot(c)
	must(w.t, err)
	w.t.Cleanup(func() {
		if err := h.Close(); err != nil {
			w.t.Error(err)
		}
	})
	w.Write(w.sshConfig(), w.Read(w.sshConfig())+h.Near.SSHConfig(near)+h.Far.SSHConfig(far))
	host := &Host{h, w.t}
	if sh := os.Getenv("SINTER_TEST_SH"); sh != "" {
		host.Run("ln -sf " + sh + " /bin/sh")
	}
	return host
}

// Network puts hosts on a private network, where they know each other by name.
func (w *Workspace) Network(hosts ...*Host) {
	w.t.Helper()
	var members []*lab.Host
	for _, h := range hosts {
		members = append(members, h.Host)
	}
	network, err := lab.Connect(members...)
	must(w.t, err)
	w.t.Cleanup(func() { network.Close() })
}

// Run runs a script on the host as root, under sh -e and without SSH, and
// returns its standard output.
func (h *Host) Run(script string) string {
	h.t.Helper()
	out, err := h.Host.Run(script)
	must(h.t, err)
	return out
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
