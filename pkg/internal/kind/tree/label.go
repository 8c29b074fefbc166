package tree

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
)

// labelClasses holds the words of matchpathcon.
var labelClasses = map[host.Type]string{host.File: "file", host.Directory: "dir", host.Link: "lnk_file"}

// label gives what is staged the SELinux labels that it should have once it has landed: that of
// the entry which it replaces, or else the policy's for its path. A restored file has brought its own.
func (b *batch) label(sent []item) error {
	byClass := map[string][]item{}
	for _, it := range sent {
		if class := labelClasses[it.new.Type]; it.old.is(it.new.Type) && (b.files != nil || !needsCopy(it.new)) {
			byClass[""] = append(byClass[""], it)
		} else if b.files != nil || !needsCopy(it.new) {
			byClass[class] = append(byClass[class], it)
		}
	}
	labels := map[string]string{}
	for _, class := range slices.Sorted(maps.Keys(byClass)) {
		var paths strings.Builder
		for _, it := range byClass[class] {
			paths.WriteString(b.path(it.name) + "\x00")
		}
		reply, err := b.call(withNames(paths.String(), "tree_labels", class))()
		if err := cmp.Or(b.wait(), err); err != nil {
			return err
		}
		found := strings.Fields(reply.Text("labels"))
		if len(found) != len(byClass[class]) {
			return fmt.Errorf("SELinux gives %d labels for %d entries (try matchpathcon on the target)", len(found), len(byClass[class]))
		}
		for i, it := range byClass[class] {
			labels[it.name] = found[i]
		}
	}
	// A path without a label is <<none>> or ?, and keeps what it has inherited.
	labelled := filter(sent, func(it item) bool { return strings.Contains(labels[it.name], ":") })
	slices.SortStableFunc(labelled, func(a, b item) int { return strings.Compare(labels[a.name], labels[b.name]) })
	inRuns(labelled, func(it item) (string, string) { return labels[it.name], "./" + b.staged(it.name) },
		func(label string, names []string, _ []item) {
			b.step("tree_label", append([]string{label}, names...)...)
		})
	return nil
}
