package change

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/target/host"
)

// editsOf takes paths. After one, "*" marks it a directory, "!" exposed, "~" existing, "+" owing a debt and "#" journalled.
func editsOf(paths string) (edits []*batched) {
	for word := range strings.FieldsSeq(paths) {
		b := &batched{Edit: &Edit{Old: host.Entry{Path: strings.TrimRight(word, "*!~+#"), Type: host.Absent}, Exposed: strings.Contains(word, "!")}}
		if strings.Contains(word, "~") {
			b.Old.Type = host.File
		}
		if strings.Contains(word, "+") {
			b.ledger.Debts = []string{"restart"}
		}
		if strings.Contains(word, "#") {
			b.ledger.Undo = "undo/run/1"
		}
		if strings.Contains(word, "*") {
			b.New.Type = host.Directory
		}
		edits = append(edits, b)
	}
	nest(edits)
	return edits
}

func pathsOf(edits []*batched) string {
	return strings.Join(each(edits, func(b *batched) string { return b.Old.Path }), " ")
}

func TestDirectoriesAreStagedTogetherOnlyIfTheyExistAndNobodyCanSwapThem(t *testing.T) {
	for paths, want := range map[string]string{
		"/a/1 /b/1 /a/2":                  "/a/1 /b/1 /a/2",
		"/a /b /a/1 /b/1 /c /a/2":         "/a /b /c | /a/1 /b/1 /a/2",
		"/a /a/1 /b /b/1 /a/2":            "/a /b | /a/1 /a/2 | /b/1",
		"/a/1 /u/1! /b/1 /v/1! /u/2!":     "/a/1 /b/1 | /u/1 /u/2 | /v/1",
		"/tmp/1 /a/1 /tmp/2!":             "/tmp/1 /tmp/2 | /a/1",
		"/a/1 /u/d! /u/d/1! /b/1 /u/d/2!": "/a/1 /b/1 | /u/d | /u/d/1 /u/d/2",
	} {
		var groups []string
		for _, group := range stagingGroups(editsOf(paths)) {
			groups = append(groups, pathsOf(group))
		}
		if got := strings.Join(groups, " | "); got != want {
			t.Errorf("%s is staged as %s, not %s", paths, got, want)
		}
	}
}

func TestOnlyNewNeighboursWithNothingToRecordLandTogether(t *testing.T) {
	for paths, want := range map[string]string{
		"/1 /2 /3 /4 /5 /d/6 /7":  "/2 /3 /4 /5",
		"/1 /2 /3 /4 /5 /6~ /7":   "/2 /3 /4 /5",
		"/1 /2 /3 /4 /5 /6+":      "/2 /3 /4 /5",
		"/1+ /2+ /3 /4+ /5 /6#":   "/2 /3 /4 /5",
		"/1~ /2 /3 /4 /5":         "",
		"/1# /2# /3# /4# /5# /6#": "",
		"/1 /2 /3 /4 /5 /6* /6/1": "/2 /3 /4 /5",
		"/1 /2 /3":                "",
	} {
		edits := editsOf(paths)
		if got := pathsOf(followersOf(edits[0], edits[1:])); got != want {
			t.Errorf("of %s, %q follow the first, not %q", paths, got, want)
		}
	}
}

func TestANewDirectoryLandsWithWhatTheNextEditsPutInIt(t *testing.T) {
	for paths, want := range map[string]string{
		"/s/a* /s/a/b* /s/a/b/1 /s/a/2 /s/3": "./a ./a/b ./a/b/1 ./a/2 ./3",
		"/a* /a/1 /ab /a/2":                  "./a ./a/1 ./ab ./2",
		"/a* /a/1 /a/2+ /a/3":                "./a ./a/1 ./2 ./3",
		"/a*# /a/1#":                         "./a ./1",
	} {
		if got := strings.Join(each(editsOf(paths), (*batched).staged), " "); got != want {
			t.Errorf("%s is staged at %s, not %s", paths, got, want)
		}
	}
}
