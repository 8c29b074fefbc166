// Package unmanaged owns audit --unmanaged: what a host's survey finds, less what the run's recipes declare.
package unmanaged

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/pattern"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// List surveys a host. It also returns the paths that could not be read, about which it can say nothing.
func (d *Declared) List(o *host.Observer) (strays []stream.Stray, unreadable []string, err error) {
	found, err := survey.Take(o, survey.Scope{Exclude: d.ignored})
	if err != nil {
		return nil, nil, err
	}
	d.followLinks(o.State())
	strays = []stream.Stray{}
	add := func(sort, subject, status string, declared bool) {
		if !declared {
			strays = append(strays, stream.Stray{Sort: sort, Subject: subject, Status: status})
		}
	}
	for _, p := range found.Packages {
		status := "added"
		if p.Held {
			status = "held"
		}
		add("package", p.Name, status, d.has("package", p.Name))
	}
	for _, g := range found.Groups {
		add("group", g.Name, "added", g.Private || d.has("group", g.Name))
	}
	for _, u := range found.Users {
		status := "added"
		if u.Packaged {
			status = "changed"
		}
		add("user", u.Name, status, d.has("user", u.Name))
	}
	for _, k := range found.Keys {
		if d.hasPath(k.File.Path) || d.unlisted[host.Thing{Class: kind.KeysClass, Name: k.User}] > 0 {
			continue
		}
		add("file", k.File.Path, "added", !k.Irregular)
		for _, key := range k.Keys {
			add("key", k.User+" "+key.Fingerprint, "added", d.has(kind.KeysClass, k.User+" "+key.Fingerprint))
		}
	}
	for _, f := range found.Files {
		add(sortOf(f), f.Path, string(f.Change), f.IsParent || d.hasPath(f.Path))
	}
	for _, u := range found.Units {
		add("unit", u.Name, stateOf(u), d.has("unit", u.Name))
	}
	for _, a := range found.Alternatives {
		add("alternative", a.Name, "changed", d.has("alternative", a.Name))
	}
	for _, o := range found.Omissions {
		if o.Why == survey.Unreadable && !d.hasPath(o.What) {
			unreadable = append(unreadable, o.What)
		}
	}
	slices.Sort(unreadable)
	return slices.Compact(strays), slices.Compact(unreadable), nil
}

var cronPaths = pattern.List{"/etc/crontab", "/etc/cron.{d,hourly,daily,weekly,monthly,yearly}/*"}

func sortOf(f survey.File) string {
	switch {
	case f.Type == survey.Directory:
		return "directory"
	case survey.IsCrontab(f.Path) || cronPaths.Covering(f.Path) != "":
		return "cron"
	case f.Type == survey.Link:
		return "link"
	}
	return "file"
}

func stateOf(u survey.Unit) string {
	switch {
	case u.Masked:
		return "masked"
	case u.Enabled:
		return "enabled"
	}
	return "disabled"
}
