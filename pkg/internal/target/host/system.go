package host

import (
	_ "embed"
	"slices"
)

//go:embed system.sh
var systemScript string

// systemQuery holds the questions for the host's managers.
type systemQuery struct {
	units     []string
	unitPath  bool
	packages  bool
	passwords []string
}

// observedSystem holds their answers. The zero value is empty.
type observedSystem struct {
	units     map[string]unitAnswer
	unitPath  *unitPathAnswer
	packages  *packagesAnswer
	passwords map[string]passwordAnswer
}

// predictedSystem holds what steps will make of them. The zero value is empty.
type predictedSystem struct {
	units     map[string]Unit
	packages  map[string][]Package
	passwords map[string]string
}

// askSystem sends those of q's questions for the managers that have no answer yet.
func (o *Observer) askSystem(q *Query) []answer {
	return slices.Concat(o.askUnits(&q.system), o.askPackages(&q.system), o.askPasswords(&q.system))
}

// assumeEmptySystem answers q as a host would that has no package, no unit, and no account but root.
func (s *State) assumeEmptySystem(q *Query) {
	seen := &s.seen.system
	for _, name := range q.system.units {
		put(&seen.units, name, unitAnswer{Unit: Unit{LoadState: "not-found", ActiveState: "inactive"}})
	}
	for _, name := range q.system.passwords {
		put(&seen.passwords, name, passwordAnswer{})
	}
	seen.unitPath = &unitPathAnswer{roots: []string{
		"/etc/systemd/system", "/run/systemd/system", "/usr/local/lib/systemd/system", "/usr/lib/systemd/system",
	}}
	seen.packages = &packagesAnswer{}
	if s.seen.accounts == nil {
		s.seen.accounts = parseAccounts("root:x:0:0:root:/root:/bin/bash", "root:x:0:")
	}
	for _, name := range q.owners {
		s.seen.accounts.remoteUsers[name] = nil
	}
	for _, name := range q.groups {
		s.seen.accounts.remoteGroups[name] = nil
	}
}

// put sets an entry of a map that may still be nil.
func put[T any](table *map[string]T, name string, entry T) {
	if *table == nil {
		*table = map[string]T{}
	}
	(*table)[name] = entry
}
