package packages

import (
	"strings"
	"testing"
)

func FuzzEachPackageComesFromOneLine(f *testing.F) {
	f.Add("nginx\tamd64\t1.22\tinstall ok installed\nwarning: x\nb\tall\t1\thold reinstreq unpacked\n")
	f.Fuzz(func(t *testing.T, listed string) {
		db, _ := parseDatabase(replyOf(0, "answer", listed))
		for name, all := range db.records {
			if len(all) > strings.Count("\n"+strings.TrimSpace(listed), "\n"+name+"\t") || all[0].Status == "" {
				t.Errorf("%q is %+v", name, all)
			}
		}
	})
}
