package main

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/sinter/sinter/e2e/lab"
)

var (
	//go:embed image.sh
	imageScript string
	//go:embed prepare.sh
	prepareScript string
)

// disks are those that outlast a power cut, in the order in which the guest finds them.
var disks = []string{"ext4", "xfs", "state"}

// mountDisks is the program that prepare.sh leaves for mounting them.
const mountDisks = "/usr/local/sbin/mount-disks"

// machine is the emulated guest. Booting is slow, so it boots once, and is saved
// with its data disks unmounted. After a cut it resumes from there and mounts
// them, which makes the kernel recover them as a boot would.
type machine struct {
	image, key  string
	dir, binary string
	port        int
	qemu        *exec.Cmd
}

func newMachine(dir, binary string) (*machine, error) {
	image, key, err := lab.Build("guest", imageScript)
	if err != nil {
		return nil, err
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer free.Close()
	m := &machine{image: image, key: key, dir: dir, binary: binary, port: free.Addr().(*net.TCPAddr).Port}
	hostKey, err := os.ReadFile(filepath.Join(image, "host_key.pub"))
	if err != nil {
		return nil, err
	}
	return m, m.write("known_hosts", fmt.Sprintf("[127.0.0.1]:%d %s", m.port, hostKey))
}

func (m *machine) path(name string) string { return filepath.Join(m.dir, name) }

func (m *machine) write(name, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(m.path(name)), 0o755), os.WriteFile(m.path(name), []byte(content), 0o644))
}

// prepare boots the guest, formats its data disks, saves it, and resumes it.
func (m *machine) prepare(noFlush bool) error {
	if out, err := exec.Command("cp", "--sparse=always", filepath.Join(m.image, "root.img"), m.dir).CombinedOutput(); err != nil {
		return fmt.Errorf("cannot copy the guest's disk: %w\n%s", err, out)
	}
	for _, disk := range disks {
		if err := errors.Join(m.write(disk+".img", ""), os.Truncate(m.path(disk+".img"), 320<<20)); err != nil {
			return err
		}
	}
	if err := m.start("cache=unsafe"); err != nil {
		return err
	}
	if _, err := m.run("no_flush=" + strconv.FormatBool(noFlush) + "\n" + prepareScript); err != nil {
		return err
	}
	if err := m.save(); err != nil {
		return fmt.Errorf("cannot save the guest: %w", err)
	}
	m.cutPower()
	if err := m.resume(); err != nil {
		return err
	}
	_, err := m.run(mountDisks)
	return err
}

// resume starts the saved guest. Its root disk is as it was saved, and the others as the last cut left them.
func (m *machine) resume() error { return m.start("snapshot=on", "-incoming", "exec:cat memory") }

// start runs the emulator, and waits until the guest takes logins.
func (m *machine) start(rootOption string, more ...string) error {
	args := []string{
		"-accel", "tcg", "-m", "512", "-nodefaults", "-display", "none", "-serial", "file:console",
		"-monitor", "unix:monitor,server=on,wait=off", "-device", "virtio-rng-pci",
		"-kernel", filepath.Join(m.image, "vmlinuz"), "-initrd", filepath.Join(m.image, "initrd"),
		"-append", "root=/dev/vda rw console=ttyS0 quiet security=selinux enforcing=1 mitigations=off",
		"-netdev", fmt.Sprintf("user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:%d-10.0.2.15:22", m.port),
		"-device", "virtio-net-pci,netdev=net,romfile=",
		"-drive", "file=root.img,format=raw,if=virtio," + rootOption,
	}
	for _, disk := range disks {
		// The emulator is killed and this machine is not, so a flush need not reach the real disk.
		args = append(args, "-drive", "file="+disk+".img,format=raw,if=virtio,cache=unsafe")
	}
	qemu := exec.Command("qemu-system-x86_64", append(args, more...)...)
	qemu.Dir, qemu.Stderr = m.dir, os.Stderr
	qemu.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := qemu.Start(); err != nil {
		return err
	}
	m.qemu = qemu
	for deadline := time.Now().Add(15 * time.Minute); time.Now().Before(deadline); time.Sleep(300 * time.Millisecond) {
		if m.greets() {
			return nil
		}
	}
	console, _ := os.ReadFile(m.path("console"))
	return fmt.Errorf("the guest did not start:\n%s", console)
}

func (m *machine) greets() bool {
	conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", m.port))
	if err != nil {
		return false
	}
	defer conn.Close()
	conn.SetDeadline(time.Now().Add(5 * time.Second))
	greeting, _ := bufio.NewReader(conn).ReadString('\n')
	return strings.HasPrefix(greeting, "SSH-")
}

// save writes the guest's memory to a file, through the emulator's monitor.
func (m *machine) save() error {
	monitor, err := net.Dial("unix", m.path("monitor"))
	if err != nil {
		return err
	}
	defer monitor.Close()
	fmt.Fprint(monitor, "migrate_set_parameter max-bandwidth 10G\nmigrate \"exec:cat >memory\"\ninfo migrate\n")
	for lines := bufio.NewScanner(monitor); lines.Scan(); {
		if status, ok := strings.CutPrefix(strings.TrimSpace(lines.Text()), "Migration status: "); ok && status == "completed" {
			return nil
		} else if ok {
			return errors.New(status)
		}
	}
	return errors.New("the emulator has ended")
}

// cpuTime is how much the emulator has used.
func (m *machine) cpuTime() time.Duration {
	const user, system, tick = 11, 12, 10 * time.Millisecond
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", m.qemu.Process.Pid))
	_, afterName, _ := strings.Cut(string(stat), ") ")
	var total time.Duration
	for i, field := range strings.Fields(afterName) {
		if ticks, _ := strconv.Atoi(field); i == user || i == system {
			total += time.Duration(ticks) * tick
		}
	}
	return total
}

// cutPower kills the emulator, and with it all that the guest had not written to a disk.
func (m *machine) cutPower() {
	if m.qemu != nil {
		m.qemu.Process.Kill()
		m.qemu.Wait()
		m.qemu = nil
	}
}

// run runs a script on the guest as root, under sh -e, and returns its standard output.
func (m *machine) run(script string) (string, error) {
	cmd := m.ssh(lab.User, "sudo -n sh -e")
	var complaints strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(script), &complaints
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("cannot run %.200q on the guest: %w\n%s%s", script, err, out, &complaints)
	}
	return string(out), err
}

func (m *machine) ssh(user, command string) *exec.Cmd {
	return exec.Command("ssh", "-F", "none", "-o", "BatchMode=yes", "-o", "IdentitiesOnly=yes", "-o", "KexAlgorithms=curve25519-sha256",
		"-o", "UserKnownHostsFile="+m.path("known_hosts"), "-i", m.key, "-p", strconv.Itoa(m.port), user+"@127.0.0.1", command)
}

// sinter prepares Sinter to run against the guest.
func (m *machine) sinter(args ...string) *exec.Cmd {
	cmd := exec.Command(m.binary, append(args, "--host", "127.0.0.1", "--port", strconv.Itoa(m.port), "--user", lab.User,
		"--identity", m.key, "--known-hosts", m.path("known_hosts"))...)
	cmd.Dir = m.dir
	return cmd
}

// succeed runs Sinter against the guest, and fails unless it exits with 0.
func (m *machine) succeed(args ...string) error {
	if out, err := m.sinter(args...).CombinedOutput(); err != nil {
		return fmt.Errorf("sinter %s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return nil
}
