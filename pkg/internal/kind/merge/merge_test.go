package merge

import (
	"regexp"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

func TestAPartChangesAndEveryOtherByteStays(t *testing.T) {
	const begin, end = "# BEGIN SINTER MANAGED BLOCK m", "# END SINTER MANAGED BLOCK m"
	line := Part{Merge: "line", Line: "b 2"}
	matched := Part{Merge: "line", Line: "b 2", Match: &pattern{regexp.MustCompile(`^#?b \d$`)}}
	block := Part{Merge: "block", Marker: "m", Content: "x\ny\n"}
	key := Part{Merge: "key_value", Key: "k", Value: value.Text("2")}
	spaced := Part{Merge: "key_value", Key: "k", Value: value.Text("2"), Separator: " "}
	for _, c := range []struct {
		name                 string
		part                 Part
		old, present, absent string
	}{
		{"empty file", line, "", "b 2\n", ""},
		{"no final newline", line, "a", "a\nb 2\n", "a"},
		{"CRLF", line, "a\r\nc", "a\r\nc\r\nb 2\r\n", "a\r\nc"},
		{"byte order mark", line, "\uFEFFb 2\nc\n", "\uFEFFb 2\nc\n", "\uFEFFc\n"},
		{"other encoding", line, "\xe9\n", "\xe9\nb 2\n", "\xe9\n"},
		{"match", matched, "a\r\n#b 1\r\nc", "a\r\nb 2\r\nc", "a\r\nc"},
		{"match on the last line", matched, "a\nb 1", "a\nb 2", "a\n"},
		{"new block", block, "a\n", "a\n" + begin + "\nx\ny\n" + end + "\n", "a\n"},
		{"old block", block, begin + "\r\nold\r\n" + end + "\r\nz", begin + "\r\nx\r\ny\r\n" + end + "\r\nz", "z"},
		{"key", key, "#k=0\nkk=0\n  k = 1\n", "#k=0\nkk=0\n  k = 2\n", "#k=0\nkk=0\n"},
		{"key that is right", key, "k =\t2 \n", "k =\t2 \n", ""},
		{"new key", key, "k 1\n", "k 1\nk=2\n", "k 1\n"},
		{"blank separator", spaced, "kk 1\nk\t1\n", "kk 1\nk\t2\n", "kk 1\n"},
		{"key with no value", spaced, "k\n", "k 2\n", ""},
	} {
		for present, want := range map[bool]string{true: c.present, false: c.absent} {
			for _, from := range []string{c.old, want} {
				if got, err := c.part.Into([]byte(from), present); err != nil || string(got) != want {
					t.Errorf("%s, present=%t: %q becomes %q, %v; want %q", c.name, present, from, got, err, want)
				}
			}
		}
	}

	for _, c := range []struct {
		part       Part
		old, cause string
	}{
		{matched, "b 1\nb 2\n", "lines 1 and 2 both match"},
		{key, "k=1\n\nk=2\n", "lines 1 and 3 both set"},
		{block, begin + "\n", "line 1 has no partner"},
		{block, end + "\n" + begin + "\n", "no partner"},
		{block, begin + "\n" + end + "\n" + begin + "\n" + end, "both begin"},
		{block, begin + "\n" + begin + "2\n" + end + "\n", "another block"},
		{line, "a\x00\n\x00", "not a text file"},
	} {
		for _, present := range []bool{true, false} {
			if _, err := c.part.Into([]byte(c.old), present); err == nil || !strings.Contains(err.Error(), c.cause) {
				t.Errorf("%q gives %v, want %q", c.old, err, c.cause)
			}
		}
	}
}
