package packages

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// listTimes says how fresh a host's package lists are.
type listTimes struct {
	// missing says that there are none.
	missing bool
	age     time.Duration
	// refreshed is the time of the last refresh, as touch reads it.
	refreshed string
	// reconfigured says that the manager's sources have changed since.
	reconfigured bool
}

// freshness asks when the lists were refreshed. Its only key is "".
var freshness = &host.Probe[listTimes]{
	Script: databaseScript, ReadsFiles: true,
	Request: func(h *host.State, _ []string) shell.Request { return timesRequest(h.Facts.PackageManager()) },
	Parse: func(h *host.State, r shell.Reply, _ []string, answer func(string, listTimes, error)) {
		if guessedRight(h, r) {
			answer("", parseTimes(r), nil)
		}
	},
}

func timesRequest(manager string) shell.Request {
	return shell.Request{Function: "list_times", Args: []string{manager}}
}

func parseTimes(r shell.Reply) listTimes {
	nowText, stat, _ := strings.Cut(r.Text("times"), "\n")
	thenText, refreshed, _ := strings.Cut(stat, " ")
	now, err1 := strconv.Atoi(nowText)
	then, err2 := strconv.Atoi(thenText)
	if cmp.Or(err1, err2) != nil {
		return listTimes{missing: true}
	}
	return listTimes{age: time.Duration(now-then) * time.Second, refreshed: refreshed, reconfigured: r.Text("changed") != ""}
}

// offers is what the lists have for some names, among which may be packages that nobody asked about.
type offers struct {
	// asked is false for a host that is only imagined.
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

// sourceDirs hold what decides the lists.
var sourceDirs = []string{"/etc/apt", "/etc/yum.repos.d"}

// refreshDue reports whether an apply refreshes the lists before it compares, and whether a mirror that cannot be reached then fails it.
func (r resource) refreshDue(h *host.State) (due, strict bool, err error) {
	if r.State == absent || r.State != latest && r.Refresh == nil {
		return false, false, nil
	}
	times, err := freshness.Get(h, "")
	strict = r.Refresh != nil && (times.missing || times.age >= time.Duration(*r.Refresh)*time.Second)
	return strict || r.State == latest && (times.missing || times.reconfigured || slices.ContainsFunc(sourceDirs, h.PredictsWithin)), strict, err
}

// ObserveDoubt implements [kind.DoubtfulSpec].
func (s *spec) ObserveDoubt(q *host.Query) {
	if s.State != absent {
		for _, n := range s.names() {
			offered.Ask(q, string(n))
		}
	}
}

// Doubt implements [kind.Doubtful].
func (r resource) Doubt(h *host.State) (string, error) {
	all, err := r.standings(h)
	if err != nil || r.State == absent || r.file != nil {
		return "", err
	}
	due, _, err := r.refreshDue(h)
	if err != nil {
		return "", err
	}
	if r.State == latest && !slices.ContainsFunc(all, func(st standing) bool { return st.differs() && st.upgrade != unlisted }) {
		if due || slices.ContainsFunc(all, standing.differs) {
			return "an apply first refreshes the package lists, which may then have a newer version", nil
		}
	}
	if slices.ContainsFunc(sourceDirs, h.PredictsWithin) {
		return "", nil
	}
	m := accessTo(h, nil).manager
	var unknown []wanted
	for _, st := range all {
		if !st.differs() {
			continue
		}
		o, unobserved := offered.Get(h, st.declared)
		if err = cmp.Or(err, unobserved); o.asked && !o.has(m, st.wanted) {
			unknown = append(unknown, st.wanted)
		}
	}
	if err != nil || unknown == nil {
		return "", err
	}
	return "the host's package lists do not have " + describe(unknown) + ": check the name, though the lists may be stale, and an apply refreshes them", nil
}
