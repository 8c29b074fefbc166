package survey

import "slices"

// Package is one that was asked for or is held.
type Package struct {
	Name, Version string
	Held          bool
	// Local says that no repository offers it.
	Local bool
}

func (s *Survey) findPackages() {
	d := s.database
	providers, needed := map[string][]*installed{}, map[string]bool{}
	for _, name := range sortedKeys(d.packages) {
		p := d.packages[name]
		for _, provided := range p.provides {
			providers[provided] = append(providers[provided], p)
		}
		for _, need := range p.needs {
			needed[need] = true
		}
	}
	// descend visits what a package needs, for as long as visit says to go on.
	var descend func(p *installed, visit func(*installed) bool)
	descend = func(p *installed, visit func(*installed) bool) {
		for _, need := range p.needs {
			found := d.packages[need]
			if found == nil && len(providers[need]) == 1 {
				found = providers[need][0]
			}
			if found != nil && visit(found) {
				descend(found, visit)
			}
		}
	}
	for _, p := range d.packages {
		if p.base {
			descend(p, func(need *installed) (isNew bool) { isNew, need.base = !need.base, true; return isNew })
		}
	}
	for _, name := range sortedKeys(d.packages) {
		p := d.packages[name]
		// An installer marks the libraries that it brings as asked for.
		asked := p.manual && !p.base && !(p.isLibrary && needed[name])
		switch {
		case !asked && !p.Held:
		case machinePackages.Names("package", name):
			s.omit("package "+name, Identity)
		case !s.excludes("package", name):
			s.Packages, p.broughtBy = append(s.Packages, p.Package), name
		}
	}
	for _, asked := range s.Packages {
		descend(d.packages[asked.Name], func(need *installed) bool {
			isNew := need.broughtBy == "" && !need.base
			if isNew {
				need.broughtBy = asked.Name
			}
			return isNew
		})
	}
}

// BroughtBy returns the one of [Survey.Packages] that is the named package or needs it, or "".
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
