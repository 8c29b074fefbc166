package eval

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

const factPrefix = "ansible_"

// ansibleFact is one of Ansible's facts: the facts of ours that it needs, and how it follows from them.
type ansibleFact struct {
	needs  string
	derive func(*Run) object.Value
}

func renamed(path ...string) ansibleFact {
	return ansibleFact{path[0], func(r *Run) object.Value { return r.Read(r.fact(path...)) }}
}

// translated is a fact whose values Ansible spells in its own way.
func translated(spellings string, column int, path ...string) ansibleFact {
	return ansibleFact{path[0], func(r *Run) object.Value {
		ours := r.fact(path...).Text
		for row := range strings.SplitSeq(spellings, ",") {
			if cells := strings.Split(strings.TrimSpace(row), ":"); cells[0] == ours {
				return object.Text(cells[column])
			}
		}
		object.Fail("Sinter does not know what Ansible calls %q (use facts.%s)", ours, strings.Join(path, "."))
		return object.None
	}}
}

const (
	distributions = `debian:Debian:Debian, ubuntu:Ubuntu:Debian, linuxmint:Linux Mint:Debian, rhel:RedHat:RedHat, centos:CentOS:RedHat,
		rocky:Rocky:RedHat, almalinux:AlmaLinux:RedHat, fedora:Fedora:RedHat, amzn:Amazon:RedHat, ol:OracleLinux:RedHat,
		arch:Archlinux:Archlinux, alpine:Alpine:Alpine, sles:SLES:Suse, opensuse-leap:openSUSE Leap:Suse, opensuse-tumbleweed:openSUSE Tumbleweed:Suse`
	hypervisors = `none:NA:NA, kvm:kvm:guest, qemu:kvm:guest, amazon:kvm:guest, google:kvm:guest, xen:xen:guest, vmware:VMware:guest,
		oracle:virtualbox:guest, microsoft:VirtualPC:guest, docker:docker:guest, podman:podman:guest, lxc:lxc:guest, openvz:openvz:guest`
)

var ansibleFacts = map[string]ansibleFact{
	"distribution":               translated(distributions, 1, "os", "id"),
	"os_family":                  translated(distributions, 2, "os", "id"),
	"distribution_version":       renamed("os", "version"),
	"distribution_major_version": renamed("os", "version_major"),
	"distribution_release":       renamed("os", "codename"),
	"architecture":               renamed("arch"),
	"machine":                    renamed("arch"),
	"nodename":                   renamed("hostname"),
	"fqdn":                       renamed("fqdn"),
	"kernel":                     renamed("kernel"),
	"processor_vcpus":            renamed("cpus"),
	"processor_nproc":            renamed("cpus"),
	"memtotal_mb":                renamed("memory_mb"),
	"pkg_mgr":                    renamed("package_manager"),
	"virtualization_type":        translated(hypervisors, 1, "virtualization"),
	"virtualization_role":        translated(hypervisors, 2, "virtualization"),
	"system":                     {"", func(*Run) object.Value { return object.Text("Linux") }},
	"hostname": {"hostname", func(r *Run) object.Value {
		short, _, _ := strings.Cut(r.fact("hostname").Text, ".")
		return object.Text(short)
	}},
	"distribution_minor_version": {"os release", func(r *Run) object.Value {
		_, minor, found := strings.Cut(r.fact("release").Text, ".")
		if !found || r.fact("os", "id").Text != "debian" {
			object.Fail("Sinter has ansible_distribution_minor_version only for a release of Debian (use facts.release)")
		}
		return object.Text(minor)
	}},
	"memory_mb": {"memory_mb", func(r *Run) object.Value {
		installed := r.someOf("ansible_memory_mb.real", map[string]object.Value{"total": r.Read(r.fact("memory_mb"))})
		return r.someOf("ansible_memory_mb", map[string]object.Value{"real": installed})
	}},
	"domain": {"fqdn", func(r *Run) object.Value {
		_, domain, _ := strings.Cut(r.fact("fqdn").Text, ".")
		return object.Text(domain)
	}},
	"selinux": {"selinux", func(r *Run) object.Value {
		if mode := r.fact("selinux").Text; mode != "disabled" {
			return r.someOf("ansible_selinux", map[string]object.Value{"status": object.Text("enabled"), "mode": object.Text(mode)})
		}
		return object.MapOf(object.Named{Name: "status", Value: object.Text("disabled")})
	}},
	"interfaces":         {"interfaces", func(r *Run) object.Value { return object.Texts(r.fact("interfaces").Names()) }},
	"default_ipv4":       {"ipv4 interfaces", func(r *Run) object.Value { return r.defaultRoute("ipv4") }},
	"default_ipv6":       {"ipv6 interfaces", func(r *Run) object.Value { return r.defaultRoute("ipv6") }},
	"all_ipv4_addresses": {"interfaces", func(r *Run) object.Value { return r.addresses("ipv4") }},
	"all_ipv6_addresses": {"interfaces", func(r *Run) object.Value { return r.addresses("ipv6") }},
}

// isInterface tells a fact such as ansible_eth0 from one that Sinter lacks, before any host is asked.
func isInterface(name string) bool {
	return name == "lo" || slices.ContainsFunc(strings.Fields("eth eno enp ens enx wl bond br docker tun tap wg vlan virbr tailscale"), func(start string) bool {
		return strings.HasPrefix(name, start)
	})
}

// factsBehind lists the facts that a name of Ansible's needs, given its first two words. "" stands for all.
func factsBehind(first, second string) []string {
	name, isFact := strings.CutPrefix(first, factPrefix)
	if name == "facts" {
		name = second
	}
	switch {
	case !isFact:
		return nil
	case name == "":
		return []string{""}
	case isInterface(name):
		return []string{"interfaces"}
	}
	return strings.Fields(ansibleFacts[name].needs)
}

// fact returns one of ours, which must have a value.
func (r *Run) fact(path ...string) *value.Value {
	v := r.scope.Facts
	for _, name := range path {
		r.Touch(&v)
		var ok bool
		if v, ok = v.Get(name); !ok || v.Kind == value.String && v.Text == "" {
			object.Fail("facts.%s has no value on this host, or was not gathered because no name spells it out", strings.Join(path, "."))
		}
	}
	r.Touch(&v)
	return &v
}

// ansibleFact returns a fact by Ansible's name, less its prefix.
func (r *Run) ansibleFact(name string) object.Value {
	if fact, ok := ansibleFacts[name]; ok {
		return fact.derive(r)
	} else if name == "facts" {
		return partial("ansible_facts", r.ansibleFact)
	} else if !isInterface(name) {
		object.Fail("Sinter has no fact or variable %s (set a var of that name)", r.Show(factPrefix+name))
	}
	for _, f := range r.fact("interfaces").Fields {
		if strings.ReplaceAll(f.Name, "-", "_") != name {
			continue
		}
		known := map[string]object.Value{"device": object.Text(f.Name), "macaddress": macAddress(f.Value), "ipv4": {}}
		if all, _ := f.Value.Get("ipv4"); len(all.Items) > 0 {
			known["ipv4"] = r.someOf("the address of an interface", map[string]object.Value{"address": object.Text(all.Items[0].Text)})
		}
		return r.someOf("an interface", known)
	}
	return object.Value{}
}

// someOf returns a fact of which Sinter has only some members. One that is Missing is undefined in Ansible too.
func (r *Run) someOf(name string, known map[string]object.Value) object.Value {
	return partial(name, func(key string) object.Value {
		v, ok := known[key]
		if !ok {
			object.Fail("Sinter has no %s of %s (set a var for it)", r.Show(key), name)
		}
		return v
	})
}

func macAddress(device value.Value) object.Value {
	if mac, _ := device.Get("mac"); strings.Trim(mac.Text, "0:") != "" {
		return object.Text(mac.Text)
	}
	return object.Value{}
}

func (r *Run) defaultRoute(family string) object.Value {
	address := r.fact(family)
	if address.Kind == value.Null {
		return object.MapOf()
	}
	known := map[string]object.Value{"address": object.Text(address.Text)}
	for _, f := range r.fact("interfaces").Fields {
		if all, _ := f.Value.Get(family); slices.ContainsFunc(all.Items, func(v value.Value) bool { return v.Text == address.Text }) {
			known["interface"], known["macaddress"] = object.Text(f.Name), macAddress(f.Value)
		}
	}
	return r.someOf(factPrefix+"default_"+family, known)
}

// addresses lists all but the loopback's.
func (r *Run) addresses(family string) object.Value {
	var texts []string
	for _, f := range r.fact("interfaces").Fields {
		all, _ := f.Value.Get(family)
		for _, address := range all.Items {
			if !strings.HasPrefix(address.Text, "127.") && address.Text != "::1" {
				texts = append(texts, address.Text)
			}
		}
	}
	return object.Texts(texts)
}
