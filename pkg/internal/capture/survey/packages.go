package survey

import (
	"path"
	"slices"
)

// Package is one that was asked for or is held.
type Package struct {
	Name, Version string
	Held          bool
	// Local says that no repository offers it.
	Local bool
	// AddsRepository says that it ships the definition of one, as epel-release does.
	AddsRepository bool
	// HasRecommended says that something is installed only on its recommendation, and LacksRecommended that something it recommends is not.
	HasRecommended, LacksRecommended bool
}

// relations finds the installed packages that others name.
type relations struct {
	packages  map[string]*installed
	providers map[string][]*installed
}

// descend visits the named packages, and what each needs for as long as visit says to go on.
func (r relations) descend(names []string, visit func(*installed) bool) {
	for _, name := range names {
		p := r.packages[name]
		if p == nil && len(r.providers[name]) == 1 {
			p = r.providers[name][0]
		}
		if p != nil && visit(p) {
			r.descend(p.needs, visit)
		}
	}
}

// closure returns the named packages, and all that they need or recommend, however far down.
func (r relations) closure(names []string) map[*installed]bool {
	all := map[*installed]bool{}
	for len(names) > 0 {
		var recommended []string
		r.descend(names, func(p *installed) bool {
			if all[p] {
				return false
			}
			all[p], recommended = true, append(recommended, p.recommends...)
			return true
		})
		names = recommended
	}
	return all
}

func (s *Survey) findPackages() relations {
	r := relations{s.database.packages, map[string][]*installed{}}
	names, needed := sortedKeys(r.packages), map[string]bool{}
	for _, name := range names {
		p := r.packages[name]
		for _, provided := range p.provides {
			r.providers[provided] = append(r.providers[provided], p)
		}
		for _, need := range p.needs {
			needed[need] = true
		}
	}
	for _, p := range r.packages {
		if p.base {
			r.descend(p.needs, func(need *installed) (isNew bool) { isNew, need.base = !need.base, true; return isNew })
		}
	}
	for _, name := range names {
		p := r.packages[name]
		// An installer marks the libraries that it brings as asked for.
		asked := p.manual && !p.base && !(p.isLibrary && needed[name])
		switch {
		case !asked && !p.Held:
		case machinePackages.Names("package", name):
			s.omit("package "+name, Identity)
		case s.excludes("package", name):
			p.excluded = true
		default:
			s.Packages, p.broughtBy = append(s.Packages, p.Package), name
		}
	}
	s.traceOrigins(r)
	for file, p := range s.database.paths {
		if dir := path.Dir(file); dir == "/etc/yum.repos.d" || dir == "/etc/apt/sources.list.d" {
			if i := slices.IndexFunc(s.Packages, func(asked Package) bool { return asked.Name == p.packages[0] }); i >= 0 {
				s.Packages[i].AddsRepository = true
			}
		}
	}
	return r
}

// findLeftOut marks the packages that are excluded or in no repository, and what only they bring.
func (s *Survey) findLeftOut(r relations) {
	var taken, dropped []string
	for _, p := range s.Packages {
		if p.Local {
			dropped = append(dropped, p.Name)
		} else {
			taken = append(taken, p.Name)
		}
	}
	for name, p := range r.packages {
		if p.excluded {
			dropped = append(dropped, name)
		}
	}
	kept := r.closure(taken)
	for p := range r.closure(dropped) {
		p.leftOut = !p.base && !kept[p]
	}
}

// LeavesOut reports whether a package is sure to be missing from a host that is given only [Survey.Packages].
func (s *Survey) LeavesOut(name string) bool { return s.Has(name) && s.database.packages[name].leftOut }

// willInstall reports whether a package is sure to be on such a host.
func (s *Survey) willInstall(name string) bool {
	p := s.database.packages[name]
	return p != nil && (p.base || p.broughtBy != "") && !p.leftOut
}

// traceOrigins finds which of the packages that were asked for brought each other one. A need outranks a recommendation.
func (s *Survey) traceOrigins(r relations) {
	recommended := make([][]string, len(s.Packages))
	bring := func(i int, names []string) (some bool) {
		r.descend(names, func(p *installed) bool {
			if p.broughtBy != "" || p.base {
				return false
			}
			p.broughtBy, recommended[i], some = s.Packages[i].Name, append(recommended[i], p.recommends...), true
			return true
		})
		return some
	}
	for i, asked := range s.Packages {
		recommended[i] = slices.Clone(r.packages[asked.Name].recommends)
		bring(i, r.packages[asked.Name].needs)
	}
	for i := range s.Packages {
		for bring(i, recommended[i]) {
			s.Packages[i].HasRecommended = true
		}
		s.Packages[i].LacksRecommended = slices.ContainsFunc(recommended[i], func(name string) bool { return r.packages[name] == nil && r.providers[name] == nil })
	}
}

// BroughtBy returns the one of [Survey.Packages] that is the named package or brought it, or "".
func (s *Survey) BroughtBy(name string) string {
	if p := s.database.packages[name]; p != nil {
		return p.broughtBy
	}
	return ""
}

// Has reports whether a package is installed.
func (s *Survey) Has(name string) bool { return s.database.packages[name] != nil }

// Owners returns the installed packages that own a path, or else the nearest directory above it that is not at the top.
func (s *Survey) Owners(file string) []string {
	places := append([]string{file}, ancestors(file)...)
	for _, place := range places[:len(places)-1] {
		if p := s.database.paths[place]; p != nil {
			return slices.DeleteFunc(slices.Sorted(slices.Values(p.packages)), func(name string) bool { return !s.Has(name) })
		}
	}
	return nil
}
