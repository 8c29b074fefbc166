package capture

import (
	"net/netip"
	"slices"
	"strings"
	"unicode/utf8"
)

// addSettings takes from the files that are the machine's own the parts that any machine can share.
func (m *composer) addSettings() {
	m.addTimezone()
	if _, whole := m.unwritten["/etc/hosts"]; !whole && m.Covers("/etc/hosts") {
		m.addHostNames()
	}
	if _, whole := m.unwritten["/etc/fstab"]; !whole && m.Covers("/etc/fstab") {
		m.addMounts()
	}
}

func (m *composer) addTimezone() {
	const localtime, label = "/etc/localtime", "/etc/timezone"
	link := m.Entry(localtime)
	if link == nil || !m.Covers(localtime) {
		return
	}
	_, zone, isZone := strings.Cut(link.Target, "/usr/share/zoneinfo/")
	_, isChanged := m.unwritten[localtime]
	agrees := m.Entry(label) == nil || strings.TrimSpace(m.Text("timezone")) == zone
	if isZone && agrees && (isChanged || !strings.HasSuffix(zone, "UTC")) {
		m.declared[localtime], m.declared[label] = true, true
		m.recipe.add(resource{ids: []string{"timezone"}, typeName: "timezone", with: fields{}.text("name", zone)})
	}
}

// addHostNames takes the lines of /etc/hosts that name other machines.
func (m *composer) addHostNames() {
	own := stem(m.state.Facts.Hostname)
	for line := range strings.Lines(m.Text("hosts")) {
		line = strings.TrimRight(line, "\r\n")
		words := strings.Fields(line)
		if len(words) < 2 || !utf8.ValidString(line) || slices.ContainsFunc(words[1:], func(name string) bool { return stem(name) == own }) {
			continue
		}
		if address, err := netip.ParseAddr(words[0]); err == nil && address.IsGlobalUnicast() && !strings.HasPrefix(words[1], "ip6-") {
			with := fields{}.text("path", "/etc/hosts").text("merge", "line").text("line", line)
			m.recipe.add(resource{ids: []string{"hosts-" + words[1]}, typeName: "file_merge", with: with})
		}
	}
}

// addMounts takes the lines of fstab that name no disk.
func (m *composer) addMounts() {
	seen := map[string]bool{}
	for line := range strings.Lines(m.Text("fstab")) {
		words := strings.Fields(line)
		if len(words) < 4 || strings.HasPrefix(words[0], "#") || strings.Contains(line, `\`) || !utf8.ValidString(line) || seen[words[1]] ||
			!slices.Contains([]string{"tmpfs", "nfs", "nfs4", "cifs"}, words[2]) || m.scope.Exclude.Covering(words[1]) != "" {
			continue
		}
		if seen[words[1]] = true; strings.Contains(words[3], "pass") {
			m.omit("the mount at "+words[1], undeclarable)
			continue
		}
		with := fields{}.text("path", words[1]).text("device", words[0]).text("fstype", words[2]).text("options", words[3])
		if !strings.Contains(m.Text("mounts"), " "+words[1]+" ") {
			with = with.text("state", "unmounted")
		}
		m.recipe.add(resource{ids: []string{"mount-" + words[1]}, typeName: "mount", with: with})
	}
}
