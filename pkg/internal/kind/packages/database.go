package packages

import (
	_ "embed"
	"fmt"
	"maps"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"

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

//go:embed database.sh
var databaseScript string

// database asks for the records of every package, by name. Its only key is "".
var database = &host.Probe[map[string][]Package]{
	Script: databaseScript,
	Request: func(h *host.State, _ []string) shell.Request {
		return shell.Request{Function: "packages", Args: []string{h.Facts.PackageManager()}}
	},
	Parse: func(h *host.State, r shell.Reply, _ []string, answer func(string, map[string][]Package, error)) {
		manager := h.Facts.PackageManager()
		_, guessedRight := r.Part(manager)
		switch text := r.Text(manager); {
		case !guessedRight:
			// The request went out before the facts were known. The next round asks the right manager.
		case r.Status != 0, strings.HasPrefix(text, "error:"): // rpm exits with 0 when it cannot open its database
			answer("", nil, fmt.Errorf("cannot read the package database: %s", text[max(0, len(text)-300):]))
		default:
			answer("", parsePackages(text), nil)
		}
	},
}

// recordsOf returns the records of one name.
func recordsOf(h *host.State, name string) ([]Package, error) {
	if h.Facts.PackageManager() == "" {
		return nil, fmt.Errorf("cannot manage packages on the %q family of systems: Sinter knows apt and dnf (use a command resource)", h.Facts.Family)
	}
	byName, err := database.Get(h, "")
	return byName[name], err
}

// predictRecords records what the database will hold for one name.
func predictRecords(h *host.State, name string, records []Package) {
	observed, _ := database.Get(h, "") // the step was made from this answer
	byName := map[string][]Package{}
	maps.Copy(byName, observed)
	byName[name] = records
	database.Predict(h, "", byName)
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
