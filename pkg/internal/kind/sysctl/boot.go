package sysctl

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/file"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// confFile is one of the files that systemd reads at boot.
type confFile struct{ path, text string }

// configuration asks for all those files, in no order. Its only key is "".
var configuration = &host.Probe[[]confFile]{
	Script:     readScript,
	ReadsFiles: true,
	Request:    func(*host.State, []string) shell.Request { return shell.Request{Function: "sysctl_files"} },
	Parse: func(_ *host.State, r shell.Reply, _ []string, answer func(string, []confFile, error)) {
		// Of two files with one name, the one that is listed first hides the other.
		byName := map[string]confFile{}
		for _, part := range slices.Backward(r.Parts[1:]) {
			p, text, _ := strings.Cut(string(part.Data), "\x00")
			byName[path.Base(p)] = confFile{p, text}
		}
		answer("", slices.Collect(maps.Values(byName)), nil)
	},
}

// lastAssignment returns what a file's text sets a setting to. Patterns do not count: they yield to an exact name.
func lastAssignment(text string, n name) (last *setting) {
	for line := range strings.Lines(text) {
		if key, assigned, ok := strings.Cut(line, "="); ok && nameOf(strings.TrimPrefix(strings.TrimSpace(key), "-")) == n {
			last = new(settingOf(assigned))
		}
	}
	return last
}

// boot is the setting as the next boot will leave it.
type boot struct {
	*spec
	own file.Managed
}

// override returns the later file that has the last word, if that is another value.
func (b boot) override(s *host.State) (where string, to setting, err error) {
	files, err := b.laterFiles(s)
	if err != nil {
		return "", "", err
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		f := files[name]
		last := lastAssignment(f.text, b.Name)
		if last != nil && !last.means(b.Value) {
			// An earlier resource of a plan may be about to mend that file.
			if f, err = predicted(s, f); err != nil {
				return "", "", err
			}
			last = lastAssignment(f.text, b.Name)
		}
		if last != nil && last.means(b.Value) {
			break
		} else if last != nil {
			return f.path, *last, nil
		}
	}
	return "", "", nil
}

// laterFiles returns by name the files that are read after this resource's own, with those that earlier resources are about to write.
// Sinter's other files are left out, since each holds only its own setting.
func (b boot) laterFiles(s *host.State) (map[string]confFile, error) {
	observed, err := configuration.Get(s, "")
	if err != nil {
		return nil, err
	}
	isLater := func(p string) bool { return path.Base(p) > path.Base(b.own.Path) && !strings.HasPrefix(p, ownPrefix) }
	files := map[string]confFile{}
	for _, f := range observed {
		if isLater(f.path) {
			files[path.Base(f.path)] = f
		}
	}
	for _, e := range s.PredictedWithin(confDir) {
		if e.Dir() != confDir || path.Ext(e.Path) != ".conf" || !isLater(e.Path) {
			continue
		}
		// Content that a plan does not hold, as of a tree's file, is left for the apply to judge.
		if f, err := predicted(s, confFile{path: e.Path}); errors.Is(err, host.ErrUnobserved) {
			return nil, err
		} else if err == nil && e.Exists() {
			files[e.Name()] = f
		}
	}
	return files, nil
}

// predicted returns a file as the state has it, through one link such as that to /etc/sysctl.conf.
func predicted(s *host.State, f confFile) (confFile, error) {
	place, content, err := s.Content(f.path)
	if err == nil && place.Type == host.Link {
		if f.path = place.Target; !path.IsAbs(f.path) {
			f.path = path.Join(place.Dir(), place.Target)
		}
		place, content, err = s.Content(f.path)
	}
	if place.Type != host.Link {
		f.text = string(content)
	}
	return f, err
}

func (b boot) Compare(s *host.State) (kind.Comparison, error) {
	c, err := b.own.Compare(s)
	if err != nil {
		return c, err
	}
	inFile := len(c.Differences) > 0
	c.Differences, c.Contents = nil, nil
	if b.Absent() {
		if inFile {
			c.Differ("boot", "set by "+b.own.Path, "not set by it")
			c.Notes = []string{"the running value stays until the next boot"}
		}
		return c, nil
	}
	where, to, err := b.override(s)
	if where != "" {
		c.Differ("boot", fmt.Sprintf("%s, set by %s", to, where), string(b.Value))
	} else if inFile {
		c.Differ("boot", "not in "+b.own.Path, string(b.Value))
	}
	return c, err
}

func (b boot) Steps(s *host.State, c kind.Comparison) ([]change.Step, error) {
	if !b.Absent() {
		if where, _, err := b.override(s); err != nil {
			return nil, err
		} else if where != "" {
			return nil, host.Public(fmt.Errorf("cannot set %s at boot: %s is read later and overrides it (take it out of that file)", b.Name, where))
		}
	}
	return b.own.Steps(s, c)
}
