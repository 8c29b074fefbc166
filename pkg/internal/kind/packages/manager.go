package packages

import (
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// manager is what differs between apt and dnf. It runs nothing itself but through a [runner].
type manager interface {
	// split takes the architecture off a declared name.
	split(declared string) (name, arch string)
	isArch(h *host.State, have, want string) bool
	isVersion(have, want string) bool

	// environment keeps the manager from asking questions.
	environment() []string
	refresh() []string
	// reconfigured reports whether the sources have changed since the last refresh, and the manager would not notice.
	reconfigured(r runner) bool
	// inventory prints the name and status of every package, one to a line.
	inventory() []string
	// find returns the word that installs exactly w, or an [unavailable].
	find(r runner, w wanted) (string, error)
	install(word string, w wanted) []string
	remove(w wanted) []string

	// lockHolder returns the line of a failure that says who holds a lock, or "".
	lockHolder(out change.Output) string
	// outdated reports whether a failure may come from old package lists.
	outdated(out change.Output) bool
}

// managerOf defaults to apt, since the host refuses to list packages where there is neither.
func managerOf(f facts.Facts) manager {
	if f.PackageManager() == "dnf" {
		return dnf{}
	}
	return apt{}
}

// unavailable says why the package lists do not offer a package.
type unavailable string

func (u unavailable) Error() string { return string(u) }
