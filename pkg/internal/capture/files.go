package capture

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
)

func withAccess(with fields, e survey.Entry) fields {
	if e.ModeExceedsGroup {
		e.Group = "" // without the ACL, this mode would let the group in
	}
	return with.text("owner", e.Owner).text("group", e.Group).mode(e.Mode)
}

// addFiles adds the files of a section, each after the directories that it needs.
func (m *composer) addFiles(section string, files []placedFile) {
	for _, f := range files {
		if _, open := m.unwritten[f.Path]; open && !m.declared[f.Path] {
			m.addFile(section, f)
		}
	}
}

func (m *composer) addFile(section string, f placedFile) {
	if parent, open := m.unwritten[path.Dir(f.Path)]; open {
		m.addFile(section, placedFile{parent, f.notify})
	}
	if delete(m.unwritten, f.Path); m.declared[f.Path] {
		return // the parent became a tree
	}
	r := resource{ids: idsFor(section, f.File), typeName: "file", with: fields{}.text("path", f.Path), notify: f.notify}
	switch {
	case f.Change == survey.Deleted:
		if r.with = r.with.text("state", "absent"); f.Type == survey.Link {
			r.typeName = "link"
		}
	case f.Type == survey.Link:
		r.typeName, r.with = "link", r.with.text("target", f.Target).flag("force", f.Displaces)
	case f.Type == survey.Directory:
		if !m.asTree(&r, f.File) {
			r.typeName, r.with, r.notify = "directory", withAccess(r.with, f.Entry), nil
		}
	case f.OnlyAccess:
		r.with, r.notify = withAccess(r.with, f.Entry), nil
	case m.isSecret(f.File) || !m.asOwnType(&r, f.File):
		r.with = withValidator(withAccess(m.withContent(r.with, f.Path, m.contents[f.Path], m.isSecret(f.File)), f.Entry), f.Path)
	}
	if f.Displaces && f.Type == survey.Regular {
		r.after = m.addUnlink(f.Path)
	}
	m.recipe.add(r)
}

// withContent keeps a file's content in the folder, and adds the field that names it.
func (m *composer) withContent(with fields, file string, content []byte, isSecret bool) fields {
	if isSecret {
		return with.yaml("content", fields{}.text("secret", m.folder.addSecret(file, content)).inline())
	}
	return with.text("source", m.folder.add(file, content, 0o644))
}

// addUnlink clears the way for a file where a fresh host has a link. An absent link would count the file as drift.
func (m *composer) addUnlink(file string) (id string) {
	with := fields{}.list("args", []string{file}).yaml("script", `rm -- "$1"`).yaml("check", `{script: test ! -L "$1"}`)
	return m.recipe.add(resource{ids: []string{"unlink-" + path.Base(file)}, typeName: "command", with: with})
}

// withValidator has sudo approve of its rules, since one bad line ends all use of it.
func withValidator(with fields, file string) fields {
	if file == "/etc/sudoers" || path.Dir(file) == "/etc/sudoers.d" {
		return with.yaml("validate", "{program: /usr/sbin/visudo, args: [-cf]}")
	}
	return with
}

// idsFor names a file by its section and its own name, and then by ever more of its path.
func idsFor(section string, f survey.File) (ids []string) {
	elements := strings.Split(strings.TrimPrefix(strings.TrimPrefix(f.Path, "/etc"), "/"), "/")
	name, prefix, suffix := path.Base(f.Path), "", ""
	switch {
	case survey.IsCrontab(f.Path):
		return []string{name + "-crontab"}
	case f.Change == survey.Deleted:
		prefix = "no-"
	case f.Type == survey.Directory:
		suffix = "-dir"
	case f.Type == survey.Link:
		suffix = "-link"
	case path.Dir(f.Path) == unitDir:
		return []string{strings.TrimSuffix(name, ".service") + "-unit"}
	}
	if section != "" && !strings.HasPrefix(name, section) {
		prefix += section + "-"
	}
	for n := 1; n <= len(elements); n++ {
		// A name says little without its directory outside a service's section, or if it is only that of the service.
		if n > 1 || section != "" && (name != section || suffix != "") || len(elements) == 1 {
			ids = append(ids, prefix+strings.ReplaceAll(strings.Join(elements[len(elements)-n:], "/"), ".d/", "/")+suffix)
		}
	}
	return ids
}

// minTree is the number of files from which one tree reads better than a resource for each.
const minTree = 3

// asTree makes a directory a tree, if it lies outside /etc and a folder can say all about what is in it.
func (m *composer) asTree(r *resource, dir survey.File) bool {
	if survey.Inside(dir.Path, "/etc") || dir.Mode != 0o755 || !m.Covers(dir.Path) {
		return false
	}
	start, _ := slices.BinarySearchFunc(m.files, dir.Path+"/", func(f survey.File, p string) int { return strings.Compare(f.Path, p) })
	var members, regular []survey.File
	names, filled := map[string]bool{}, map[string]bool{}
	for _, f := range m.files[start:] {
		if !survey.Inside(f.Path, dir.Path) {
			break
		}
		_, open := m.unwritten[f.Path]
		name := strings.ToLower(strings.TrimPrefix(f.Path, dir.Path))
		plain := f.Type == survey.Directory && f.Mode == 0o755 || hasContent(f) && (f.Mode == 0o644 || f.Mode == 0o755) && !m.isSecret(f)
		if !open || !plain || f.Owner != dir.Owner || f.Group != dir.Group || f.Displaces || names[name] || !keepsItsName(name) {
			return false
		}
		if names[name], members = true, append(members, f); hasContent(f) {
			regular = append(regular, f)
		}
		filled[path.Dir(f.Path)] = true
	}
	// Git keeps no empty folder.
	if len(regular) < minTree || slices.ContainsFunc(members, func(f survey.File) bool { return f.Type == survey.Directory && !filled[f.Path] }) {
		return false
	}
	for _, f := range members {
		m.declared[f.Path] = true
		delete(m.unwritten, f.Path)
	}
	for _, f := range regular {
		m.folder.add(f.Path, m.contents[f.Path], fs.FileMode(f.Mode))
	}
	r.ids, r.typeName = []string{path.Base(dir.Path) + "-tree", dir.Path}, "tree"
	r.with = r.with.text("source", m.folder.place(filesDir, dir.Path, "")+"/").text("owner", dir.Owner).text("group", dir.Group)
	return true
}
