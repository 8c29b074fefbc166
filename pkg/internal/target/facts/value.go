package facts

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Value returns the facts as expressions see them. Those that were not gathered are left out.
func (f Facts) Value() value.Value {
	all := value.MapOf(text("hostname", f.Hostname), text("arch", f.Arch), entry("os", value.MapOf(
		text("name", f.Name), text("family", f.Family), text("version", f.Version),
		text("version_major", f.VersionMajor), text("id", f.ID), text("codename", f.Codename),
	)), text("package_manager", f.nativeManager()))
	if f.Details == nil {
		return all
	}
	for _, fact := range f.Details.fields() {
		if f.Details.unknown {
			all.Fields = append(all.Fields, entry(fact.Name, value.Value{Kind: value.Unknown}))
		} else if slices.Contains(f.Details.asked, topics[fact.Name]) {
			all.Fields = append(all.Fields, fact)
		}
	}
	return all
}

// Unknown returns every fact's name with an unknown value, for checking expressions before connecting.
func Unknown() value.Value {
	all := Facts{Details: UnknownDetails()}.Value()
	for i, fact := range all.Fields {
		if fact.Name != "os" {
			all.Fields[i].Value = value.Value{Kind: value.Unknown}
			continue
		}
		for j := range fact.Value.Fields {
			fact.Value.Fields[j].Value = value.Value{Kind: value.Unknown}
		}
	}
	return all
}

// nativeManager names the system's package manager, whether or not Sinter can drive it.
func (f Facts) nativeManager() string {
	switch manager := f.PackageManager(); {
	case manager != "":
		return manager
	case f.Family == "arch":
		return "pacman"
	case f.Family == "alpine":
		return "apk"
	case slices.Contains([]string{"sles", "opensuse-leap", "opensuse-tumbleweed"}, f.Family):
		return "zypper"
	}
	return "unknown"
}

func (d *Details) fields() []value.Field {
	interfaces := value.MapOf()
	for _, link := range d.Network.Interfaces {
		interfaces.Fields = append(interfaces.Fields, entry(link.Name, value.MapOf(list("ipv4", link.IPv4), list("ipv6", link.IPv6), textOrNull("mac", link.MAC))))
	}
	return []value.Field{
		text("release", d.Release), text("fqdn", d.FQDN), text("kernel", d.Kernel),
		entry("cpus", value.Integer(d.CPUs)), entry("memory_mb", value.Integer(d.MemoryMB)),
		text("virtualization", d.Virtualization), text("selinux", d.SELinux),
		textOrNull("ipv4", d.Network.IPv4), textOrNull("ipv6", d.Network.IPv6), entry("interfaces", interfaces),
	}
}

func entry(name string, v value.Value) value.Field { return value.Field{Name: name, Value: v} }

func text(name, s string) value.Field { return entry(name, value.Text(s)) }

func textOrNull(name, s string) value.Field {
	if s == "" {
		return value.Field{Name: name}
	}
	return text(name, s)
}

func list(name string, texts []string) value.Field {
	items := value.ListOf()
	for _, s := range texts {
		items.Items = append(items.Items, value.Text(s))
	}
	return entry(name, items)
}
