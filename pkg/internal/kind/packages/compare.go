package packages

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// resource is a declaration with its source, if it has one, opened.
type resource struct {
	*spec
	file *packageFile
	// env includes the recipe's.
	env kind.Env
	// refreshFirst is a state file's refresh, which happens only before a change.
	refreshFirst bool
}

// standing is what a host says of one declared package.
type standing struct {
	wanted
	// onDisk holds the records that are the package, and others the rest of its name.
	onDisk, others []Package
	held           bool
	// configured says that the package is gone, but its configuration is not.
	configured bool
	// upgrade is the version that latest calls for, if it is not installed.
	upgrade string
	// difference is the first way in which its files depart from the declaration. Its dimension is empty if there is none.
	difference stream.Difference
}

// unlisted stands for the latest version where the manager has no lists to tell it by.
const unlisted = "the latest, which the host has no package lists to tell"

func (r resource) standings(h *host.State) (all []standing, err error) {
	db, err := databaseOf(h)
	if err != nil {
		return nil, err
	}
	m := managerOf(db)
	for _, n := range r.names() {
		st := standingOf(db, m, string(n))
		if st.version = string(r.Version); r.file != nil {
			if err := r.file.matches(m, st.wanted); err != nil {
				return nil, err
			}
			st.version = r.file.Version
		}
		if r.State == latest && len(st.onDisk) > 0 {
			// The loop goes on, so that one round asks about every name.
			var unobserved error
			st.upgrade, unobserved = upgradeFor(h, m, st)
			err = cmp.Or(err, unobserved)
		}
		st.difference = r.difference(m, st)
		all = append(all, st)
	}
	return all, err
}

func standingOf(db installed, m manager, declared string) standing {
	st := standing{wanted: wanted{declared: declared}}
	st.name, st.arch = m.split(declared)
	for _, p := range db.records[st.name] {
		if !m.isArch(p.Arch, st.arch) {
			st.others = append(st.others, p)
			continue
		}
		if st.held, st.configured = st.held || p.Held, st.configured || p.Status == configFiles; p.OnDisk() {
			st.onDisk = append(st.onDisk, p)
		}
	}
	return st
}

func upgradeFor(h *host.State, m manager, st standing) (string, error) {
	listed, err := newest.Get(h, st.declared)
	if listed.failure != "" {
		return unlisted, nil
	}
	for _, offer := range listed.matching(m, st.wanted) {
		// A version that is empty has been predicted, and will be the latest.
		if !slices.ContainsFunc(st.onDisk, func(p Package) bool { return p.Version == offer.Version || p.Version == "" }) {
			return offer.Version, nil
		}
	}
	return "", err
}

func (r resource) difference(m manager, st standing) stream.Difference {
	differ := func(dimension, observed, desired string) stream.Difference {
		return stream.Difference{Dimension: dimension, Observed: observed, Desired: desired}
	}
	atVersion := func(p Package) bool { return m.isVersion(p.Version, st.version) }
	switch broken := slices.IndexFunc(st.onDisk, Package.Broken); {
	case broken >= 0:
		return differ(kind.StateDimension, st.onDisk[broken].Status, r.State)
	case r.State == absent && len(st.onDisk) > 0:
		return differ(kind.StateDimension, present, absent)
	case r.State == absent && r.Purge && st.configured:
		return differ("purge", "its configuration is left", "purged")
	case r.State == absent:
	case len(st.onDisk) == 0:
		return differ(kind.StateDimension, absent, r.State)
	case st.upgrade != "":
		return differ("version", st.onDisk[0].Version, st.upgrade)
	case st.version != "" && !slices.ContainsFunc(st.onDisk, atVersion):
		return differ("version", cmp.Or(st.onDisk[0].Version, "one chosen by the host"), st.version)
	}
	return stream.Difference{}
}

func (st standing) differs() bool { return st.difference.Dimension != "" }

func (r resource) holdDiffers(st standing) bool { return r.Hold != nil && *r.Hold != st.held }

func (r resource) Compare(h *host.State) (c kind.Comparison, err error) {
	all, err := r.standings(h)
	for _, st := range all {
		which := ""
		if len(all) > 1 {
			which = st.declared + " "
		}
		if d := st.difference; st.differs() {
			c.Differ(d.Dimension, which+d.Observed, which+d.Desired)
			c.HasSideEffects = true
		}
		if r.holdDiffers(st) {
			c.Differ("hold", which+strconv.FormatBool(st.held), which+strconv.FormatBool(*r.Hold))
		}
	}
	// What is joined only adds packages, though it may upgrade those that they need.
	c.Stable = r.State == present && r.Version == "" && r.file == nil
	return c, err
}

func (r resource) Steps(h *host.State, _ kind.Comparison) ([]change.Step, error) {
	all, err := r.standings(h)
	if err != nil {
		return nil, err
	}
	t := transaction{access: accessTo(h, r.env), remove: r.State == absent, purge: r.Purge, recommends: r.Recommends, file: r.file, refresh: r.refreshFirst, stateDir: h.Self.StateDir()}
	holds := holding{access: t.access, hold: r.wantsHold()}
	for _, st := range all {
		if r.holdDiffers(st) {
			holds.packages = append(holds.packages, st.wanted)
		}
		if !st.differs() {
			continue
		}
		if err := r.obstacle(t.manager, st); err != nil {
			return nil, err
		}
		if st.held && r.wantsHold() {
			t.keepHeld = append(t.keepHeld, st.wanted)
		}
		t.packages = append(t.packages, st)
	}
	var steps []change.Step
	if t.packages != nil {
		steps = append(steps, t)
	}
	if holds.packages != nil && holds.hold {
		steps = append(steps, holds)
	} else if holds.packages != nil {
		steps = slices.Insert(steps, 0, change.Step(holds))
	}
	return steps, nil
}

// obstacle says why a package cannot be changed, if that is so.
func (r resource) obstacle(m manager, st standing) error {
	verb := "install"
	if r.State == absent {
		verb = "remove"
	}
	switch broken := slices.IndexFunc(st.onDisk, Package.Broken); {
	case st.held && r.Hold == nil && (m.holdsOutright() || r.State == latest):
		return fmt.Errorf("cannot %s %s: the package is held (declare hold, or release it with %s)", verb, st.wanted, m.releaseCommand())
	case broken >= 0 && r.State != absent:
		return fmt.Errorf("cannot %s %s: the package is %s (repair it with dpkg --configure -a or apt-get install -f)", verb, st.wanted, st.onDisk[broken].Status)
	}
	return nil
}
