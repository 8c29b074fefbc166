package systemd

import (
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

const unitClass = "unit"

// Thing returns a unit, given its full name, as resources claim it.
func Thing(unit string) host.Thing { return host.Thing{Class: unitClass, Name: unit} }

// UnitOf returns the unit that a thing is, or "" if it is none.
func UnitOf(thing host.Thing) string {
	if thing.Class == unitClass {
		return thing.Name
	}
	return ""
}

// InputFile is a file that the manager reads at a daemon-reload.
type InputFile struct {
	// Unit is the one that it belongs to, or "" if it applies to several, or to none.
	Unit string
}

// InputsAt returns those of the paths that the manager reads. It may return [host.ErrUnobserved].
func InputsAt(s *host.State, paths ...string) (inputs []InputFile, err error) {
	for _, p := range paths {
		if !s.Systemd || !MayBeInput(p) {
			continue
		}
		roots, err := UnitPath.Get(s, "")
		if err != nil {
			return nil, err
		}
		if unit, is := Input(p, roots); is {
			inputs = append(inputs, InputFile{unit})
		}
	}
	return inputs, nil
}

// InputsOf returns the input that a resource's steps change. Its claims count too,
// since an edit has the path with its links resolved, which may not be the one that systemd knows.
func InputsOf(s *host.State, claims []kind.Claim, steps []change.Step) ([]InputFile, error) {
	var paths []string
	for _, step := range steps {
		switch step := step.(type) {
		case change.Writer:
			paths = append(paths, step.Writes()...)
		case *change.Edit:
			if step.MetadataOnly() || !step.Tree && (step.Old.Type == host.Directory || step.New.Type == host.Directory) {
				continue
			}
			for _, p := range append(writtenPaths(claims), step.Old.Path) {
				if step.Tree {
					p = path.Join(p, "any.conf") // a folder of drop-ins goes with all that is in it
				}
				paths = append(paths, p)
			}
		}
	}
	return InputsAt(s, paths...)
}

func writtenPaths(claims []kind.Claim) (paths []string) {
	for _, c := range claims {
		if c.Writes() {
			paths = append(paths, c.Name)
		}
	}
	return paths
}

// AskAhead asks what a claim's path will raise, on the bet that it lies where systemd looks.
func AskAhead(q *host.Query, c kind.Claim) {
	if !c.Writes() || !strings.Contains(c.Name, "/systemd/") || !MayBeInput(c.Name) {
		return
	}
	UnitPath.Ask(q, "")
	if unit, _ := Input(c.Name, []string{path.Dir(c.Name), path.Dir(path.Dir(c.Name))}); unit != "" && c.Type != host.Link {
		Units.Ask(q, unit)
	}
}

// Reading says whether the manager has read what a resource manages.
type Reading struct {
	// Stale says that a unit needs a daemon-reload.
	Stale bool
	// Unknown says that a file is input which belongs to no single unit, so that nobody can be asked.
	Unknown bool
}

// ReadingOfFiles judges the claims on regular files. Links and directories do not show in a unit's state.
func ReadingOfFiles(s *host.State, claims []kind.Claim) (reading Reading, err error) {
	files := slices.DeleteFunc(slices.Clone(claims), func(c kind.Claim) bool { return c.Type != host.File })
	inputs, err := InputsAt(s, writtenPaths(files)...)
	for _, in := range inputs {
		if in.Unit == "" {
			reading.Unknown = true
			continue
		}
		unit, err := Units.Get(s, in.Unit)
		if reading.Stale = reading.Stale || unit.NeedDaemonReload; err != nil {
			return reading, err
		}
	}
	return reading, err
}

// ReadingOf judges the units among the claims too.
func ReadingOf(s *host.State, claims []kind.Claim) (Reading, error) {
	for _, c := range claims {
		if name := UnitOf(c.Thing); name != "" {
			unit, err := Units.Get(s, name)
			return Reading{Stale: unit.NeedDaemonReload}, err
		}
	}
	return ReadingOfFiles(s, claims)
}

// PossibleInputs returns the input that a resource may change, where its steps are not known.
func PossibleInputs(s *host.State, claims []kind.Claim) ([]InputFile, error) {
	return InputsAt(s, writtenPaths(slices.DeleteFunc(slices.Clone(claims), func(c kind.Claim) bool { return c.Type == host.Directory }))...)
}
