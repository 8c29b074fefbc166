package host

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

func FuzzAnObservationAnswersEveryPathOrFails(f *testing.F) {
	const file, link = "81a4:0:0:1:2:3:4.5 /a\x00", "a1ff:0:0:1:2:3:4.5 /b\x00"
	f.Add(file+link, "", strings.Repeat("ab", 32)+"  /a\x00", "target\x00")
	f.Add(file, "stat: cannot statx '/b': No such file or directory", "", "")
	f.Add("", "x: Permission denied\ny:", "zz  /a\x00", "\x00\x00")
	f.Add("ffff:-1:0:1:2:3:4 /c\x00", "", "", "")
	f.Fuzz(func(t *testing.T, stat, complaints, digests, targets string) {
		asked := []string{"/a", "/b"}
		entries, err := parseLook(shell.Reply{Parts: []shell.Part{
			{Label: "entries", Data: []byte(stat)}, {Label: "entries-errors", Data: []byte(complaints)},
			{Label: "link", Data: []byte("/b")}, {Label: "targets", Data: []byte(targets)}, {Label: "digests", Data: []byte(digests)},
		}}, asked, len(asked))
		if err != nil {
			return
		}
		for _, p := range asked {
			switch e := entries[p]; {
			case e == nil:
				t.Errorf("%s has no answer", p)
			case e.Type == File && len(e.Digest) != 64 && e.digestError == "", e.Type == Link && e.Target == "" && e.unreadable == "":
				t.Errorf("%s has half an answer: %+v", p, e)
			case e.Type == Absent && e.unreadable == "" && !strings.Contains(complaints, "No such file or directory"):
				t.Errorf("%s is taken for absent, which the target never said", p)
			}
		}
	})
}
