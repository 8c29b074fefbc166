package survey

import (
	"path"
	"slices"
	"strings"
)

// judge says how an entry differs from what the packages left, or why it is left out. It gives neither for one that is as they left it.
func (s *Survey) judge(e *Entry, hasChildren bool) (Change, Reason) {
	p, asked := s.database.paths[e.Path], slices.Contains(s.scope.Paths, e.Path)
	change := Added
	switch {
	case asked && derivedPaths.Covering(e.Path) != "":
		return "", Derived
	case derivedPaths.Covering(e.Path) != "", e.Type == Link && derivedLinks.Covering(e.Path) != "" && !asked, s.isUnitState(e):
		return "", ""
	case e.Type == Directory && !e.Readable:
		return "", Unreadable
	case asked && e.Type != Directory:
		return change, ""
	case p != nil && !p.ghost:
		if e.Type == Regular && p.digest != "" && !e.Readable {
			return "", Unreadable
		} else if change = Changed; !p.differs(e) && !s.wasLink(e) && !s.wasRelinked(e, p) && !s.hasNewAccess(e) {
			return "", ""
		}
	case e.Type == Directory && (hasChildren || s.isGiven(e.Path) || p != nil || strings.HasSuffix(e.Path, ".wants") || s.isNamed(e.Path)):
		return "", ""
	}
	switch {
	case identityPaths.Covering(e.Path) != "":
		return "", Identity
	case change == Added && s.isGenerated(e):
		return "", Generated
	}
	return change, ""
}

// differs goes by as much as the manager records: dpkg has no modes, owners or targets of links.
func (p *shipped) differs(e *Entry) bool {
	switch o := p.original; {
	case p.digest != "" && e.Type != Regular, p.digest != "" && e.digest != "" && len(p.digest) == len(e.digest) && p.digest != e.digest:
		return true
	case p.digest != "" && e.Size > MaxFile:
		return true // it was not digested, and nothing is passed over in silence
	case o == nil:
		return false
	case e.Type == Link:
		return o.Target != e.Target
	default:
		return o.Mode != e.Mode || o.Owner != e.Owner || o.Group != e.Group || o.Target != ""
	}
}

// wasLink reports whether a file stands where a package puts a link, as it does after sed -i.
func (s *Survey) wasLink(e *Entry) bool {
	if e.Type != Regular {
		return false
	}
	// Both managers have a digest for each file.
	p := s.database.paths[e.Path]
	return p != nil && p.digest == "" && !p.optional || scriptedLinks.Covering(e.Path) != ""
}

// wasRelinked stands in for the targets that dpkg does not record. It gives a link the time that it has in the package.
func (s *Survey) wasRelinked(e *Entry, p *shipped) bool {
	h := s.database.history
	return s.database.isDpkg && e.Type == Link && e.modified > h.unpacked[p.packages[0]] && !h.perhapsDuring(e.modified)
}

func (s *Survey) isNamed(file string) bool {
	return s.database.named[file] || scriptedPaths.Covering(file) != ""
}

// isGenerated reports whether a package's script wrote an entry, and nobody has since. In doubt it says no.
func (s *Survey) isGenerated(e *Entry) bool {
	d := s.database
	switch {
	case !Inside(e.Path, "/etc"), strings.HasPrefix(e.Path, "/etc/apt/sources.list"), Inside(e.Path, "/etc/yum.repos.d"), s.wasLink(e), s.hasNewAccess(e):
		return false
	case d.history.surelyDuring(e.modified), d.named[e.Path] && d.templates[e.digest]:
		return true
	}
	named := s.isNamed(e.Path) || d.paths[e.Path] != nil || e.Type == Link && d.named[path.Dir(e.Path)] && !Inside(e.Path, unitDir)
	return named && d.history.perhapsDuring(e.modified)
}
