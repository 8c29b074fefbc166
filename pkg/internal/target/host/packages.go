package host

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Package is a record of the package database. A name has one for each
// architecture, and under rpm one for each version that is installed.
type Package struct {
	Name, Arch, Version string
	// Status is dpkg's word for it. Rpm knows only [Installed].
	Status string
	Held   bool
}

// Installed is the status of a package that is ready for use.
const Installed = "installed"

// OnDisk reports whether more is left of the package than its configuration.
func (p Package) OnDisk() bool { return p.Status != "not-installed" && p.Status != "config-files" }

// Broken reports whether the package's installation or removal stopped half-way.
func (p Package) Broken() bool {
	return p.OnDisk() && p.Status != Installed && !strings.HasPrefix(p.Status, "triggers-")
}

type packagesAnswer struct {
	byName map[string][]Package
	err    error
}

// Packages asks for the package database.
func (q *Query) Packages() { q.system.packages = true }

// Packages returns the records of one name.
func (s *State) Packages(name string) ([]Package, error) {
	if s.Facts.PackageManager() == "" {
		return nil, fmt.Errorf("cannot manage packages on the %q family of systems: Sinter knows apt and dnf (use a command resource)", s.Facts.Family)
	}
	if records, ok := s.predicted.system.packages[name]; ok {
		return records, nil
	}
	seen := s.seen.system.packages
	if seen == nil {
		s.wanted.Packages()
		return nil, ErrUnobserved
	}
	return seen.byName[name], seen.err
}

// PredictPackages records what the database will hold for one name.
func (s *State) PredictPackages(name string, records []Package) {
	put(&s.predicted.system.packages, name, records)
}

func (o *Observer) askPackages(q *systemQuery) []answer {
	seen, manager := &o.state.seen.system, o.state.Facts.PackageManager()
	if !q.packages || seen.packages != nil || o.met && manager == "" {
		return nil
	}
	return []answer{o.send(shell.Request{Function: "packages", Args: []string{manager}}, func(r shell.Reply) error {
		actual := o.state.Facts.PackageManager()
		if _, guessed := r.Part(actual); manager == "" && (!guessed || actual == "") {
			return nil // the next round asks the right one
		}
		text := r.Text(actual)
		seen.packages = &packagesAnswer{byName: parsePackages(text)}
		// Rpm exits with 0 when it cannot open its database.
		if r.Status != 0 || strings.HasPrefix(text, "error:") {
			seen.packages = &packagesAnswer{err: fmt.Errorf("cannot read the package database: %s", text[max(0, len(text)-300):])}
		}
		return nil
	})}
}

func parsePackages(text string) map[string][]Package {
	byName := map[string][]Package{}
	for line := range strings.Lines(text) {
		words := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(words) != 4 {
			continue // a warning
		}
		status := strings.Fields(words[3])
		if len(status) != 3 {
			continue
		}
		p := Package{Name: words[0], Arch: words[1], Version: words[2], Status: status[2], Held: status[0] == "hold"}
		if status[1] == "reinstreq" {
			p.Status = "half-installed"
		}
		byName[p.Name] = append(byName[p.Name], p)
	}
	return byName
}
