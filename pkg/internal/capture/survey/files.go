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
	// OnlyAccess says that a package will bring the content, and that only the mode or the owner differs.
	OnlyAccess bool
	// Displaces says that a fresh host has something of another type there: a link for a file, or anything for a link.
	Displaces bool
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
			found[file] = s.describe(e, change)
		}
		if s.exclusion(file) == "" && why == "" {
			s.noteUnseen(e)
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

func (s *Survey) describe(e *Entry, change Change) File {
	f, p := File{Entry: *e, Change: change}, s.database.paths[e.Path]
	switch e.Type {
	case Regular:
		f.Private, f.Displaces = s.isPrivate(e), s.wasLink(e)
		f.OnlyAccess = change == Changed && e.digest != "" && e.digest == p.digest && slices.ContainsFunc(p.packages, s.willInstall)
	case Link:
		f.Displaces = change == Changed || s.isNamed(e.Path)
	}
	return f
}

// noteUnseen lists what an entry has that no survey holds: an ACL, or another file system below it.
func (s *Survey) noteUnseen(e *Entry) {
	if e.hasACL {
		s.omit(e.Path, ACL)
	}
	if e.Type == Directory && s.isMountPoint(e.Path) && !slices.Contains(s.roots(), e.Path) {
		s.omit(e.Path, Data)
	}
}

func (s *Survey) isMountPoint(dir string) bool {
	return strings.Contains(s.Text("mounts"), " "+dir+" ")
}

// isGiven reports whether a directory will be there, as it is, without a resource of its own.
func (s *Survey) isGiven(dir string) bool {
	if p := s.database.paths[dir]; p != nil {
		return slices.ContainsFunc(p.packages, func(name string) bool { return s.Has(name) && !s.LeavesOut(name) }) && !s.mayHaveNewAccess(s.entries[dir])
	}
	return path.Dir(dir) == "/" && slices.Contains([]string{"etc", "home", "opt", "root", "srv", "usr", "var"}, dir[1:]) ||
		slices.Contains([]string{"/usr/local", "/usr/local/bin", "/usr/local/sbin", "/usr/share", "/var/lib", "/var/spool", crontabs, unitDir}, dir) ||
		slices.ContainsFunc(s.everyone, func(u User) bool { return u.Home == dir && !u.System })
}

// isKeyFile reports whether [Survey.Keys] covers a path.
func (s *Survey) isKeyFile(file string) bool {
	return path.Base(file) == "authorized_keys" && slices.ContainsFunc(s.everyone, func(u User) bool { return u.keyFile() == file })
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
		if link := strings.Replace(file, "/sites-available/", "/sites-enabled/", 1); link != file && scriptedLinks.Covering(link) != "" && s.isMissing(link) {
			files = append(files, File{Entry: Entry{Path: link, Type: Link}, Change: Deleted})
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
			return e.Type == Directory && e.Readable && s.exclusion(dir) == "" && !s.isMountPoint(dir)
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
