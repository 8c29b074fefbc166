package packages

import (
	"cmp"
	"slices"

	"github.com/sinter/sinter/pkg/internal/target/host"
)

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
