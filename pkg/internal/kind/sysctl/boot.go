package sysctl

import (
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

// configuration asks for all those files, in the order in which they are applied. Its only key is "".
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
		var files []confFile
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			files = append(files, byName[name])
		}
		answer("", files, nil)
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
	files, err := configuration.Get(s, "")
	if err != nil {
		return "", "", err
	}
	for _, f := range slices.Backward(files) {
		if path.Base(f.path) <= path.Base(b.own.Path) || lastAssignment(f.text, b.Name) == nil {
			continue
		}
		if *lastAssignment(f.text, b.Name) == b.Value {
			break
		}
		// An earlier resource of a plan may be about to mend that file.
		if f, err = predicted(s, f); err != nil {
			return "", "", err
		}
		if last := lastAssignment(f.text, b.Name); last != nil && *last != b.Value {
			return f.path, *last, nil
		} else if last != nil {
			break
		}
	}
	return "", "", nil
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
