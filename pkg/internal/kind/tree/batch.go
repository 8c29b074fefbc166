package tree

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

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

// filter returns the items that pass a test.
func filter(items []item, test func(item) bool) (passed []item) {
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
