package change

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// stagingGroups divides edits into those that are staged together, just before the first of them lands.
//
// A directory's edits are always in one group. Directories share one if they exist by then, and if no
// other account controls the way to them, since tools can reach into several only by whole paths.
func stagingGroups(edits []*batched) (groups [][]*batched) {
	exposed := map[string]bool{}
	for _, b := range edits {
		if b.Exposed && b.inside == nil {
			exposed[b.Old.Dir()] = true
		}
	}
	// The open group takes further directories, except those that were made after it began.
	open, madeSince, groupOf := -1, map[string]bool{}, map[string]int{}
	for _, b := range edits {
		dir := b.stagingDir()
		group, placed := groupOf[dir]
		switch {
		case placed:
		case !exposed[dir] && open >= 0 && !madeSince[dir]:
			group = open
		default:
			if group, groups = len(groups), append(groups, nil); !exposed[dir] {
				open = group
				clear(madeSince)
			}
		}
		groups[group], groupOf[dir], madeSince[b.Old.Path] = append(groups[group], b), group, true
	}
	return groups
}

// stageTogether does for a group what put, make_directory and make_link do before they land, in the same order.
func (c *Changer) stageTogether(group []*batched) {
	byDirectory := groupBy(group, (*batched).stagingDir)
	directories, where := slices.Sorted(maps.Keys(byDirectory)), (*batched).staged
	if len(directories) > 1 {
		where = func(b *batched) string { return path.Join(b.stagingDir(), c.stage, b.staged()) }
		c.ahead(directories, "make_stages")
	}
	for _, dir := range directories {
		inherits := slices.ContainsFunc(byDirectory[dir], func(b *batched) bool { return b.DefaultMode || b.replacesFile() || b.inside != nil })
		c.call("ahead", "stage_in", dir, flag(inherits))
	}

	files, dirs := ofType(group, host.File), ofType(group, host.Directory)
	c.ahead(each(dirs, where), "mkdir", "--")
	if len(files) > 0 {
		digests := each(files, func(b *batched) string { return b.Content.Digest + "  " + where(b) })
		c.ahead(each(files, where), "stage_files", strconv.Itoa(files[0].number), strings.Join(digests, "\n"))
	}
	for _, b := range ofType(group, host.Link) {
		c.call("ahead", "ln", "-sT", "--", b.New.Target, where(b))
	}
	for owner, some := range groupBy(group, func(b *batched) string { return ownerOperand(b.New.UID, b.New.GID) }) {
		c.ahead(each(some, where), "stage_owner", owner)
	}
	for _, dir := range directories {
		replacing := slices.DeleteFunc(slices.Clone(byDirectory[dir]), func(b *batched) bool { return !b.replacesFile() })
		c.ahead(each(replacing, func(b *batched) string { return "../" + b.Old.Name() }), "stage_attributes", dir)
		c.ahead(each(byDirectory[dir], (*batched).staged), "stage_labels", dir)
	}
	for mode, some := range groupBy(slices.Concat(files, dirs), func(b *batched) string { return modeOperand(b.New.Mode) }) {
		c.ahead(each(some, where), "chmod", "--", mode)
	}
	if len(files) > 0 {
		c.flushTogether(each(files, where))
	}
}

// flushTogether shares files out among processes, since a disk serves several flushes in the time of one.
// Flushing the whole file system would be quicker still on an idle host, but would wait for a busy one's other writes.
func (c *Changer) flushTogether(paths []string) {
	const maxProcesses, minShare = 8, 12
	for share := range slices.Chunk(paths, max(minShare, len(paths)/maxProcesses+1)) {
		c.ahead(share, "start_flush")
	}
	c.session.Send(shell.Request{Function: "ahead", Args: []string{"await_flushes"}, Patience: flushPatience})
}

// ahead sends a part of the staging, unless there is no path to do it for. Nothing waits for it.
func (c *Changer) ahead(paths []string, command ...string) {
	if len(paths) > 0 {
		c.call("ahead", slices.Concat(command, paths)...)
	}
}

func ofType(edits []*batched, t host.Type) []*batched {
	return slices.DeleteFunc(slices.Clone(edits), func(b *batched) bool { return b.New.Type != t })
}

func each(edits []*batched, word func(*batched) string) (words []string) {
	for _, b := range edits {
		words = append(words, word(b))
	}
	return words
}

func groupBy(edits []*batched, key func(*batched) string) map[string][]*batched {
	groups := map[string][]*batched{}
	for _, b := range edits {
		groups[key(b)] = append(groups[key(b)], b)
	}
	return groups
}
