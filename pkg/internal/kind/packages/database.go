package packages

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Package is a record of the package database, or of a list. A name has one for
// each architecture, and under rpm one for each version that is installed.
type Package struct {
	Name, Arch, Version string
	// Status is dpkg's word for it. Rpm knows only [Installed].
	Status string
	Held   bool
}

// Installed is the status of a package that is ready for use.
const Installed = "installed"

const configFiles = "config-files"

// signingKey is the name under which rpm keeps the keys that dnf imports on its way.
const signingKey = "gpg-pubkey"

// OnDisk reports whether more is left of the package than its configuration.
func (p Package) OnDisk() bool { return p.Status != "not-installed" && p.Status != configFiles }

// Broken reports whether the package's installation or removal stopped half-way.
func (p Package) Broken() bool {
	return p.OnDisk() && p.Status != Installed && !strings.HasPrefix(p.Status, "triggers-")
}

// installed is a host's package database.
type installed struct {
	// manager is "apt" or "dnf". It is empty in an offline plan.
	manager string
	dnf5    bool
	// records are by name.
	records map[string][]Package
	// automatic holds what apt installed only because something needed it.
	automatic []Package
}

//go:embed database.sh
var databaseScript string

// database asks for the records of every package. Its only key is "".
var database = &host.Probe[installed]{
	Script:  databaseScript,
	Request: func(h *host.State, _ []string) shell.Request { return databaseRequest(h.Facts.PackageManager()) },
	Parse: func(h *host.State, r shell.Reply, _ []string, answer func(string, installed, error)) {
		if guessedRight(h, r) {
			db, err := parseDatabase(r)
			answer("", db, err)
		}
	},
}

func databaseRequest(manager string) shell.Request {
	return shell.Request{Function: "packages", Args: []string{manager}}
}

// guessedRight is false for a request that went out before the facts were known, and asked the
// wrong manager. The next round asks the right one, if the host has one.
func guessedRight(h *host.State, r shell.Reply) bool {
	return r.Text("manager") == h.Facts.PackageManager() || h.Facts.PackageManager() == ""
}

func databaseOf(h *host.State) (installed, error) {
	if h.Facts.PackageManager() == "" {
		return installed{}, fmt.Errorf("cannot manage packages on the %q family of systems: Sinter knows apt and dnf (use a command resource)", h.Facts.Family)
	}
	db, err := database.Get(h, "")
	db.manager = h.Facts.PackageManager()
	return db, err
}

// predictRecords lets edit change what the database will hold.
func predictRecords(h *host.State, edit func(records map[string][]Package)) {
	db, _ := databaseOf(h) // the step was made from this answer
	records := map[string][]Package{}
	maps.Copy(records, db.records)
	edit(records)
	db.records = records
	database.Predict(h, "", db)
}

func complaintsOf(r shell.Reply) string {
	text := r.Text("complaints")
	return text[max(0, len(text)-300):]
}

func parseDatabase(r shell.Reply) (installed, error) {
	db := installed{manager: r.Text("manager"), records: map[string][]Package{}}
	// Rpm exits with 0 when it cannot open its database.
	if r.Status != 0 || r.Text("answer") == "" && r.Text("complaints") != "" {
		return db, fmt.Errorf("cannot read the package database: %s", complaintsOf(r))
	}
	_, db.dnf5 = r.Part("locks5")
	locked := LockedByDnf(r.Text("locks4"), r.Text("locks5"))
	for _, words := range rows(r.Text("answer"), 4) {
		status := strings.Fields(words[3])
		if len(status) != 3 {
			continue
		}
		p := Package{Name: words[0], Arch: words[1], Version: words[2], Status: status[2], Held: status[0] == "hold" || slices.Contains(locked, words[0])}
		if status[1] == "reinstreq" {
			p.Status = "half-installed"
		}
		db.records[p.Name] = append(db.records[p.Name], p)
	}
	for _, mark := range stanzas(r.Text("marks")) {
		if mark["Auto-Installed"] == "1" {
			db.automatic = append(db.automatic, Package{Name: mark["Package"], Arch: mark["Architecture"]})
		}
	}
	return db, nil
}

// rows returns the lines that have so many columns between tabs. Any other is a warning.
func rows(text string, columns int) (all [][]string) {
	for line := range strings.Lines(text) {
		if words := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); len(words) == columns {
			all = append(all, words)
		}
	}
	return all
}

// stanzas returns the first line of each field in the paragraphs of a deb822 text.
func stanzas(text string) (all []map[string]string) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		fields := map[string]string{}
		for line := range strings.Lines(paragraph) {
			if key, text, ok := strings.Cut(line, ":"); ok {
				fields[key] = strings.TrimSpace(text)
			}
		}
		all = append(all, fields)
	}
	return all
}

// lacking returns the packages on disk in db that other does not have on disk.
func (db installed) lacking(other installed) (packages []Package) {
	for _, name := range slices.Sorted(maps.Keys(db.records)) {
		for _, p := range db.records[name] {
			// An upgrade may change the architecture from or to that of no machine.
			same := func(o Package) bool { return o.OnDisk() && (o.Arch == p.Arch || anyMachine(o) || anyMachine(p)) }
			if p.OnDisk() && p.Name != signingKey && !slices.ContainsFunc(other.records[name], same) {
				packages = append(packages, p)
			}
		}
	}
	return packages
}

// atOtherVersions names the packages that both have on disk, but not at the same version.
func (db installed) atOtherVersions(other installed) (names []string) {
	for name, records := range db.records {
		for _, p := range records {
			sameVersion := func(o Package) bool { return o.Version == p.Version }
			if p.OnDisk() && slices.ContainsFunc(other.records[name], Package.OnDisk) && !slices.ContainsFunc(other.records[name], sameVersion) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (db installed) anyBroken() bool {
	for _, records := range db.records {
		if slices.ContainsFunc(records, Package.Broken) {
			return true
		}
	}
	return false
}

func anyMachine(p Package) bool { return p.Arch == "all" || p.Arch == "noarch" }

// onDisk returns the state of every package that is on disk, in a form that can be compared.
func (db installed) onDisk() map[Package]bool {
	all := map[Package]bool{}
	for _, records := range db.records {
		for _, p := range records {
			if p.Held = false; p.OnDisk() && p.Name != signingKey {
				all[p] = true
			}
		}
	}
	return all
}
