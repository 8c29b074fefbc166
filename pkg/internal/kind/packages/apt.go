package packages

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

type apt struct{}

// exact stops apt from trying a name that it does not know as a regular expression.
const exact = "--option=APT::Cmd::Pattern-Only=true"

var aptChange = []string{
	"apt-get", "--quiet", "--yes", exact, "--option=Dpkg::Use-Pty=false", "--option=APT::Get::AutomaticRemove=false",
	"--option=Dpkg::Options::=--force-confdef", "--option=Dpkg::Options::=--force-confold",
}

func (apt) split(declared string) (name, arch string) {
	name, arch, _ = strings.Cut(declared, ":")
	return name, arch
}

// isArch takes a bare name for the native package, as apt does. Dpkg's own is always native.
func (apt) isArch(h *host.State, have, want string) bool {
	dpkg, _ := recordsOf(h, "dpkg")
	if have == want || have == "" || len(dpkg) == 0 {
		return true
	}
	native := []string{dpkg[0].Arch, "all", "native", "any", ""}
	return slices.Contains(native, have) && slices.Contains(native, want)
}

func (apt) isVersion(have, want string) bool { return have == want }

func (apt) environment() []string {
	return []string{"DEBIAN_FRONTEND=noninteractive", "APT_LISTCHANGES_FRONTEND=none", "UCF_FORCE_CONFFOLD=1", "NEEDRESTART_SUSPEND=1"}
}

func (apt) refresh() []string { return []string{"apt-get", "--quiet", "update"} }

// reconfigured dates the last refresh by the folder whose owner and mode each one sets.
// Where it cannot tell, a package that the lists lack still causes a refresh.
func (apt) reconfigured(r runner) bool {
	argv := []string{"find", "/etc/apt", "-newercc", "/var/lib/apt/lists/partial", "-print", "-quit"}
	out, err := r.target.Tool(change.Command{Argv: argv, Timeout: managerTimeout}, "")
	return err == nil && out.Code == 0 && out.Stdout.Text != ""
}

func (apt) inventory() []string {
	return []string{"dpkg-query", "--show", `--showformat=${binary:Package} ${db:Status-Status}\n`}
}

func (apt) qualified(w wanted) string {
	if w.arch == "" {
		return w.name
	}
	return w.name + ":" + w.arch
}

// policyVersion matches a row of the version table of apt-cache policy.
var policyVersion = regexp.MustCompile(`(?m)^ (?:\*\*\*|   ) (\S+) -?\d+`)

func (a apt) find(r runner, w wanted) (string, error) {
	word := a.qualified(w)
	policy, err := r.ask("apt-cache", exact, "policy", "--", word)
	if err != nil {
		return "", err
	}
	var versions []string
	for _, row := range policyVersion.FindAllStringSubmatch(policy, -1) {
		versions = append(versions, row[1])
	}
	switch {
	case !strings.Contains("\n"+policy, "\n"+w.name+":"):
		return "", unavailable("no package has that name (check it, and the host's apt sources)")
	case w.version != "" && slices.Contains(versions, w.version):
		return word + "=" + w.version, nil
	case w.version != "" && versions != nil:
		return "", unavailable("there is no such version (choose from " + strings.Join(versions, ", ") + ")")
	case !strings.Contains(policy, "Candidate: (none)"):
		return word, nil
	}
	return "", a.providers(r, word)
}

func (apt) providers(r runner, word string) error {
	shown, err := r.ask("apt-cache", exact, "showpkg", "--", word)
	if err != nil {
		return err
	}
	_, rows, _ := strings.Cut(shown, "Reverse Provides:")
	var names []string
	for row := range strings.Lines(rows) {
		if words := strings.Fields(row); len(words) > 0 {
			names = append(names, words[0])
		}
	}
	if names == nil {
		return unavailable("apt knows the name, but no source offers it (check the host's apt sources and pins)")
	}
	return unavailable(fmt.Sprintf("it is a virtual package (name one that provides it: %s)", list(names)))
}

func (apt) install(word string, w wanted) []string {
	if w.version != "" {
		return slices.Concat(aptChange, []string{"--allow-downgrades", "install", "--", word})
	}
	return slices.Concat(aptChange, []string{"install", "--", word})
}

func (a apt) remove(w wanted) []string {
	return slices.Concat(aptChange, []string{"remove", "--", a.qualified(w)})
}

var aptLock = regexp.MustCompile(`(?m)^E: (Could not get lock .*)`)

func (apt) lockHolder(out change.Output) string {
	if found := aptLock.FindStringSubmatch(out.Stderr.Text); found != nil {
		return found[1]
	}
	return ""
}

func (apt) outdated(out change.Output) bool {
	return strings.Contains(out.Stderr.Text, "E: Failed to fetch") || strings.Contains(out.Stdout.Text, "have unmet dependencies")
}
