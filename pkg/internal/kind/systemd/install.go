package systemd

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

//go:embed install.sh
var installScript string

// install is what the files say of a unit's start at boot, where its UnitFileState does not.
type install struct {
	// linked says that a link enables the unit, or one that it names in Also=.
	linked bool
	// enablable says that something is to want the unit, or one of those.
	enablable bool
	// initScript says that it has a SysV script, and initLinked that a runlevel starts that.
	initScript, initLinked bool
	// unlinked lists the units that should want it, and do not.
	unlinked []string
}

var installs = &host.Probe[install]{
	Script:     installScript,
	ReadsFiles: true,
	Request: func(_ *host.State, names []string) shell.Request {
		return shell.Request{Function: "installs", Args: names}
	},
	Parse: func(_ *host.State, r shell.Reply, names []string, answer func(string, install, error)) {
		for i, name := range names {
			answer(name, parseInstall(r.Text(strconv.Itoa(i))), nil)
		}
	},
}

func parseInstall(text string) (in install) {
	var links []string
	// files holds the assignments of the unit's own file, under "", and of each drop-in. The first with a name hides the others.
	files := map[string][][2]string{}
	file, hidden := "", false
	for line := range strings.Lines(text) {
		key, word, _ := strings.Cut(line, "=")
		switch key, word = strings.TrimSpace(key), strings.TrimSpace(word); key {
		case "File":
			if _, hidden = files[word]; !hidden {
				file, files[word] = word, nil
			}
		case "Link":
			links, in.linked = append(links, word), true
		case "AlsoLink":
			in.linked = true
		case "InitScript":
			in.initScript = true
		case "InitLink":
			in.initLinked = true
		default:
			if in.enablable = true; !hidden && !strings.HasPrefix(file, "also/") {
				files[file] = append(files[file], [2]string{key, word})
			}
		}
	}
	wanted := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, assignment := range files[name] {
			key, units := assignment[0], strings.Fields(assignment[1])
			if wanted[key] = append(wanted[key], units...); len(units) == 0 {
				wanted[key] = nil
			}
		}
	}
	for _, by := range [][2]string{{"WantedBy", ".wants"}, {"RequiredBy", ".requires"}} {
		for _, unit := range wanted[by[0]] {
			// Only systemd can expand a specifier, or take off quotes.
			if isUnit(unit) && !slices.Contains(links, unit+by[1]) {
				in.unlinked = append(in.unlinked, unit)
			}
		}
	}
	return in
}

// Boot says what happens to a unit at boot.
type Boot struct {
	Starts bool
	// Fixed explains why neither enabling nor disabling changes that, if it is so.
	Fixed string
	// Unlinked lists the units by which an enabled unit's file says that it is wanted, and is not.
	Unlinked []string
}

var fixedAtBoot = map[string]string{
	"static":    "it is static: it has no [Install] section, and starts only when another unit wants it",
	"indirect":  "it is indirect, and none of the units through which it is enabled is wanted by anything",
	"generated": "it is generated: its source, such as fstab, decides whether it starts at boot",
	"transient": "it is transient: it has no unit file, and is gone at the next boot",
	"alias":     "it is an alias: it is enabled through the unit that it stands for",
	"":          "it has no unit file",
}

// AskBoot asks what [BootOf] needs.
func AskBoot(q *host.Query, name string) {
	Units.Ask(q, name)
	installs.Ask(q, name)
}

// BootOf returns what happens to a unit at boot.
func BootOf(s *host.State, name string) (Boot, error) {
	in, installErr := installs.Get(s, name)
	switch unit, err := Units.Get(s, name); {
	case err != nil:
		return Boot{}, err
	case installErr != nil:
		return Boot{}, installErr
	case unit.UnitFileState == "enabled": // enabled-runtime does not count: it ends with the next boot
		return Boot{Starts: true, Unlinked: in.unlinked}, nil
	case unit.UnitFileState == "indirect" && (in.linked || in.enablable):
		return Boot{Starts: in.linked}, nil
	case unit.UnitFileState == "generated" && in.initScript:
		return Boot{Starts: in.initLinked}, nil
	default:
		return Boot{Fixed: fixedAtBoot[unit.UnitFileState]}, nil
	}
}
