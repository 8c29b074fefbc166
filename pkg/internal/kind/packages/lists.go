package packages

import (
	"cmp"
	"slices"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// offers is what the lists have for some names, among which may be packages that nobody asked about.
type offers struct {
	// asked is false in an offline plan, which has no host to ask.
	asked  bool
	byName map[string][]Package
	// failure says why the manager could not answer.
	failure string
}

func offersOf(packages []Package) offers {
	o := offers{asked: true, byName: map[string][]Package{}}
	for _, p := range packages {
		o.byName[p.Name] = append(o.byName[p.Name], p)
	}
	return o
}

// matching returns the offers of exactly that package, at any version.
func (o offers) matching(m manager, w wanted) []Package {
	return slices.DeleteFunc(slices.Clone(o.byName[w.name]), func(p Package) bool { return !m.isArch(p.Arch, w.arch) })
}

// has reports whether the package is on offer, and at its version if it has one.
func (o offers) has(m manager, w wanted) bool {
	return slices.ContainsFunc(o.matching(m, w), func(p Package) bool { return w.version == "" || m.isVersion(p.Version, w.version) })
}

// These ask about declared names, and neither refresh nor write. Newest answers with what an upgrade would choose.
var offered, newest = listProbe("all"), listProbe("newest")

func listProbe(versions string) *host.Probe[offers] {
	return &host.Probe[offers]{
		Script: databaseScript, Batch: 500,
		Request: func(h *host.State, names []string) shell.Request {
			return shell.Request{Function: "listed", Args: append([]string{h.Facts.PackageManager(), versions}, names...)}
		},
		Parse: func(h *host.State, r shell.Reply, names []string, answer func(string, offers, error)) {
			if !guessedRight(h, r) {
				return
			}
			o := offersOf(managerOf(installed{manager: r.Text("manager")}).parseOffers(r.Text("answer")))
			if r.Status != 0 {
				o.failure = cmp.Or(complaintsOf(r), "the package manager failed")
			}
			for _, name := range names {
				answer(name, o, nil)
			}
		},
	}
}
