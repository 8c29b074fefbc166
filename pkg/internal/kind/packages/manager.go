package packages

// manager is what differs between apt and dnf. It only builds commands, which a [runner] runs.
type manager interface {
	// split takes the architecture off a declared name.
	split(declared string) (name, arch string)
	isArch(have, want string) bool
	isVersion(have, want string) bool
	// fileType is the ending of its package files.
	fileType() string

	// environment keeps the manager from asking questions.
	environment() []string
	// locks lists the names of the files that its programs lock.
	locks() []string
	// refresh fails for a mirror that cannot be reached only if it is strict.
	refresh(strict bool) []string

	// query prints every version of the packages, for parseOffers.
	query([]wanted) []string
	parseOffers(text string) []Package
	// whyUnknown explains a name of which the lists have no version.
	whyUnknown(runner, wanted) (string, error)

	// install returns the commands, in order. A transaction with a file installs that from path.
	install(t transaction, path string) [][]string
	remove(packages []wanted, purge bool) []string
	// takeOut removes these packages and no others, and keeps their configuration.
	takeOut([]Package) []string
	markManual([]wanted) []string

	hold(packages []wanted, hold bool) []string
	// holdsOutright says that a hold forbids every change, removal included.
	holdsOutright() bool
	releaseCommand() string
	// holdAdvice follows the error of a hold that failed.
	holdAdvice() string
}

func managerOf(db installed) manager {
	if db.manager == "dnf" {
		return dnf{five: db.dnf5}
	}
	var a apt
	// Dpkg's own architecture is always the native one.
	if dpkg := db.records["dpkg"]; len(dpkg) > 0 {
		a.native = dpkg[0].Arch
	}
	return a
}

func declaredNames(packages []wanted) (names []string) {
	for _, w := range packages {
		names = append(names, w.declared)
	}
	return names
}
