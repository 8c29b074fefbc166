package packages

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// standing is what a host's database says of a declared package.
type standing struct {
	wanted
	manager manager
	// onDisk holds the records that are the package, and others the rest of its name.
	onDisk, others []Package
	held           bool
}

func (s stateSpec) standing(h *host.State) (standing, error) {
	st := standing{manager: managerOf(h.Facts)}
	st.name, st.arch = st.manager.split(string(s.Name))
	st.version = string(s.Version)
	records, err := recordsOf(h, st.name)
	if err != nil {
		return st, err
	}
	for _, p := range records {
		is := st.manager.isArch(h, p.Arch, st.arch)
		st.held = st.held || is && p.Held
		if is && p.OnDisk() {
			st.onDisk = append(st.onDisk, p)
		} else if !is {
			st.others = append(st.others, p)
		}
	}
	return st, nil
}

func (s stateSpec) Compare(h *host.State) (kind.Comparison, error) {
	var c kind.Comparison
	st, err := s.standing(h)
	if err != nil {
		return c, err
	}
	atVersion := func(p Package) bool { return st.manager.isVersion(p.Version, st.version) }
	switch broken := slices.IndexFunc(st.onDisk, Package.Broken); {
	case broken >= 0:
		c.Differ("state", st.onDisk[broken].Status, s.State)
	case s.State == absent && len(st.onDisk) > 0:
		c.Differ("state", present, absent)
	case s.State == present && len(st.onDisk) == 0:
		c.Differ("state", absent, present)
	case s.State == present && st.version != "" && !slices.ContainsFunc(st.onDisk, atVersion):
		c.Differ("version", cmp.Or(st.onDisk[0].Version, "one chosen by the host"), st.version)
	}
	c.HasSideEffects = len(c.Differences) > 0
	return c, nil
}

func (s stateSpec) Steps(h *host.State, c kind.Comparison) ([]change.Step, error) {
	st, err := s.standing(h)
	if err != nil || len(c.Differences) == 0 {
		return nil, err
	}
	t := transaction{standing: st, remove: s.State == absent, refresh: s.Refresh, env: s.Env.Assignments(), root: h.Self.UID == 0}
	broken := slices.IndexFunc(st.onDisk, Package.Broken)
	switch {
	case st.held:
		return nil, fmt.Errorf("cannot %s: the package is held (release it with apt-mark unhold)", t.doing())
	case broken >= 0 && !t.remove:
		return nil, fmt.Errorf("cannot %s: the package is %s (repair it with dpkg --configure -a or apt-get install -f)", t.doing(), st.onDisk[broken].Status)
	}
	return []change.Step{t}, nil
}
