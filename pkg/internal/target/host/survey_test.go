package host

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

func FuzzAnObservationAnswersEveryPathOrFails(f *testing.F) {
	const (
		changed    = " 2025-01-02 03:04:05.000000006 +0100\n"
		file, link = "81a4:0:0:1:2:3:4.5" + changed, "a1ff:0:0:1:2:3:4.5" + changed
	)
	f.Add(file+link, `"${1}" "${2}"`, "", strings.Repeat("ab", 32)+"  /a\n", "target\x00")
	f.Add(file, `"${1}"`, `"${2}"`, `\`+strings.Repeat("ab", 32)+"  a\\nb\n", "\x00")
	f.Add("", "", "", "zz  /a\n", "\x00\x00")
	f.Add("ffff:-1:0:1:2:3:4\n", `"${3}"`, "0", "", "")
	f.Fuzz(func(t *testing.T, stat, present, absent, digests, targets string) {
		asked := []string{"/a", "/b"}
		var reply shell.Reply
		for _, survey := range [][3]string{{"entries", stat, present}, {"targets", targets, `"${2}"`}, {"absent", "", absent}, {"digests", digests, `"${1}"`}} {
			reply.Parts = append(reply.Parts, shell.Part{Label: survey[0], Data: []byte(survey[1])}, shell.Part{Label: "about", Data: []byte(survey[2])})
		}
		entries, err := parseLook(reply, asked, len(asked))
		if err != nil {
			return
		}
		for i, p := range asked {
			switch e := entries[p]; {
			case e == nil:
				t.Errorf("%s has no answer", p)
			case e.Type == File && e.Size <= maxContent && len(e.Digest) != 64 && e.digestError == "", e.Type == Link && e.Target == "" && e.unreadable == "":
				t.Errorf("%s has half an answer: %+v", p, e)
			case e.Type == Absent && e.unreadable == "" && !strings.ContainsRune(absent, rune('1'+i)):
				t.Errorf("%s is taken for absent, which the target never said", p)
			}
		}
	})
}

func TestAVersionDoesNotDependOnTheTimeZone(t *testing.T) {
	berlin, _ := parseEntry("81a4:0:0:1:77:3:4.5 1970-01-01 01:00:05.000000006 +0100")
	utc, _ := parseEntry("81a4:0:0:1:77:3:4.5 1970-01-01 00:00:05.000000006 +0000")
	if berlin.Version != "77:5000000006" || utc.Version != berlin.Version {
		t.Errorf("the versions are %q and %q", berlin.Version, utc.Version)
	}
}
