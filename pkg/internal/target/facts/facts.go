// Package facts owns what is known of a host before any resource is looked at.
package facts

import (
	"slices"
	"strings"
)

// Facts describes a host's platform.
type Facts struct {
	Hostname, Arch                                    string
	Name, Family, Version, VersionMajor, ID, Codename string
	// Details is nil unless any were asked for.
	Details *Details
}

// Classify derives facts from the text of os-release and from uname's answers.
func Classify(osRelease, arch, hostname string) Facts {
	release := parseRelease(osRelease)
	major, _, _ := strings.Cut(release["VERSION_ID"], ".")
	switch arch {
	case "amd64":
		arch = "x86_64"
	case "arm64":
		arch = "aarch64"
	}
	return Facts{
		Hostname: hostname, Arch: arch,
		Name: release["NAME"], ID: release["ID"], Family: family(release["ID"], release["ID_LIKE"]),
		Version: release["VERSION_ID"], VersionMajor: major, Codename: release["VERSION_CODENAME"],
	}
}

func family(id, like string) string {
	for _, name := range slices.Concat([]string{id}, strings.Fields(like)) {
		switch name {
		case "debian", "ubuntu":
			return "debian"
		case "rhel", "fedora", "centos", "rocky", "almalinux":
			return "redhat"
		case "arch":
			return "arch"
		}
	}
	return id
}

var unescape = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, `$`, "\\`", "`")

// parseRelease reads the shell-like assignments of os-release(5) without running them.
func parseRelease(text string) map[string]string {
	release := map[string]string{}
	for line := range strings.Lines(text) {
		key, text, _ := strings.Cut(strings.TrimSpace(line), "=")
		if last := len(text) - 1; last > 0 && text[0] == text[last] && strings.ContainsRune(`"'`, rune(text[0])) {
			text = unescape.Replace(text[1:last])
		}
		release[key] = text
	}
	return release
}

// PackageManager returns "apt", "dnf", or "" where Sinter supports none.
func (f Facts) PackageManager() string {
	switch f.Family {
	case "debian":
		return "apt"
	case "redhat":
		return "dnf"
	}
	return ""
}
