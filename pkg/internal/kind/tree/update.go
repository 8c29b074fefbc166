package tree

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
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

// The statuses with a meaning of their own in update.sh.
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
	i, found := slices.BinarySearchFunc(u.items, name, func(it item, name string) int { return compareNames(it.name, name) })
	return found && u.items[i].removes()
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

// batch is the items on one mount. No rename crosses from one to another, so each is staged by itself.
type batch struct {
	*update
	target change.Target
	// base names the directory in which it is staged.
	base  string
	items []item
	// pending holds the requests that have been sent and not looked at.
	pending []func() error
}

// batches puts inner mounts first, so that a directory changes hands only when the work below it is done.
func (u *update) batches(t change.Target) (batches []*batch) {
	byBase := map[string][]item{}
	for _, it := range u.items {
		base := parent(it.name)
		for base != "" && base != top && !u.isMount(base) {
			base = parent(base)
		}
		if first := u.items[0]; first.name == top && !first.adjusts() {
			base = "" // the tree comes or goes as a whole
		} else if it.name == top {
			base = top
		}
		byBase[base] = append(byBase[base], it)
	}
	for _, base := range slices.Backward(slices.SortedFunc(maps.Keys(byBase), compareNames)) {
		batches = append(batches, &batch{update: u, target: t, base: base, items: byBase[base]})
	}
	return batches
}

// below returns the way to a name from a directory above it, or from itself.
func (u *update) below(dir, name string) string {
	way, _ := nameIn(u.path(dir), u.path(name))
	return way
}

func (b *batch) call(r shell.Request) func() (shell.Reply, error) {
	r.Patience = patience
	return b.target.Call(scripts, r)
}

// send starts a request whose failure [batch.wait] will report.
func (b *batch) send(r shell.Request) {
	reply := b.call(r)
	b.pending = append(b.pending, func() error { return b.outcome(reply()) })
}

// step sends a function that is passed over if an earlier one has failed.
func (b *batch) step(function string, args ...string) {
	b.send(shell.Request{Function: "tree_step", Args: append([]string{function}, args...)})
}

// withNames is the request for a function that works on a list of names.
func withNames(list string, function string, args ...string) shell.Request {
	return shell.Request{
		Function: "tree_with", Args: append([]string{strconv.Itoa(len(list)), function}, args...),
		Payload: strings.NewReader(list), Size: int64(len(list)), Limit: maxReply,
	}
}

// wait returns the first failure of what has been sent.
func (b *batch) wait() (first error) {
	for _, outcome := range b.pending {
		first = cmp.Or(first, outcome())
	}
	b.pending = nil
	return first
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

// inRuns calls send for each run of neighbours that have the same key, with a word for each.
// A run stays well inside the kernel's bound on a command's arguments.
func inRuns[K comparable](items []item, each func(item) (K, string), send func(key K, words []string, run []item)) {
	const maxBytes = 96 << 10
	for len(items) > 0 {
		key, _ := each(items[0])
		var words []string
		for size := 0; len(words) < len(items) && size < maxBytes; {
			next, word := each(items[len(words)])
			if next != key {
				break
			}
			words, size = append(words, word), size+len(word)+32
		}
		send(key, words, items[:len(words)])
		items = items[len(words):]
	}
}

// those returns the items that pass a test.
func those(items []item, test func(item) bool) (passed []item) {
	for _, it := range items {
		if test(it) {
			passed = append(passed, it)
		}
	}
	return passed
}

// byDirectory sends the items directory by directory, each by its own name.
func (b *batch) byDirectory(items []item, send func(dir string, names []string)) {
	slices.SortStableFunc(items, func(a, b item) int { return strings.Compare(parent(a.name), parent(b.name)) })
	inRuns(items, func(it item) (string, string) { return parent(it.name), "./" + b.below(parent(it.name), it.name) },
		func(dir string, names []string, _ []item) { send(dir, names) })
}
