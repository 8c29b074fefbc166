package packages

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// dnf builds its commands for both versions 4 and 5. Until 5.4.3, dnf 5 rejects
// the "--" that ends options. It is not needed, since no name starts with a dash.
type dnf struct{ five bool }

var rpmArches = []string{"noarch", "x86_64", "i686", "i386", "aarch64", "armv7hl", "ppc64le", "s390x", "riscv64"}

// dnfLocked is the exit code of dnf 4 at a lock.
const dnfLocked = 200

// dnfCommand fails at a lock, where dnf 4 would otherwise wait without end.
func dnfCommand(args ...string) []string {
	return append([]string{"dnf", "--assumeyes", "--setopt=exit_on_lock=True"}, args...)
}

func (dnf) split(declared string) (name, arch string) {
	if arch = strings.TrimPrefix(path.Ext(declared), "."); slices.Contains(rpmArches, arch) {
		return strings.TrimSuffix(declared, "."+arch), arch
	}
	return declared, ""
}

func (dnf) isArch(have, want string) bool { return want == "" || have == "" || have == want }

// isVersion lets the epoch and the release be left out of EPOCH:VERSION-RELEASE.
func (dnf) isVersion(have, want string) bool {
	epoch, rest, has := strings.Cut(have, ":")
	if !has {
		epoch, rest = "0", have
	}
	bare, _, _ := strings.Cut(rest, "-")
	return slices.Contains([]string{rest, bare}, strings.TrimPrefix(want, epoch+":"))
}

func (dnf) fileType() string { return rpmType }

func (dnf) environment() []string { return nil }

func (dnf) locks() []string { return []string{"/.rpm.lock", "/rpmtransaction.lock"} }

func (dnf) refresh(strict bool) []string {
	if strict {
		return dnfCommand("--refresh", "--setopt=skip_if_unavailable=False", "makecache")
	}
	return dnfCommand("--refresh", "makecache")
}

// query ends its format with a newline, which dnf 4 adds by itself and dnf 5 does not.
func (dnf) query(packages []wanted) []string {
	return append(dnfCommand("--quiet", "repoquery", "--queryformat=%{name}\t%{arch}\t%{evr}\n"), declaredNames(packages)...)
}

func (dnf) parseOffers(text string) (packages []Package) {
	for _, words := range rows(text, 3) {
		if words[1] != "src" {
			packages = append(packages, Package{Name: words[0], Arch: words[1], Version: words[2]})
		}
	}
	return packages
}

func (d dnf) whyUnknown(r runner, w wanted) (string, error) {
	providers, err := r.ask(append(d.query(nil), "--whatprovides="+w.name))
	var others []string
	for _, p := range d.parseOffers(providers) {
		if p.Name != w.name {
			others = append(others, p.Name)
		}
	}
	if others == nil {
		return "no package has that name (check it, and the host's repositories, excludes and version locks)", err
	}
	return "it is a capability (name a package that provides it: " + sortedList(others) + ")", err
}

func (dnf) word(w wanted) string {
	word := w.name
	if w.version != "" {
		word += "-" + w.version
	}
	if w.arch != "" && w.version != "" && !strings.Contains(w.version, "-") {
		word += "-*" // dnf reads an architecture only after a release
	}
	if w.arch != "" {
		word += "." + w.arch
	}
	return word
}

// install upgrades by a command of its own: whether dnf's install does depends on the host's settings.
func (d dnf) install(t transaction, path string) (commands [][]string) {
	var options []string
	if t.recommends != nil {
		options = []string{"--setopt=install_weak_deps=" + strconv.FormatBool(*t.recommends)}
	}
	words := map[string][]string{}
	for _, st := range t.packages {
		switch {
		case path != "":
			words["install"] = []string{path}
		case st.upgrade != "":
			words["upgrade"] = append(words["upgrade"], st.declared)
		default:
			words["install"] = append(words["install"], d.word(st.wanted))
		}
	}
	for _, verb := range []string{"install", "upgrade"} {
		if words[verb] != nil {
			commands = append(commands, dnfCommand(slices.Concat(options, []string{verb}, words[verb])...))
		}
	}
	return commands
}

// remove leaves alone what was installed only as a dependency, as apt does.
func (dnf) remove(packages []wanted, _ bool) []string {
	return append(dnfCommand("--setopt=clean_requirements_on_remove=False", "remove"), declaredNames(packages)...)
}

func (dnf) takeOut(packages []Package) []string {
	argv := []string{"rpm", "--erase"}
	for _, p := range packages {
		argv = append(argv, p.Name+"."+p.Arch)
	}
	return argv
}

func (d dnf) markManual(packages []wanted) []string {
	reason := "install"
	if d.five {
		reason = "user"
	}
	return append(dnfCommand("mark", reason), declaredNames(packages)...)
}

func (dnf) hold(packages []wanted, hold bool) []string {
	argv := dnfCommand("versionlock", "delete")
	if hold {
		argv = dnfCommand("versionlock", "add")
	}
	for _, w := range packages {
		argv = append(argv, w.name)
	}
	return argv
}

func (dnf) holdsOutright() bool    { return false }
func (dnf) releaseCommand() string { return "dnf versionlock delete" }

func (d dnf) holdAdvice() string {
	if d.five {
		return ""
	}
	return " (on dnf 4, hold needs the package python3-dnf-plugin-versionlock)"
}
