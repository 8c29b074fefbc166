package capture

import (
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
)

// The types cron, sysctl and repository each write one exact text. They can stand only for
// a file that has it: for any other, the host that it came from would audit as drifted.
var (
	cronFile   = lazy.Regexp(`^# Managed by Sinter\n(@\w+|\S+(?: \S+){4}) ([\w.-]+) ([^\n\\%]+)\n$`)
	sysctlFile = lazy.Regexp(`^([\w.-]+) = (\S+(?: \S+)*)\n$`)
	aptFile    = lazy.Regexp(`^Types: deb\nURIs: (\S+)\nSuites: (.+)\n(?:Components: (.+)\n)?(?:Architectures: (.+)\n)?(?:Trusted: yes|Signed-By: (\S+))\n(Enabled: no\n)?$`)
	dnfFile    = lazy.Regexp(`^\[(.+)\]\nname=(.+)\nbaseurl=(\S+)\nenabled=([01])\nskip_if_unavailable=0\n(?:gpgcheck=0|gpgcheck=1\ngpgkey=file://(\S+))\n$`)
	plainName  = lazy.Regexp(`^[A-Za-z0-9][\w-]*$`)
)

// asOwnType gives a file's resource a more specific type, if one would write the same.
func (m *composer) asOwnType(r *resource, f survey.File) bool {
	if f.Owner != "root" || f.Group != "root" || f.Mode != 0o644 {
		return false
	}
	text, name := string(m.contents[f.Path]), stem(path.Base(f.Path))
	if job := cronFile().FindStringSubmatch(text); job != nil && f.Path == "/etc/cron.d/"+name && plainName().MatchString(name) {
		r.ids, r.typeName = []string{name + "-job"}, "cron"
		r.with = fields{}.text("name", name).text("schedule", job[1]).text("user", job[2]).text("command", job[3])
		return true
	}
	if setting := sysctlFile().FindStringSubmatch(text); setting != nil && f.Path == "/etc/sysctl.d/90-sinter-"+setting[1]+".conf" {
		*r = resource{ids: []string{setting[1]}, typeName: "sysctl", with: fields{}.text("name", setting[1]).text("value", setting[2])}
		return true
	}
	with, key, ok := m.repository(f.Path)
	if ok {
		if with = with.flag("trusted", key == ""); key != "" {
			with = with.text("key", m.folder.add(key, m.contents[key], 0o644))
		}
		r.ids, r.typeName, r.with = []string{name + "-repository"}, "repository", with
	}
	return ok
}

// repository returns the fields that would write a file, and the path of the key that goes with it.
func (m *composer) repository(file string) (with fields, key string, ok bool) {
	text, name := string(m.contents[file]), stem(path.Base(file))
	var keyDir string
	var disabled bool
	if s := aptFile().FindStringSubmatch(text); s != nil && file == "/etc/apt/sources.list.d/"+name+".sources" && (s[3] == "") == strings.HasSuffix(s[2], "/") {
		with = fields{}.text("name", name).text("url", s[1]).list("suites", strings.Fields(s[2])).list("components", strings.Fields(s[3])).list("architectures", strings.Fields(s[4]))
		keyDir, key, disabled = "/etc/apt/keyrings", s[5], s[6] != ""
	} else if s := dnfFile().FindStringSubmatch(text); s != nil && file == "/etc/yum.repos.d/"+name+".repo" && s[1] == name && s[2] == name {
		with = fields{}.text("name", name).text("url", s[3])
		keyDir, key, disabled = "/etc/pki/rpm-gpg", s[5], s[4] == "0"
	}
	if disabled {
		with = with.yaml("enabled", "false")
	}
	hasKey := key == keyDir+"/sinter-"+name+".asc" && slices.ContainsFunc(m.files, func(f survey.File) bool { return f.Path == key && !m.isSecret(f) })
	return with, key, with != nil && plainName().MatchString(name) && (key == "" || hasKey)
}

// claimRepositoryKeys keeps the key of a repository resource from getting one of its own.
func (m *composer) claimRepositoryKeys() {
	for _, f := range m.repositories {
		if _, key, ok := m.repository(f.Path); ok && f.Owner == "root" && f.Group == "root" && f.Mode == 0o644 && !m.isSecret(f.File) {
			m.declared[key] = true
		}
	}
}
