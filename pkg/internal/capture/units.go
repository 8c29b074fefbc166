package capture

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
)

// addUnits declares the state of a service's units. One that the recipe neither installs nor configures, and that is as by default, gets none.
func (m *composer) addUnits(s *service) {
	units := s.units
	if u := s.running; u != nil && u.Enabled && !slices.Contains(units, *u) && (len(s.files) > 0 || m.isBrought(u.Package)) {
		units = append([]survey.Unit{*u}, units...)
	}
	// A socket or a timer is stopped before the service that it would start again.
	slices.SortStableFunc(units, func(a, b survey.Unit) int { return cmp.Compare(stopOrder(a), stopOrder(b)) })
	for _, u := range units {
		with := fields{}.text("name", shortName(u.Name))
		switch {
		case !u.Enabled && isSSH(u.Name):
			m.omit("unit "+u.Name, survey.LoginAccess)
			continue
		case !m.willHave(u):
			if m.omit("unit "+u.Name, withoutUnit); u.Package == "" && u.File != "" {
				m.omit(m.behindLink(u.File)+", for "+u.Name, needsMore)
			}
			continue
		case u.Enabled && u.Active && m.canStart(u):
			with = with.text("state", "running").flag("enabled", true)
		case u.Enabled:
			with = with.flag("enabled", true)
		case !m.IsStopped(u.Name) || !m.IsStopped(s.name+".socket") || !m.IsStopped(s.name+".timer"):
			with = with.yaml("enabled", "false")
		case s.name == "rsyslog" || s.name == "syslog-ng":
			// Until it is disabled, systemd's own syslog.socket starts it again.
			m.recipe.add(resource{ids: []string{s.name + "-disabled"}, typeName: "service", with: slices.Clone(with).yaml("enabled", "false")})
			with = with.text("state", "stopped")
		default:
			with = with.text("state", "stopped").yaml("enabled", "false")
		}
		m.recipe.add(resource{ids: []string{u.Name}, typeName: "service", with: with})
	}
}

func stopOrder(u survey.Unit) int {
	if !u.Enabled && path.Ext(u.Name) != ".service" {
		return 0
	}
	return 1
}

// behindLink returns where a unit's file is, if a link of the recipe leads to it.
func (m *composer) behindLink(file string) string {
	if e := m.Entry(file); e != nil && path.IsAbs(e.Target) {
		return e.Target
	}
	return file
}

// willHave reports whether a host that is given the recipe gets the unit's file.
func (m *composer) willHave(u survey.Unit) bool {
	if u.Package != "" {
		return !m.LeavesOut(u.Package)
	}
	return m.has(m.behindLink(u.File))
}

// canRun reports whether a handler could restart a service on such a host.
func (m *composer) canRun(u survey.Unit) bool {
	isInitScript := m.Entry("/etc/init.d/"+strings.TrimSuffix(u.Name, ".service")) != nil && u.Package == ""
	return isInitScript || m.willHave(u) && m.canStart(u)
}

var (
	// needLine matches the settings of a unit whose paths must exist. A leading - makes one optional.
	needLine = regexp.MustCompile(`(?m)^\s*(?:ExecStart(?:Pre)?|EnvironmentFile|WorkingDirectory)\s*=\s*([^-\s].*)`)
	ownPath  = regexp.MustCompile(`(?:^|[\s=@+!"'])(/(?:etc|home|opt|root|srv|usr/local|var/www)/[\w./@+-]*\w)`)
)

// canStart reports whether the recipe has what a local unit names, and notes what it lacks.
func (m *composer) canStart(u survey.Unit) bool {
	complete := true
	for _, line := range needLine.FindAllSubmatch(m.contents[m.behindLink(u.File)], -1) {
		for _, match := range ownPath.FindAllSubmatch(line[1], -1) {
			if file := string(match[1]); !m.provides(file) {
				m.omit(file+", for "+u.Name, needsMore)
				complete = false
			}
		}
	}
	return complete
}

// provides reports whether a path will be as on the source: declared, a new home, or surveyed and found to need nothing.
func (m *composer) provides(file string) bool {
	return m.has(file) || slices.ContainsFunc(m.Users, func(u survey.User) bool { return u.Home == file }) ||
		m.Covers(file) && !slices.ContainsFunc(m.Files, func(f survey.File) bool { return f.Path == file })
}

// has reports whether the recipe declares a path.
func (m *composer) has(file string) bool {
	_, found := slices.BinarySearchFunc(m.files, file, func(f survey.File, p string) int { return strings.Compare(f.Path, p) })
	return found
}

func (m *composer) addMasks() {
	var names []string
	for _, u := range m.Units {
		switch {
		case !u.Masked:
		case isSSH(u.Name):
			m.omit("unit "+u.Name, survey.LoginAccess)
		case m.isBrought(u.Package) && m.IsStopped(u.Name):
			// Installing its package may have started it.
			with := fields{}.text("name", shortName(u.Name)).text("state", "stopped").flag("masked", true)
			m.recipe.add(resource{ids: []string{"mask-" + shortName(u.Name)}, typeName: "service", with: with})
		default:
			names = append(names, shortName(u.Name))
		}
	}
	switch r := (resource{ids: []string{"masked"}, typeName: "service"}); {
	case len(names) == 1:
		r.ids, r.with = []string{"mask-" + names[0]}, fields{}.text("name", names[0]).flag("masked", true)
		m.recipe.add(r)
	case len(names) > 1:
		r.loop, r.with = names, fields{}.yaml("name", `"{{ item }}"`).flag("masked", true)
		m.recipe.add(r)
	}
}
