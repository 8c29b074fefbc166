package tree

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

//go:embed scan.sh
var scanScript string

const (
	// maxReply holds the description of the largest tree, with names of ordinary length.
	maxReply = source.MaxEntries << 9
	// patience is for work whose time grows with the tree.
	patience = time.Hour
)

var errGarbled = errors.New("the target's reply makes no sense (it needs GNU find)")

// listing is one look at a tree.
type listing struct {
	// real is where the directory's path led, or "" if it could not be entered.
	real    string
	entries map[string]*entry
}

// nameList is a payload of names, each of which find will take for a name and not for an option.
func nameList(names iter.Seq[string]) *bytes.Buffer {
	var list bytes.Buffer
	for name := range names {
		list.WriteString("./")
		list.WriteString(name)
		list.WriteByte(0)
	}
	return &list
}

// describeRequest asks about names, and for the digests of those that are files
// of less than limit bytes and, unless since is empty, have changed after that second.
func describeRequest(dir string, names iter.Seq[string], limit int64, since string) shell.Request {
	list := nameList(names)
	return shell.Request{
		Function: "tree_describe", Args: []string{dir, strconv.FormatInt(limit, 10), since, strconv.Itoa(list.Len())},
		Payload: list, Size: int64(list.Len()), Sink: newListingParser(nil), Limit: maxReply, Patience: patience,
	}
}

// describeProbe returns the probe for some names of a tree, with the digests of the files under the limit.
//
// A run may look several times: after each command before the tree, and to verify it. The first look reads
// every file. Later ones read it again unless its inode and change time show that nothing has touched it since.
func describeProbe(names iter.Seq[string], limit int64) *host.Probe[listing] {
	earlier := map[string]listing{}
	probe := listingProbe(func(dir string) shell.Request {
		return describeRequest(dir, names, limit, earlier[dir].settledSecond())
	})
	probe.Parse = func(_ *host.State, r shell.Reply, dirs []string, answer func(string, listing, error)) {
		l, err := listingOf(r)
		before, looked := earlier[dirs[0]]
		delete(earlier, dirs[0])
		for name, e := range l.entries {
			if err != nil || e.Type != host.File || e.Size >= limit || e.digested() {
				continue
			}
			if was := before.entries[name]; was != nil && was.digested() && was.device == e.device && was.untouched(e) {
				e.Digest = was.Digest
			} else if looked {
				return // it came with a directory that was renamed, so all is asked afresh
			} else {
				err = errGarbled
			}
		}
		if err == nil {
			earlier[dirs[0]] = l
		}
		answer(dirs[0], l, err)
	}
	return probe
}

// settledSecond returns a second that was over, by the target's clock, before the listing was made.
// A later write to a file that last changed before then cannot leave its change time the same.
func (l listing) settledSecond() string {
	var latest int64
	for _, e := range l.entries {
		latest = max(latest, e.changed/1e9)
	}
	if latest < 2 {
		return ""
	}
	return strconv.FormatInt(latest-2, 10)
}

var globQuoter = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

// walkProbe returns the probe for all that is in a tree, less what is known or lies below the skipped names.
func walkProbe(skipped []string, known func(dir, name string) bool) *host.Probe[listing] {
	// Find tries each test on each entry. What is entered needlessly is passed over later.
	const maxTests = 100
	var tests []string
	for _, name := range skipped[:min(len(skipped), maxTests)] {
		tests = append(tests, "-o", "-path", "./"+globQuoter.Replace(name))
	}
	return listingProbe(func(dir string) shell.Request {
		parser := newListingParser(func(name string) bool { return known != nil && known(dir, name) })
		return shell.Request{Function: "tree_walk", Args: append([]string{dir}, tests...), Sink: parser, Limit: maxReply, Patience: patience}
	})
}

func listingProbe(request func(dir string) shell.Request) *host.Probe[listing] {
	return &host.Probe[listing]{
		Script: scanScript, Batch: 1, ReadsFiles: true,
		Request: func(_ *host.State, dirs []string) shell.Request { return request(dirs[0]) },
		Parse: func(_ *host.State, r shell.Reply, dirs []string, answer func(string, listing, error)) {
			l, err := listingOf(r)
			answer(dirs[0], l, err)
		},
		Empty: func(dir string) listing { return listing{real: dir} },
	}
}

// tools says of each program whether the target lacks it.
var tools = &host.Probe[bool]{
	Script: scanScript,
	Request: func(_ *host.State, names []string) shell.Request {
		return shell.Request{Function: "tree_tools", Args: names}
	},
	Parse: func(_ *host.State, r shell.Reply, names []string, answer func(string, bool, error)) {
		for _, name := range names {
			answer(name, strings.Contains(r.Text(""), name), nil)
		}
	},
}

// The programs that trees need beyond those of every run.
var readingTools, writingTools = []string{"find", "xargs"}, []string{"tar"}

func need(s *host.State, names []string) error {
	for _, name := range names {
		if missing, err := tools.Get(s, name); err != nil {
			return err
		} else if missing {
			return host.Public(fmt.Errorf("the target lacks %s, which a tree needs: install GNU findutils and tar there", name))
		}
	}
	return nil
}
