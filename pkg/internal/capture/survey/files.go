package survey

import (
	"path"
	"slices"
	"strings"
)

// File is a path that is not as the packages left it.
type File struct {
	Entry
	Change Change
	// Private says that other accounts cannot read it.
	Private bool
	// IsParent marks a directory that is listed only for the sake of what is in it.
	IsParent bool
}

// Change is how a [File] differs.
type Change string

// The changes.
const (
	Added   Change = "added"
	Changed Change = "changed"
	Deleted Change = "deleted"
)

// IsCrontab reports whether a path is a user's crontab.
func IsCrontab(file string) bool {
	return path.Dir(file) == crontabs || path.Dir(file) == crontabs+"/crontabs"
}

func (s *Survey) inScope(file string) bool {
	return slices.ContainsFunc(s.roots(), func(root string) bool { return file == root || Inside(file, root) })
}

// exclusion returns the excluded path that covers a file, or "". A path that was asked for outranks a pattern for a directory above it.
func (s *Survey) exclusion(file string) string {
	covering := s.scope.Exclude.Covering(file)
	for _, asked := range s.scope.Paths {
		if covering != "" && Inside(asked, covering) && (file == asked || Inside(file, asked)) {
			return ""
		}
	}
	return covering
}

func (s *Survey) findFiles() {
	found, hasChildren := map[string]File{}, map[string]bool{}
	for file := range s.entries {
		hasChildren[path.Dir(file)] = true
	}
	for _, file := range sortedKeys(s.entries) {
		e := s.entries[file]
		if !s.inScope(file) || s.isKeyFile(file) {
			continue
		}
		change, why := s.judge(e, hasChildren[file])
		if covering := s.exclusion(file); covering != "" && (change != "" || covering == file && e.Type == Directory) {
			s.omit(covering, Excluded)
		} else if covering == "" && why != "" {
			s.omit(file, why)
		} else if change != "" {
			found[file] = File{Entry: *e, Change: change, Private: e.Type == Regular && s.isPrivate(e)}
		}
	}
	for _, f := range s.deleted() {
		if covering := s.exclusion(f.Path); covering != "" {
			s.omit(covering, Excluded)
		} else {
			found[f.Path] = f
		}
	}
	for _, file := range sortedKeys(found) {
		for _, dir := range ancestors(file) {
			if e := s.entries[dir]; found[file].Change != Deleted && found[dir].Path == "" && e != nil && !s.isGiven(dir) {
				found[dir] = File{Entry: *e, Change: Added, IsParent: true}
			}
		}
	}
	for _, file := range sortedKeys(found) {
		s.Files = append(s.Files, found[file])
	}
}

// isGiven reports whether a directory will be there without a resource of its own.
func (s *Survey) isGiven(dir string) bool {
	if p := s.database.paths[dir]; p != nil {
		return slices.ContainsFunc(p.packages, s.Has)
	}
	return path.Dir(dir) == "/" && slices.Contains([]string{"etc", "home", "opt", "root", "srv", "usr", "var"}, dir[1:]) ||
		slices.Contains([]string{"/usr/local", "/usr/local/bin", "/usr/local/sbin", "/usr/share", "/var/lib", "/var/spool", crontabs, unitDir}, dir) ||
		slices.ContainsFunc(s.everyone, func(u User) bool { return u.Home == dir && !u.System })
}

// isKeyFile reports whether [Survey.Keys] covers a path.
func (s *Survey) isKeyFile(file string) bool {
	return path.Base(file) == "authorized_keys" && slices.ContainsFunc(s.everyone, func(u User) bool { return u.keyFile() == file })
}

// judge says how an entry differs from what the packages left, or why it is left out. It gives neither for one that is as they left it.
func (s *Survey) judge(e *Entry, hasChildren bool) (Change, Reason) {
	p, asked := s.database.paths[e.Path], slices.Contains(s.scope.Paths, e.Path)
	change := Added
	switch {
	case derivedPaths.Covering(e.Path) != "", e.Type == Link && derivedLinks.Covering(e.Path) != "" && !asked, s.isUnitState(e):
		return "", ""
	case e.Type == Directory && !e.Readable:
		return "", Unreadable
	case asked && e.Type != Directory:
		return change, ""
	case p != nil && !p.ghost:
		if e.Type == Regular && p.digest != "" && !e.Readable {
			return "", Unreadable
		} else if change = Changed; !p.differs(e) {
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

func (s *Survey) isNamed(file string) bool {
	return s.database.named[file] || scriptedPaths.Covering(file) != ""
}

// isGenerated reports whether a package's script wrote an entry, and nobody has since. In doubt it says no.
func (s *Survey) isGenerated(e *Entry) bool {
	d := s.database
	switch {
	case !Inside(e.Path, "/etc"), strings.HasPrefix(e.Path, "/etc/apt/sources.list"), Inside(e.Path, "/etc/yum.repos.d"):
		return false
	case d.history.surelyDuring(e.modified), d.named[e.Path] && d.templates[e.digest]:
		return true
	}
	named := s.isNamed(e.Path) || d.paths[e.Path] != nil || e.Type == Link && d.named[path.Dir(e.Path)] && !Inside(e.Path, unitDir)
	return named && d.history.perhapsDuring(e.modified)
}

// deleted lists the packaged files that are gone.
func (s *Survey) deleted() (files []File) {
	for file, p := range s.database.paths {
		if p.digest == "" || p.optional || !s.inScope(file) || identityPaths.Covering(file) != "" {
			continue
		}
		if s.isMissing(file) {
			files = append(files, File{Entry: Entry{Path: file, Type: Regular}, Change: Deleted})
		}
		// The scripts of web servers enable their default site, and people remove that link.
		if dir, name := path.Split(file); path.Base(dir) == "sites-available" && (name == "default" || name == "000-default.conf") {
			if link := path.Join(dir, "../sites-enabled", name); s.isMissing(link) {
				files = append(files, File{Entry: Entry{Path: link, Type: Link}, Change: Deleted})
			}
		}
	}
	return files
}

// isMissing is true only if the walk would have found the path.
func (s *Survey) isMissing(file string) bool {
	if s.entries[file] != nil {
		return false
	}
	for _, dir := range ancestors(file) {
		if e := s.entries[dir]; e != nil {
			return e.Type == Directory && e.Readable && s.exclusion(dir) == "" && !strings.Contains(s.Text("mounts"), " "+dir+" ")
		}
	}
	return false
}

// findData names the places that hold somebody's files and were not surveyed.
func (s *Survey) findData() {
	for file, e := range s.entries {
		inDataDir := slices.Contains(dataDirs, path.Dir(file)) && (s.database.paths[file] == nil || e.Type == Directory)
		if isHome := slices.ContainsFunc(s.Users, func(u User) bool { return u.Home == file }); (inDataDir || isHome) && !s.inScope(file) {
			s.omit(file, Data)
		}
	}
	if !s.inScope("/var/lib") {
		s.omit("/var/lib", Data)
	}
}

// Covers reports whether a path lies where the survey has looked.
func (s *Survey) Covers(file string) bool { return s.inScope(file) && s.exclusion(file) == "" }
