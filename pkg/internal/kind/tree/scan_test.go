package tree

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

func replyOf(records ...string) shell.Reply {
	parser := newListingParser(nil)
	for piece := range slices.Chunk([]byte(strings.Join(records, "")+"\n"), 7) {
		parser.Write(piece)
	}
	return shell.Reply{Parts: []shell.Part{{Label: "real", Data: []byte("/t")}}, Sink: parser}
}

// fileRecord is find's record of a file, after the mark that says whether it is read.
func fileRecord(mark, name string, inode, changed int) string {
	return fmt.Sprintf("%sf 644 0 0 1 7 %d %d.5000000000 ./%s\x00\x00", mark, inode, changed, name)
}

func digestRecord(digit string) string { return strings.Repeat(digit, 64) + "  ./any\x00" }

func TestASecondLookTrustsADigestOnlyForTheSameUntouchedFile(t *testing.T) {
	for name, c := range map[string]struct {
		again []string
		want  string
	}{
		"untouched":      {[]string{fileRecord("", "a", 1, 100)}, "aa"},
		"written":        {[]string{fileRecord("#", "a", 1, 300), digestRecord("c")}, "cc"},
		"another file":   {[]string{fileRecord("", "a", 9, 100)}, "asked afresh"},
		"clock set back": {[]string{fileRecord("", "a", 1, 50)}, "asked afresh"},
	} {
		probe, keys, got := describeProbe(slices.Values([]string{"a", "b"}), 10), []string{"/t"}, ""
		look := func(records ...string) {
			got = "asked afresh"
			probe.Parse(nil, replyOf(records...), keys, func(_ string, l listing, err error) { got = fmt.Sprint(err, l.entries["a"].Digest)[6:8] })
		}
		since := func() string { return probe.Request(nil, keys).Args[2] }
		look(fileRecord("#", "a", 1, 100), fileRecord("#", "b", 2, 200), digestRecord("a"), digestRecord("b"))
		if since() != "198" {
			t.Errorf("the second look reads what changed after %q", since())
		}
		if look(c.again...); got != c.want || c.want == "asked afresh" && since() != "" {
			t.Errorf("%s: got %q, and next reads what changed after %q", name, got, since())
		}
	}
}

func FuzzListing(f *testing.F) {
	f.Add(fileRecord("#", "a/b", 1, 1) + digestRecord("a"))
	f.Add(fileRecord("", "../b", 1, 1))
	f.Add(fileRecord("#", "undigested", 1, 1))
	f.Fuzz(func(t *testing.T, reply string) {
		l, _ := listingOf(replyOf(reply))
		for name := range l.entries {
			if !filepath.IsLocal(name) || filepath.Clean(name) != name {
				t.Errorf("%q is not a name in the tree", name)
			}
		}
	})
}
