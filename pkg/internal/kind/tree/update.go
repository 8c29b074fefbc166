package tree

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

//go:embed update.sh
var updateScript string

var scripts = scanScript + updateScript

// stagedIn is where the target's shell holds what has been staged.
const stagedIn = "/proc/self/fd/4/new"

// statusMoved is how update.sh says that an entry is no longer the one that was observed.
const statusMoved = 77

// update is the step that carries out the items of one tree.
type update struct {
	// survey holds only the directories.
	*survey
	items []item
	// The content of files comes from the source, or else from what an apply saved on the host.
	files *source.Tree
	saved string
}

func newUpdate(d delta) *update {
	v := *d.survey
	v.entries = map[string]*entry{}
	for name, e := range d.entries {
		if e.isDir() {
			v.entries[name] = e
		}
	}
	return &update{survey: &v, items: d.items}
}

// Predict implements [change.Step].
func (u *update) Predict(s *host.State) {
	for _, it := range u.items {
		if p := u.path(it.name); it.adjusts() {
			s.PredictAccess(it.old.at(p), it.new.Metadata)
		} else if it.new != nil || !u.goes(parent(it.name)) {
			s.Predict(it.new.at(p), nil)
		}
	}
}

// goes reports whether the directory of that name is removed.
func (u *update) goes(name string) bool {
	it, found := findItem(u.items, name)
	return found && it.removes()
}

// Writes implements [change.Writer].
func (u *update) Writes() (paths []string) {
	for _, it := range u.items {
		if !it.adjusts() {
			paths = append(paths, u.path(it.name))
		}
	}
	return paths
}

// Undo implements [change.Action].
func (u *update) Undo(*host.State) change.Undo { return &undo{Path: []byte(u.Path)} }

// Perform implements [change.Action].
func (u *update) Perform(t change.Target) (change.Report, error) {
	failed := func(err error) error { return fmt.Errorf("cannot update %s: %w", u.Path, err) }
	if t.Saved != "" {
		if err := u.record(t); err != nil {
			return change.Report{}, change.Untouched(failed(err))
		}
	}
	for i, b := range u.batches(t) {
		if err := b.stage(); err != nil {
			b.call(shell.Request{Function: "tree_end", Args: []string{""}})()
			if err = failed(err); i == 0 {
				err = change.Untouched(err)
			}
			return change.Report{}, err
		}
		if err := b.land(); errors.Is(err, shell.ErrLost) {
			return change.Report{}, fmt.Errorf("cannot tell how much of %s changed: %w (run again to find out)", u.Path, err)
		} else if err != nil {
			return change.Report{}, failed(err)
		}
	}
	return change.Report{}, nil
}

// below returns the way to a name from a directory above it, or from itself.
func (u *update) below(dir, name string) string {
	way, _ := nameIn(u.path(dir), u.path(name))
	return way
}

func (u *update) outcome(reply shell.Reply, err error) error {
	switch {
	case err != nil || reply.Status == 0:
		return err
	case reply.Status == statusMoved:
		return change.ErrMoved
	}
	complaint, _, _ := strings.Cut(reply.Text(""), "\n")
	cause := shell.Cause(complaint)
	if strings.HasPrefix(cause, "Wrote only") { // tar's word for a short write
		cause = "No space left on device"
	}
	// The complaint names the entry, which the resource's path does not.
	about := strings.ReplaceAll(complaint[:max(0, strings.LastIndex(complaint, ": "))], stagedIn+"/", "")
	if about != "" {
		about += ": "
	}
	return errors.New(about + change.Advise(cause, u.self))
}
