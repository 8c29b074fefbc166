package facts

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Script defines the shell function that [Request] calls.
//
//go:embed details.sh
var Script string

// Details are the facts that take a question of their own. Only those that were asked for are set.
type Details struct {
	FQDN, Kernel string
	// Release is the version with its point release, where os-release leaves that out.
	Release        string
	CPUs, MemoryMB int
	// Virtualization is a word of systemd-detect-virt, such as none, kvm or docker, or else unknown.
	Virtualization string
	// SELinux is disabled, permissive or enforcing.
	SELinux string
	Network Network

	asked []string
	// unknown says that no host was asked.
	unknown bool
}

// UnknownDetails returns those of a host that is only imagined.
func UnknownDetails() *Details { return &Details{unknown: true} }

// topics says which part of the script finds each fact.
var topics = map[string]string{
	"fqdn": "fqdn", "kernel": "kernel", "release": "release", "cpus": "cpus", "memory_mb": "memory",
	"virtualization": "virtualization", "selinux": "selinux", "ipv4": "network", "ipv6": "network", "interfaces": "network",
}

// All stands for every fact in a list of names.
const All = ""

// TellsAddress reports whether the named fact says where the host is on a network.
func TellsAddress(name string) bool {
	return name == All || name == "fqdn" || topics[name] == "network"
}

// topicsOf returns, in order, the topics behind the named facts.
func topicsOf(names []string) []string {
	var wanted []string
	for name, topic := range topics {
		if slices.Contains(names, name) || slices.Contains(names, All) {
			wanted = append(wanted, topic)
		}
	}
	slices.Sort(wanted)
	return slices.Compact(wanted)
}

// Request returns the question for the named facts. It is not needed if the greeting answers them all.
func Request(names []string) (_ shell.Request, needed bool) {
	wanted := topicsOf(names)
	// A host that runs containers has thousands of interfaces.
	return shell.Request{Function: "details", Args: wanted, Limit: 16 << 20}, len(wanted) > 0
}

// Learn adds the reply to the [Request] for the named facts.
func (f *Facts) Learn(names []string, reply shell.Reply) error {
	d := &Details{
		asked:          topicsOf(names),
		FQDN:           qualify(f.Hostname, reply.Text("names")),
		Kernel:         reply.Text("kernel"),
		Release:        f.Version,
		CPUs:           len(strings.Fields(reply.Text("cpus"))),
		MemoryMB:       megabytes(reply.Text("memory")),
		Virtualization: cmp.Or(reply.Text("virtualization"), "unknown"),
		SELinux:        map[string]string{"": "disabled", "0": "permissive", "1": "enforcing"}[reply.Text("selinux")],
		Network:        parseNetwork(reply, f.Arch),
	}
	// Ubuntu has that file too, with the name of the Debian that it comes from.
	if f.ID == "debian" {
		d.Release = cmp.Or(reply.Text("release"), f.Version)
	}
	// A made-up 0 would end up in a configuration file.
	for _, topic := range d.asked {
		if topic == "kernel" && d.Kernel == "" || topic == "cpus" && d.CPUs == 0 || topic == "memory" && d.MemoryMB == 0 ||
			topic == "selinux" && d.SELinux == "" || topic == "network" && len(d.Network.Interfaces) == 0 {
			return fmt.Errorf("cannot gather the facts about the target's %s: check that /proc and /sys are mounted there, and readable", topic)
		}
	}
	f.Details = d
	return nil
}

// qualify picks the first name with a dot from what `getent hosts` says of the host's own name.
func qualify(hostname, entries string) string {
	for entry := range strings.Lines(entries) {
		for i, name := range strings.Fields(entry) {
			// /etc/hosts often has the host's name on the line of localhost.localdomain.
			if i > 0 && strings.Contains(name, ".") && !strings.HasPrefix(name, "localhost") {
				return name
			}
		}
	}
	return hostname
}

// megabytes reads the first line of /proc/meminfo.
func megabytes(line string) int {
	fields := strings.Fields(line)
	if len(fields) != 3 || fields[0] != "MemTotal:" {
		return 0
	}
	kilobytes, _ := strconv.Atoi(fields[1])
	return kilobytes / 1024
}
