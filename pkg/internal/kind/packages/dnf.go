package packages

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

type dnf struct{}

var rpmArches = []string{"noarch", "x86_64", "i686", "i386", "aarch64", "armv7hl", "ppc64le", "s390x", "riscv64"}

// dnfCommand fails at a lock, where dnf would otherwise wait without end.
func dnfCommand(args ...string) []string {
	return append([]string{"dnf", "--assumeyes", "--setopt=exit_on_lock=True"}, args...)
}

func (dnf) split(declared string) (name, arch string) {
	if arch = strings.TrimPrefix(path.Ext(declared), "."); slices.Contains(rpmArches, arch) {
		return strings.TrimSuffix(declared, "."+arch), arch
	}
	return declared, ""
}

func (dnf) isArch(_ *host.State, have, want string) bool {
	return want == "" || have == "" || have == want
}

// isVersion lets the epoch and the release be left out of EPOCH:VERSION-RELEASE.
func (dnf) isVersion(have, want string) bool {
	epoch, rest, has := strings.Cut(have, ":")
	if !has {
		epoch, rest = "0", have
	}
	bare, _, _ := strings.Cut(rest, "-")
	return slices.Contains([]string{rest, bare}, strings.TrimPrefix(want, epoch+":"))
}

func (dnf) environment() []string { return nil }

func (dnf) refresh() []string { return dnfCommand("--refresh", "makecache") }

// reconfigured is never so: dnf expires the lists that are older than their repository's file.
func (dnf) reconfigured(runner) bool { return false }

func (dnf) inventory() []string {
	return []string{"rpm", "--query", "--all", "--nosignature", "--nodigest", `--queryformat=%{NAME} installed\n`}
}

func (d dnf) find(r runner, w wanted) (string, error) {
	offered, err := r.ask(dnfCommand("--quiet", "repoquery", "--queryformat=%{name} %{arch} %{evr}\n", "--", w.name)...)
	if err != nil {
		return "", err
	}
	var versions []string
	for line := range strings.Lines(offered) {
		if words := strings.Fields(line); len(words) == 3 && words[0] == w.name && words[1] != "src" && d.isArch(nil, words[1], w.arch) {
			versions = append(versions, words[2])
		}
	}
	switch {
	case versions == nil:
		return "", d.providers(r, w.name)
	case w.version != "" && !slices.ContainsFunc(versions, func(have string) bool { return d.isVersion(have, w.version) }):
		return "", unavailable("there is no such version (choose from " + list(versions) + ")")
	}
	return d.word(w), nil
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

func (dnf) providers(r runner, name string) error {
	names, err := r.ask(dnfCommand("--quiet", "repoquery", "--queryformat=%{name}\n", "--whatprovides="+name)...)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(strings.Fields(names), func(other string) bool { return other == name })
	if len(others) == 0 {
		return unavailable("no package has that name (check it, and the host's repositories, excludes and version locks)")
	}
	return unavailable("it is a capability (name a package that provides it: " + list(others) + ")")
}

func (dnf) install(word string, _ wanted) []string { return dnfCommand("install", "--", word) }

// remove leaves alone what was installed only as a dependency, as apt does.
func (d dnf) remove(w wanted) []string {
	return dnfCommand("--setopt=clean_requirements_on_remove=False", "remove", "--", d.word(w))
}

var dnfLock = regexp.MustCompile(`(?m)^.* already locked by .*`)

func (dnf) lockHolder(out change.Output) string { return dnfLock.FindString(out.Stderr.Text) }

func (dnf) outdated(out change.Output) bool {
	return strings.Contains(out.Stderr.Text, "Error downloading packages") ||
		strings.Contains(out.Stderr.Text, "nothing provides") || strings.Contains(out.Stderr.Text, "have incorrect checksum") ||
		strings.Contains(out.Stderr.Text, "Error opening")
}
