package capture

import (
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
)

// composer puts a capture's resources in an order that works on a bare host.
type composer struct {
	*capture
	recipe *recipe
	// repositories and settings hold the files that belong to no service.
	repositories, settings []placedFile
	services               []*service
	// releases is the section of the packages that add a repository, which others may come from.
	releases service
	// homeOf has the service under which a package is installed. All others come before the accounts.
	homeOf map[string]*service
	// unwritten holds the files that have no resource yet, by path.
	unwritten map[string]survey.File
}

// placedFile is a file with the handler that puts it to use, if it needs one.
type placedFile struct {
	survey.File
	notify *handler
}

func (c *capture) compose() *recipe {
	c.declared = map[string]bool{}
	r := &recipe{ids: map[string]bool{}, handlerIDs: map[string]string{}, counts: map[string]int{}}
	m := &composer{capture: c, recipe: r, homeOf: map[string]*service{}, unwritten: map[string]survey.File{}}
	m.arrange()

	r.heading = "Repositories"
	m.claimRepositoryKeys()
	m.addFiles("", m.repositories)
	m.addPackages("repository-packages", &m.releases)
	m.addFiles("", m.releases.files)
	r.heading = "Packages"
	m.addPackages("packages", nil)
	r.heading = "Accounts"
	m.addAccounts()
	r.heading = "System"
	m.addSettings()
	m.addFiles("", m.settings)
	for _, s := range m.services {
		r.heading = s.name
		m.addPackages(s.name+"-package", s)
		m.addFiles(s.name, s.files)
		m.addUnits(s)
	}
	r.heading = "Alternatives"
	for _, a := range c.Alternatives {
		r.add(resource{ids: []string{a.Name, a.Name + "-alternative"}, typeName: "alternative", with: fields{}.text("name", a.Name).text("path", a.Path)})
	}
	r.heading = "Masked units"
	m.addMasks()
	return r
}

// arrange gives each file and package its section.
func (m *composer) arrange() {
	m.findServices()
	for _, p := range m.Packages {
		if p.AddsRepository {
			m.homeOf[p.Name] = &m.releases
		}
	}
	for _, f := range m.files {
		if m.unwritten[f.Path] = f; f.IsParent {
			continue
		}
		owners := m.Owners(f.Path)
		s, notify := m.serviceOf(f, owners)
		switch placed := (placedFile{f, notify}); {
		case isRepositoryFile(f.Path) && (f.Change == survey.Added || !slices.ContainsFunc(owners, m.isBrought)):
			m.repositories = append(m.repositories, placed)
		case s != nil:
			s.files = append(s.files, placed)
			m.needOwners(s, f.Path)
		default:
			m.settings = append(m.settings, placed)
			m.needOwners(nil, f.Path)
		}
	}
	for _, u := range m.Users {
		m.needAccounts(nil, slices.Concat([]string{u.Name, u.Group}, u.Groups)...)
	}
	for _, k := range m.Keys {
		m.needAccounts(nil, k.User)
	}
	// A service of somebody's own may well need a packaged one.
	slices.SortStableFunc(m.services, func(a, b *service) int { return strings.Compare(a.order(), b.order()) })
}

func (m *composer) isBrought(name string) bool { return m.BroughtBy(name) != "" }

// needAccounts moves ahead the packages that make accounts which are used outside their own service.
func (m *composer) needAccounts(user *service, accounts ...string) {
	for _, account := range accounts {
		if maker := m.BroughtBy(m.Maker(account)); m.homeOf[maker] != user {
			delete(m.homeOf, maker)
		}
	}
}

// needOwners is needAccounts for a file, and for the directories that are written for its sake.
func (m *composer) needOwners(user *service, file string) {
	for f, open := m.unwritten[file]; open; f, open = m.unwritten[path.Dir(f.Path)] {
		m.needAccounts(user, f.Owner, f.Group)
	}
}

// addPackages adds those of one service, or those of none.
func (m *composer) addPackages(id string, home *service) {
	var free, held []survey.Package
	var names []string
	for _, p := range m.Packages {
		switch {
		case m.homeOf[p.Name] != home:
		case p.Local:
			m.omit("package "+p.Name, notOffered)
		case p.Held:
			held = append(held, p)
		default:
			free, names = append(free, p), append(names, p.Name)
		}
	}
	if with := (fields{}).list("names", names); len(names) > 0 {
		if len(names) == 1 {
			with = fields{}.text("name", names[0])
		}
		m.recipe.add(resource{ids: []string{id}, typeName: "package", with: withRecommends(with.text("state", "present"), free...)})
	}
	for _, p := range held {
		with := fields{}.text("name", p.Name).text("state", "present").text("version", p.Version).flag("hold", true)
		m.recipe.add(resource{ids: []string{p.Name + "-package"}, typeName: "package", with: withRecommends(with, p)})
	}
}

// withRecommends turns recommended packages off where the host has done without them.
func withRecommends(with fields, packages ...survey.Package) fields {
	lacks := slices.ContainsFunc(packages, func(p survey.Package) bool { return p.LacksRecommended })
	if lacks && !slices.ContainsFunc(packages, func(p survey.Package) bool { return p.HasRecommended }) {
		return with.yaml("recommends", "false")
	}
	return with
}
