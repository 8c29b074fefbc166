package capture

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
	"github.com/sinter/sinter/pkg/internal/syntax/pattern"
)

const unitDir = "/etc/systemd/system"

// service is one section of the recipe: a daemon or a job, with all that belongs to it.
type service struct {
	name string
	// running is its active service unit, if it has one.
	running *survey.Unit
	// units are those whose state is not their default.
	units    []survey.Unit
	files    []placedFile
	packaged bool
}

func (s *service) order() string {
	if s.packaged {
		return "0" + s.name
	}
	return "1" + s.name
}

// serviceNamed returns the section of a unit, which it shares with the timer or socket of the same name.
func (m *composer) serviceNamed(unit string) *service {
	name := strings.TrimSuffix(unit, path.Ext(unit))
	name, _, _ = strings.Cut(name, "@")
	i, found := slices.BinarySearchFunc(m.services, name, func(s *service, name string) int { return strings.Compare(s.name, name) })
	if !found {
		m.services = slices.Insert(m.services, i, &service{name: name})
	}
	return m.services[i]
}

func (m *composer) findServices() {
	shippers := map[*service][]string{}
	note := func(u survey.Unit) *service {
		s := m.serviceNamed(u.Name)
		s.packaged, shippers[s] = s.packaged || u.Package != "", append(shippers[s], u.Package)
		return s
	}
	for _, u := range m.Running() {
		note(u).running = &u
	}
	for _, u := range m.Units {
		if !u.Masked {
			s := note(u)
			s.units = append(s.units, u)
		}
	}
	// A package that brings several services is installed before them all.
	brings := map[string][]*service{}
	for _, s := range m.services {
		for _, shipper := range shippers[s] {
			if asked := m.BroughtBy(shipper); asked != "" && !slices.Contains(brings[asked], s) {
				brings[asked] = append(brings[asked], s)
			}
		}
	}
	for asked, services := range brings {
		if len(services) == 1 {
			m.homeOf[asked] = services[0]
		}
	}
}

var (
	// passivePaths are read anew whenever they are needed.
	passivePaths = pattern.List{"/etc/{cron*,pam.d,logrotate.d,logcheck,init.d,ufw,apparmor.d,profile.d,security,sudoers*}", "/etc/ssh/ssh_config*", "/var/spool"}
	// startupPaths are read only when a service starts.
	startupPaths = pattern.List{"/etc/{default,sysconfig}", unitDir}
	// neverRestarted would take sessions or the network down with them.
	neverRestarted = []string{"dbus", "dbus-broker", "systemd-logind", "networking", "NetworkManager", "systemd-networkd"}
	// generators make something of files that no service reads.
	generators = []struct {
		paths          pattern.List
		owner, program string
	}{
		{pattern.List{"/etc/locale.gen"}, "locales", "/usr/sbin/locale-gen"},
		{pattern.List{"/etc/ld.so.conf*"}, "libc-bin", "/sbin/ldconfig"},
		{pattern.List{"/etc/ca-certificates.conf", "/usr/local/share/ca-certificates"}, "ca-certificates", "/usr/sbin/update-ca-certificates"},
	}
	// configChecks keep a service from being given a configuration that it would refuse.
	configChecks = map[string]string{"ssh": "/usr/sbin/sshd", "sshd": "/usr/sbin/sshd", "nginx": "/usr/sbin/nginx"}
)

// serviceOf returns the section that a file belongs in, and its handler. Either may be nil.
func (m *composer) serviceOf(f survey.File, owners []string) (*service, *handler) {
	if rest, isUnit := strings.CutPrefix(f.Path, unitDir+"/"); isUnit {
		unit, _, _ := strings.Cut(rest, "/")
		unit = strings.TrimSuffix(unit, ".d")
		if ending := path.Ext(unit); ending == "" || ending == ".wants" || ending == ".requires" || unit == "default.target" {
			return nil, nil
		}
		s := m.serviceNamed(unit)
		if s.running == nil || s.running.Name != unit {
			return s, nil
		}
		return s, m.handlerFor(s, f)
	}
	var home *service
	if len(owners) > 0 && !slices.ContainsFunc(owners, func(owner string) bool { return m.homeOf[m.BroughtBy(owner)] == nil }) {
		home = m.homeOf[m.BroughtBy(owners[0])]
	}
	for _, g := range generators {
		if g.paths.Covering(f.Path) != "" && m.Has(g.owner) {
			return home, &handler{"run-" + path.Base(g.program), fields{}.yaml("command", fields{}.text("program", g.program).inline())}
		}
	}
	reader := m.readerOf(f.Path, owners)
	switch {
	case reader == nil || passivePaths.Covering(f.Path) != "":
		return home, nil
	case home == nil && !strings.HasPrefix(reader.name, "systemd-"):
		home = reader
	}
	return home, m.handlerFor(reader, f)
}

// readerOf guesses which running service reads a file: by its name, by its package, or by a local unit that names it.
func (m *composer) readerOf(file string, owners []string) *service {
	inEtc, _ := strings.CutPrefix(file, "/etc/")
	elements := strings.Split(inEtc, "/")
	name := stem(elements[0])
	if len(elements) > 1 && slices.Contains([]string{"default", "sysconfig", "systemd"}, name) {
		name = stem(elements[1])
	}
	var byPackage, byMention []*service
	for _, s := range m.services {
		switch {
		case s.running == nil:
		case s.name == name, s.name == "systemd-"+name, s.name == name+"d" && s.packaged:
			return s
		case len(owners) == 1 && owners[0] == s.running.Package && !strings.HasPrefix(s.name, "systemd-"):
			byPackage = append(byPackage, s)
		case bytes.Contains(m.contents[unitDir+"/"+s.running.Name], []byte(file)):
			byMention = append(byMention, s)
		}
	}
	for _, candidates := range [][]*service{byPackage, byMention} {
		if len(candidates) == 1 {
			return candidates[0]
		}
	}
	return nil
}

func (m *composer) handlerFor(s *service, f survey.File) *handler {
	action := "restart"
	if s.running.CanReload && s.packaged && startupPaths.Covering(f.Path) == "" {
		action = "reload"
	}
	if f.Type == survey.Directory || action == "restart" && slices.Contains(neverRestarted, s.name) || !m.canRun(*s.running) {
		return nil
	}
	h := &handler{action + "-" + s.name, fields{}.text("service", shortName(s.running.Name)).text("action", action)}
	if program := configChecks[s.name]; program != "" && s.packaged {
		h.fields = h.fields.yaml("check", fields{}.text("program", program).yaml("args", "[-t]").inline())
	}
	return h
}

// shortName drops the ending that systemd assumes, where no other dot could be taken for one.
func shortName(unit string) string {
	if short := strings.TrimSuffix(unit, ".service"); !strings.Contains(short, ".") {
		return short
	}
	return unit
}
