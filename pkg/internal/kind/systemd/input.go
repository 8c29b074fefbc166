package systemd

import (
	"path"
	"slices"
	"strings"
)

// configDirs are where systemd-system.conf(5) is read from.
var configDirs = []string{"/etc/systemd", "/run/systemd", "/usr/local/lib/systemd", "/usr/lib/systemd", "/lib/systemd"}

// MayBeInput reports whether a path could be input on some host. It spares
// the question for the UnitPath where a recipe has nothing of the kind.
func MayBeInput(p string) bool {
	_, is := Input(p, []string{path.Dir(p), path.Dir(path.Dir(p))})
	return is
}

// Input reports whether the manager reads p at a daemon-reload, and the unit
// that it belongs to. That is "" for what applies to several units, or to none.
func Input(p string, unitPath []string) (unit string, is bool) {
	if isConfig(p) {
		return "", true
	}
	for _, root := range unitPath {
		if below, ok := strings.CutPrefix(underUsr(p), underUsr(root)+"/"); ok {
			if unit, is = inputBelowRoot(below); is {
				return unit, true
			}
		}
	}
	return "", false
}

// underUsr gives /lib and /usr/lib one spelling. UnitPath lists either or both.
func underUsr(p string) string {
	if strings.HasPrefix(p, "/lib/") {
		return "/usr" + p
	}
	return p
}

func isConfig(p string) bool {
	dir, name := path.Dir(p), path.Base(p)
	if path.Base(dir) == "system.conf.d" && path.Ext(name) == ".conf" {
		dir, name = path.Dir(dir), "system.conf"
	}
	return name == "system.conf" && slices.Contains(configDirs, dir)
}

func inputBelowRoot(p string) (unit string, is bool) {
	first, name, nested := strings.Cut(p, "/")
	if !nested && isUnit(first) {
		return unlessTemplate(first), true
	}
	owner, purpose := split(first)
	switch {
	case !nested, strings.Contains(name, "/"):
		return "", false
	case purpose == "d" && path.Ext(name) == ".conf" && !strings.HasPrefix(name, "."):
		if stem, _ := split(owner); isUnit(owner) && !strings.HasSuffix(stem, "-") {
			return unlessTemplate(owner), true
		}
		// A drop-in for every unit of a type, or for all that share a prefix.
		return "", isUnit(owner) || slices.Contains(unitTypes, owner)
	case purpose == "wants", purpose == "requires", purpose == "upholds":
		return "", isUnit(owner) && isUnit(name)
	}
	return "", false
}

func isUnit(name string) bool {
	return hasType(name) && namePattern.MatchString(name) && name[0] != '.'
}

func unlessTemplate(name string) string {
	if isTemplate(name) {
		return ""
	}
	return name
}
