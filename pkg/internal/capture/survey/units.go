package survey

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

const unitDir = "/etc/systemd/system"

// Unit is a systemd unit.
type Unit struct {
	Name string
	// Package ships it. It is empty for a local unit.
	Package string
	// File is where systemd found it, if it was asked.
	File                               string
	Enabled, Masked, Active, CanReload bool

	// state is systemd's UnitFileState.
	state string
}

// unitName leaves out templates, of which systemd can tell nothing.
var unitName = regexp.MustCompile(`^[\w:.\\-]+(@[\w:.\\@-]+)?\.(service|socket|timer|path|target|mount|automount|swap)$`)

// wanted returns the unit that a link below /etc/systemd/system enables, or "".
func wanted(link string) string {
	dir, name := path.Split(link)
	if path.Dir(path.Clean(dir)) == unitDir && (strings.HasSuffix(dir, ".wants/") || strings.HasSuffix(dir, ".requires/")) && unitName.MatchString(name) {
		return name
	}
	return ""
}

func (s *Survey) isMask(e *Entry) bool {
	return path.Dir(e.Path) == unitDir && e.Target == "/dev/null" && unitName.MatchString(path.Base(e.Path))
}

// unitsOfInterest names those that may differ from their default, and the running services that a file may belong to.
func (s *Survey) unitsOfInterest() []string {
	s.units, s.notStopped = map[string]Unit{}, map[string]bool{}
	if !s.state.Systemd {
		return nil
	}
	names := map[string]bool{}
	for _, row := range rows(s.system, "active", "", 3) {
		if s.notStopped[row[0]] = true; row[2] != "active" {
			continue
		}
		s.units[row[0]] = Unit{Name: row[0], Package: s.shipperOf(row[0]), Active: true}
		// Asking about each of systemd's own would double the cost. None can reload a file of /etc.
		names[row[0]] = strings.HasSuffix(row[0], ".service") && !strings.HasPrefix(row[0], "systemd-") && !strings.Contains(row[0], "@")
	}
	for file, e := range s.entries {
		if e.Type == Link && wanted(file) != "" && !s.enabledByPackage(e) {
			names[wanted(file)] = true
		}
	}
	for link := range s.database.enabledLinks {
		if wanted(link) != "" && s.entries[link] == nil {
			names[wanted(link)] = true
		}
	}
	for _, name := range slices.Concat(sortedKeys(s.database.presets), s.database.presetsToAsk) {
		names[name] = true
	}
	return slices.DeleteFunc(sortedKeys(names), func(name string) bool { return !names[name] || !unitName.MatchString(name) })
}

func (s *Survey) shipperOf(unit string) string {
	if template, _, isInstance := strings.Cut(unit, "@"); isInstance {
		unit = template + "@" + path.Ext(unit)
	}
	for _, dir := range []string{"/usr/lib/systemd/system/", "/lib/systemd/system/"} {
		if p := s.database.paths[dir+unit]; p != nil {
			return p.packages[0]
		}
	}
	return ""
}

func (s *Survey) enabledByPackage(link *Entry) bool {
	if name := wanted(link.Path); !s.database.isDpkg && s.shipperOf(name) != "" && !strings.Contains(name, "@") {
		return !s.database.presets[name]
	}
	return s.database.enabledLinks[link.Path] || s.database.paths[link.Path] != nil ||
		scriptedPaths.Covering(link.Path) != "" && s.database.history.perhapsDuring(link.modified) || wanted(link.Path) == "getty@tty1.service"
}

// takeUnits reads the reply of survey_units, which has a paragraph for each name.
func (s *Survey) takeUnits(names []string, r shell.Reply) error {
	paragraphs := strings.Split(r.Text(""), "\n\n")
	if len(names) > 0 && (r.Status != 0 || len(paragraphs) != len(names)) {
		return errors.New("cannot survey the host: systemd did not describe its units (try systemctl show there)")
	}
	for i, name := range names {
		properties := map[string]string{}
		for line := range strings.Lines(paragraphs[i]) {
			key, text, _ := strings.Cut(strings.TrimSpace(line), "=")
			properties[key] = text
		}
		if properties["Id"] == name && properties["LoadState"] == "loaded" {
			state := properties["UnitFileState"]
			if slices.Contains(s.database.presetsToAsk, name) {
				s.database.notePreset(name, state, properties["UnitFilePreset"])
			}
			s.units[name] = Unit{
				Name: name, Package: s.shipperOf(name), File: properties["FragmentPath"], state: state,
				Enabled: state == "enabled", Active: s.units[name].Active, CanReload: properties["CanReload"] == "yes",
			}
		}
	}
	return nil
}

// findUnits lists those that are enabled, disabled or masked against their default.
func (s *Survey) findUnits() {
	found := map[string]Unit{}
	for link := range s.database.enabledLinks {
		if u := s.units[wanted(link)]; u.state == "disabled" && s.Has(u.Package) {
			found[u.Name] = u
		}
	}
	for name, enabled := range s.database.presets {
		if u := s.units[name]; u.Package != "" && (enabled && u.Enabled || u.state == "disabled") {
			found[name] = u
		}
	}
	for file, e := range s.entries {
		if name := path.Base(file); s.state.Systemd && s.isMask(e) && !s.database.maskedUnits[name] && s.database.paths[file] == nil {
			found[name] = Unit{Name: name, Package: s.shipperOf(name), Masked: true}
		} else if u := s.units[wanted(file)]; u.Enabled && !s.enabledByPackage(e) {
			found[u.Name] = u
		}
	}
	for _, name := range sortedKeys(found) {
		if !s.excludes("unit", name) {
			s.Units = append(s.Units, found[name])
		}
	}
}

// isUnitState reports whether a link only says that a unit is enabled or masked, which [Survey.Units] covers.
func (s *Survey) isUnitState(e *Entry) bool {
	switch name := path.Base(e.Path); {
	case e.Type != Link || !Inside(e.Path, unitDir):
		return false
	case wanted(e.Path) != "":
		return s.enabledByPackage(e) || s.units[name].Enabled
	case s.isMask(e):
		return s.state.Systemd
	case name == "default.target":
		return false
	default:
		// Enabling a unit also makes its aliases.
		return s.database.enabledLinks[e.Path] || unitName.MatchString(name) && path.Base(e.Target) != name && unitName.MatchString(path.Base(e.Target))
	}
}

// IsStopped reports whether a unit is a service, socket, timer or path that is inactive, and has not failed.
func (s *Survey) IsStopped(unit string) bool {
	return slices.Contains([]string{".service", ".socket", ".timer", ".path"}, path.Ext(unit)) && !s.notStopped[unit]
}

// Running returns the active services that are not excluded.
func (s *Survey) Running() (services []Unit) {
	for _, name := range sortedKeys(s.units) {
		if u := s.units[name]; u.Active && strings.HasSuffix(name, ".service") && !strings.Contains(name, "@") && !s.scope.Exclude.Names("unit", name) {
			services = append(services, u)
		}
	}
	return services
}

// Alternative is a choice that was made by hand among the paths that packages offer for a name.
type Alternative struct{ Name, Path string }

func (s *Survey) findAlternatives() {
	for _, row := range rows(s.system, "alternatives", "", 1) {
		name := path.Base(row[0])
		if link := s.entries["/etc/alternatives/"+name]; link != nil && !s.excludes("alternative", name) {
			s.Alternatives = append(s.Alternatives, Alternative{name, link.Target})
		}
	}
}
