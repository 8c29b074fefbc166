package packages

import (
	"slices"
	"strconv"
	"strings"
)

type apt struct {
	// native is the host's own architecture.
	native string
}

// exact stops apt from trying a name that it does not know as a regular expression.
const exact = "--option=APT::Cmd::Pattern-Only=true"

var aptChange = []string{
	"apt-get", "--quiet", "--yes", exact, "--option=Dpkg::Use-Pty=false", "--option=APT::Get::AutomaticRemove=false",
	"--option=Dpkg::Options::=--force-confdef", "--option=Dpkg::Options::=--force-confold",
}

// aptJoined keeps a transaction of several resources to what can be taken back after a failure.
var aptJoined = []string{
	"--no-remove",
	// Apt has no such option for upgrades. But once all is downloaded it tells this hook "NAME OLD < NEW FILE",
	// with a dash for no old version, and unpacks nothing if the hook fails.
	`--option=DPkg::Pre-Install-Pkgs::=test -z "$(grep '^[^ ]* [^ -][^ ]* [<>] ')"`, "--option=DPkg::Tools::Options::test::Version=2",
	// Dpkg would go on to the scripts of the other packages.
	"--option=Dpkg::Options::=--abort-after=1",
}

func (apt) split(declared string) (name, arch string) {
	name, arch, _ = strings.Cut(declared, ":")
	return name, arch
}

// isArch takes a bare name for the native package, as apt does.
func (a apt) isArch(have, want string) bool {
	native := []string{a.native, "all", "native", "any", ""}
	return have == want || have == "" || a.native == "" || slices.Contains(native, have) && slices.Contains(native, want)
}

func (apt) isVersion(have, want string) bool { return have == want }

func (apt) fileType() string { return debType }

func (apt) environment() []string {
	return []string{"DEBIAN_FRONTEND=noninteractive", "APT_LISTCHANGES_FRONTEND=none", "UCF_FORCE_CONFFOLD=1", "NEEDRESTART_SUSPEND=1"}
}

func (apt) locks() []string {
	return []string{"/dpkg/lock-frontend", "/dpkg/lock", "/apt/lists/lock", "/apt/archives/lock"}
}

func (apt) refresh(strict bool) []string {
	if strict {
		return []string{"apt-get", "--quiet", "--option=APT::Update::Error-Mode=any", "update"}
	}
	return []string{"apt-get", "--quiet", "update"}
}

// query adds a name that apt always has, since it fails if it finds none at all.
func (apt) query(packages []wanted) []string {
	return append([]string{"apt-cache", exact, "show", "--", "dpkg"}, declaredNames(packages)...)
}

func (apt) parseOffers(text string) (packages []Package) {
	for _, s := range stanzas(text) {
		// One without a file is known only from dpkg's own database.
		if s["Package"] != "" && s["Filename"] != "" {
			packages = append(packages, Package{Name: s["Package"], Arch: s["Architecture"], Version: s["Version"]})
		}
	}
	return packages
}

func (apt) whyUnknown(r runner, w wanted) (string, error) {
	shown, err := r.ask([]string{"apt-cache", exact, "showpkg", "--", w.declared})
	_, providers, _ := strings.Cut(shown, "Reverse Provides:")
	var names []string
	for row := range strings.Lines(providers) {
		if words := strings.Fields(row); len(words) > 0 {
			names = append(names, words[0])
		}
	}
	switch {
	case !strings.Contains("\n"+shown, "\nPackage: "+w.name):
		return "no package has that name (check it, and the host's apt sources)", err
	case names == nil:
		return "apt knows the name, but no source offers it (check the host's apt sources and pins)", err
	}
	return "it is a virtual package (name one that provides it: " + sortedList(names) + ")", err
}

func (apt) install(t transaction, path string) [][]string {
	options, words := slices.Clone(aptChange), []string{"install", "--"}
	if t.recommends != nil {
		options = append(options, "--option=APT::Install-Recommends="+strconv.FormatBool(*t.recommends))
	}
	if t.joined {
		options = append(options, aptJoined...)
	}
	if slices.ContainsFunc(t.packages, func(st standing) bool { return st.version != "" }) {
		options = append(options, "--allow-downgrades")
	}
	for _, st := range t.packages {
		switch {
		case path != "":
			words = append(words, path)
		case st.version != "":
			words = append(words, st.declared+"="+st.version)
		default:
			words = append(words, st.declared)
		}
	}
	return [][]string{append(options, words...)}
}

func (apt) remove(packages []wanted, purge bool) []string {
	verb := "remove"
	if purge {
		verb = "purge"
	}
	return slices.Concat(aptChange, []string{verb, "--"}, declaredNames(packages))
}

func (apt) takeOut(packages []Package) []string {
	argv := []string{"dpkg", "--remove", "--"}
	for _, p := range packages {
		argv = append(argv, p.Name+":"+p.Arch)
	}
	return argv
}

func (apt) markManual(packages []wanted) []string {
	return append([]string{"apt-mark", exact, "manual", "--"}, declaredNames(packages)...)
}

func (apt) hold(packages []wanted, hold bool) []string {
	verb := "unhold"
	if hold {
		verb = "hold"
	}
	return append([]string{"apt-mark", exact, verb, "--"}, declaredNames(packages)...)
}

func (apt) holdsOutright() bool    { return true }
func (apt) releaseCommand() string { return "apt-mark unhold" }
func (apt) holdAdvice() string     { return "" }
