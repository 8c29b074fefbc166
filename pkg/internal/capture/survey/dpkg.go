package survey

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

func parseDpkg(r shell.Reply) *database {
	d := newDatabase()
	d.isDpkg = true
	for _, row := range rows(r, "paths", ".list:", 2) {
		d.ship(row[1], withoutArch(row[0]))
	}
	for _, row := range rows(r, "digests", "  ", 2) {
		if p := d.paths["/"+row[1]]; p != nil {
			p.digest = row[0]
		}
	}
	var later map[string]bool
	d.history, later = dpkgHistory(r)
	d.readDpkgPackages(r, later)
	// Ucf keeps the digests of files that scripts write, so that they can be told from edited ones.
	for _, row := range rows(r, "ucf-owners", "", 2) {
		d.ship(row[1], row[0]).optional = true
	}
	for _, row := range rows(r, "ucf", "  ", 2) {
		if p := d.paths[row[1]]; p != nil {
			p.digest = row[0]
		}
	}
	scripts := map[string][]string{}
	for _, row := range rows(r, "scripts", "inst:", 2) {
		owner := withoutArch(strings.TrimSuffix(strings.TrimSuffix(row[0], ".post"), ".pre"))
		scripts[owner] = append(scripts[owner], row[1])
	}
	for _, owner := range sortedKeys(scripts) {
		d.readScript(owner, strings.Join(scripts[owner], "\n"))
	}
	for _, row := range rows(r, "base-accounts", ":", 2) {
		d.accountWords[row[0]] = "base-passwd"
		if record := strings.Split(row[1], ":"); len(record) == 6 {
			d.baseShells[row[0]] = record[5]
		}
	}
	for _, row := range rows(r, "enabled", "", 1) {
		d.enabledLinks[unitDir+"/"+row[0]] = true
	}
	for _, row := range rows(r, "masked", "", 1) {
		d.maskedUnits[row[0]] = true
	}
	return d
}

func withoutArch(name string) string {
	name, _, _ = strings.Cut(name, ":")
	return name
}

var (
	automaticMark = lazy.Regexp(`(?m)^Package: (\S+)\n(?:Architecture: (\S+)\n)?Auto-Installed: 1$`)
	relatedName   = lazy.Regexp(`(?:^|[,|])\s*([a-z0-9][a-z0-9+.-]*)`)
	conffileLine  = lazy.Regexp(`(?m)^ (/.*) ([0-9a-f]{32})( obsolete| remove-on-upgrade)*$`)
)

// readDpkgPackages is given the packages that the log shows to have come after the system was installed.
func (d *database) readDpkgPackages(r shell.Reply, later map[string]bool) {
	data, _ := r.Part("packages")
	var records [][]string
	native := ""
	for record := range strings.SplitSeq(string(data), "\n>") {
		if f := strings.SplitN(record, "\t", 11); len(f) == 11 {
			if records = append(records, f); f[0] == "dpkg" {
				native = f[1]
			}
		}
	}
	qualified := func(name, arch string) string {
		if arch == native || arch == "all" || arch == "" {
			return name
		}
		return name + ":" + arch
	}
	automatic := map[string]bool{}
	for _, mark := range automaticMark().FindAllStringSubmatch(r.Text("marks"), -1) {
		automatic[qualified(mark[1], mark[2])] = true
	}
	for _, f := range records {
		name, status, essential, priority, section := qualified(f[0], f[1]), f[3], f[4], f[5], f[6]
		present := !strings.HasSuffix(status, " config-files") && !strings.HasSuffix(status, " not-installed")
		for _, conffile := range conffileLine().FindAllStringSubmatch(f[10], -1) {
			p := d.ship(conffile[1], f[0])
			if obsolete := conffile[3] != "" || !present; !obsolete || p.digest == "" {
				p.digest, p.optional = conffile[2], obsolete
			}
		}
		if present {
			d.packages[name] = &installed{
				Package:    Package{Name: name, Version: f[2], Held: strings.HasPrefix(status, "hold ")},
				manual:     !automatic[name],
				base:       !later[f[0]] && (essential == "yes" || priority == "required" || priority == "important"),
				isLibrary:  strings.HasSuffix(section, "libs") && !later[f[0]],
				provides:   relatedNames(f[7]),
				needs:      relatedNames(f[8]),
				recommends: relatedNames(f[9]),
			}
		}
	}
}

func relatedNames(field string) (names []string) {
	for _, match := range relatedName().FindAllStringSubmatch(field, -1) {
		names = append(names, match[1])
	}
	return names
}

// moreOfDpkg asks which files are copies of a package's template, and which packages a repository offers.
func (s *Survey) moreOfDpkg() shell.Request {
	var digests, lines []string
	for file, e := range s.entries {
		if e.Size > 0 && e.digest != "" && s.database.named[file] && s.database.paths[file] == nil {
			digests = append(digests, e.digest)
		}
	}
	for _, p := range s.Packages {
		lines = append(lines, "Package: "+withoutArch(p.Name))
	}
	return shell.Request{Function: "survey_dpkg_more", Args: []string{strings.Join(digests, "\n"), strings.Join(lines, "\n")}}
}

func (s *Survey) takeMoreOfDpkg(r shell.Reply) {
	for _, row := range rows(r, "templates", "", 1) {
		s.database.templates[row[0]] = true
	}
	if _, searched := r.Part("offered"); searched {
		offered := strings.Fields(r.Text("offered"))
		for i, p := range s.Packages {
			s.Packages[i].Local = !slices.Contains(offered, withoutArch(p.Name))
		}
	}
}
