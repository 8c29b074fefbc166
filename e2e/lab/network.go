package lab

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Network is a switch between hosts. It has a network namespace of its own, so
// this machine's network is neither changed nor reached.
type Network struct {
	keeper  *exec.Cmd
	release io.Closer
}

// Connect gives each host an eth0 on a new network, and the others' names in
// /etc/hosts. The network ends with Close or with this process.
func Connect(hosts ...*Host) (*Network, error) {
	args := []string{"--net", "sh", "-ec", switchScript, "switch"}
	for i, h := range hosts {
		h.Address = fmt.Sprint("10.77.0.", i+1)
		args = append(args, strconv.Itoa(h.pid))
	}
	n := &Network{keeper: exec.Command("unshare", args...)}
	var complaint strings.Builder
	n.keeper.Stderr = &complaint
	ready, err := n.keeper.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if n.release, err = n.keeper.StdinPipe(); err != nil {
		return nil, err
	}
	if err := n.keeper.Start(); err != nil {
		return nil, err
	}
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		n.Close()
		return nil, fmt.Errorf("cannot make a network: %s", &complaint)
	}
	for _, h := range hosts {
		if err := h.configureNetwork(hosts); err != nil {
			n.Close()
			return nil, err
		}
	}
	return n, nil
}

// switchScript plugs in the hosts whose process ids it is given, and lasts until its input ends.
const switchScript = `
ip link add name switch up type bridge
for pid; do ip link add name "port$pid" master switch up type veth peer name eth0 netns "$pid"; done
echo
read -r _ || true
`

func (h *Host) configureNetwork(members []*Host) error {
	script := fmt.Sprintf("ip address add %s/24 dev eth0; ip link set eth0 up", h.Address)
	for _, other := range members {
		if other != h {
			script += fmt.Sprintf("; echo %s %s >>/etc/hosts", other.Address, other.Name)
		}
	}
	_, err := h.Run(script)
	return err
}

// Close unplugs the hosts.
func (n *Network) Close() error {
	n.release.Close()
	return n.keeper.Wait()
}

// Dial connects to a port of the host's own 127.0.0.1.
func (h *Host) Dial(port int) (*net.TCPConn, error) {
	return inNetworkOf(h, func() (*net.TCPConn, error) { return net.DialTCP("tcp4", nil, loopback(port)) })
}

// Listen listens on a port of the host's own 127.0.0.1, so that a test can serve it.
func (h *Host) Listen(port int) (*net.TCPListener, error) {
	return inNetworkOf(h, func() (*net.TCPListener, error) { return net.ListenTCP("tcp4", loopback(port)) })
}

func loopback(port int) *net.TCPAddr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port} }

// inNetworkOf opens a socket from inside the host's network namespace. A socket
// stays in the namespace in which it was made.
func inNetworkOf[Socket any](h *Host, open func() (*Socket, error)) (*Socket, error) {
	theirs, err := os.Open(fmt.Sprintf("/proc/%d/ns/net", h.pid))
	if err != nil {
		return nil, err
	}
	defer theirs.Close()

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	ours, err := os.Open("/proc/thread-self/ns/net")
	if err != nil {
		return nil, err
	}
	defer ours.Close()
	if err := unix.Setns(int(theirs.Fd()), unix.CLONE_NEWNET); err != nil {
		return nil, err
	}
	defer func() {
		if err := unix.Setns(int(ours.Fd()), unix.CLONE_NEWNET); err != nil {
			panic(fmt.Errorf("cannot leave the network namespace of %s: %w", h.Name, err))
		}
	}()
	return open()
}
