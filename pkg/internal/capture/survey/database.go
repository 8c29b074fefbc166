package survey

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// manager says how to read one package database.
type manager struct {
	function, digester string
	// check is a command that shows what is wrong with it.
	check string
	parse func(shell.Reply) *database
}

var managers = map[string]manager{
	"apt": {"survey_dpkg", "md5sum", "dpkg-query --show", parseDpkg},
	"dnf": {"survey_rpm", "sha256sum", "dnf repoquery --installed", parseRpm},
}

// database is what the package manager knows, in one form for apt and dnf.
type database struct {
	isDpkg   bool
	packages map[string]*installed
	paths    map[string]*shipped
	// named holds the paths that install scripts name, and templates the digests of packaged files that they copy.
	named, templates map[string]bool
	// accountWords holds each word of the scripts' lines about accounts, with its package.
	accountWords map[string]string
	// memberWords holds the words of the lines that may add a user to a group, by package or by file of sysusers.
	memberWords map[string][]string
	// baseShells holds the shell that each account of Debian's base system comes with.
	baseShells map[string]string
	history    history
	// enabledLinks holds the links below /etc/systemd/system that Debian's scripts made, and maskedUnits the units that they masked.
	enabledLinks, maskedUnits map[string]bool
	// presets holds, for dnf, the units that are not as their preset says, and whether they are enabled.
	presets map[string]bool
	// presetsToAsk holds the units that were listed without their preset, as all are by the systemd 239 of RHEL 8.
	presetsToAsk []string
}

func newDatabase() *database {
	return &database{
		packages: map[string]*installed{}, paths: map[string]*shipped{}, named: map[string]bool{}, templates: map[string]bool{},
		memberWords: map[string][]string{}, baseShells: map[string]string{},
		accountWords: map[string]string{}, enabledLinks: map[string]bool{}, maskedUnits: map[string]bool{}, presets: map[string]bool{},
	}
}

// installed is a package on the host.
type installed struct {
	Package
	// manual is the manager's own mark, and base says that any install of the system has it.
	manual, base, isLibrary     bool
	provides, needs, recommends []string
	// broughtBy is the package that was asked for and needs or recommends this one, however far down.
	broughtBy string
	// excluded is what the scope says of one that was asked for, and leftOut is [Survey.LeavesOut].
	excluded, leftOut bool
}

// shipped is a path that packages own.
type shipped struct {
	packages []string
	// digest is empty unless it is a file whose content the package settles.
	digest string
	// optional paths may be missing, and ghosts are left to scripts to write.
	optional, ghost bool
	// original is what rpm records and dpkg does not.
	original *Entry
}

// ship notes that a package owns a path.
func (d *database) ship(file, owner string) *shipped {
	if d.paths[file] == nil {
		d.paths[file] = new(shipped)
	}
	p := d.paths[file]
	if !slices.Contains(p.packages, owner) {
		p.packages = append(p.packages, owner)
	}
	return p
}

var (
	scriptPath  = lazy.Regexp(`/etc/[\w./@+-]*[\w+]`)
	scriptWord  = lazy.Regexp(`[\w][\w.-]*`)
	addsAccount = lazy.Regexp(`\b(adduser|addgroup|useradd|groupadd|sysusers)\b`)
	// accountLine also matches the variables and the continued lines in which a name may stand.
	accountLine = lazy.Regexp(`(?i)adduser|addgroup|useradd|groupadd|getent|chown|--home|--system|(user|group)\w*=`)
	memberLine  = lazy.Regexp(`(?i)adduser|addgroup|useradd|usermod|gpasswd|(user|group)\w*=`)
)

// readScript notes the paths and the accounts that a package's install script may have made.
func (d *database) readScript(owner, text string) {
	makesAccounts := addsAccount().MatchString(text)
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		for _, file := range scriptPath().FindAllString(line, -1) {
			d.named[file] = true
		}
		if memberLine().MatchString(line) {
			d.memberWords[owner] = append(d.memberWords[owner], scriptWord().FindAllString(line, -1)...)
		}
		if makesAccounts && accountLine().MatchString(line) {
			for _, word := range scriptWord().FindAllString(line, -1) {
				if d.accountWords[word] == "" || addsAccount().MatchString(line) {
					d.accountWords[word] = owner
				}
			}
		}
	}
}
