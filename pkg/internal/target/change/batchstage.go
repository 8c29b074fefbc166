package change

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// stageTogether does for the edits of one directory what put, make_directory and make_link do before they land, in the same order.
func (c *Changer) stageTogether(edits []*batched) {
	ahead := func(args ...string) { c.call("ahead", args...) }
	onAll := func(some []*batched, args ...string) {
		if len(some) > 0 {
			ahead(append(args, stagedPaths(some)...)...)
		}
	}
	byType := groupBy(edits, func(b *batched) host.Type { return b.New.Type })
	files, dirs, links := byType[host.File], byType[host.Directory], byType[host.Link]
	var digests, replaced []string
	for _, b := range files {
		if digests = append(digests, b.Content.Digest+"  "+b.staged()); b.Old.Exists() {
			replaced = append(replaced, "../"+b.Old.Name())
		}
	}

	ahead("stage_in", edits[0].Old.Dir())
	if len(replaced) > 0 || slices.ContainsFunc(edits, func(b *batched) bool { return b.DefaultMode }) {
		ahead("has_no_default_acl")
	}
	if len(files) > 0 {
		onAll(files, "stage_files", strconv.Itoa(files[0].number), strings.Join(digests, "\n"))
	}
	onAll(dirs, "mkdir", "--")
	for _, b := range links {
		ahead("ln", "-sT", "--", b.New.Target, b.staged())
	}
	for owner, some := range groupBy(edits, func(b *batched) string { return ownerOperand(b.New.UID, b.New.GID) }) {
		onAll(some, "stage_owner", owner)
	}
	if len(replaced) > 0 {
		ahead(append([]string{"stage_attributes"}, replaced...)...)
	}
	onAll(files, "stage_labels", "file")
	onAll(dirs, "stage_labels", "dir")
	onAll(links, "stage_labels", "lnk_file")
	for mode, some := range groupBy(slices.Concat(files, dirs), func(b *batched) string { return modeOperand(b.New.Mode) }) {
		onAll(some, "chmod", "--", mode)
	}
	if len(files) > 0 {
		c.session.Send(shell.Request{Function: "ahead", Args: append([]string{"stage_flush"}, stagedPaths(files)...), Patience: flushPatience})
	}
}

func stagedPaths(edits []*batched) (paths []string) {
	for _, b := range edits {
		paths = append(paths, b.staged())
	}
	return paths
}

func groupBy[K comparable](edits []*batched, key func(*batched) K) map[K][]*batched {
	groups := map[K][]*batched{}
	for _, b := range edits {
		groups[key(b)] = append(groups[key(b)], b)
	}
	return groups
}
