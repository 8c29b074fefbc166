package host

import (
	"path"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

func FuzzAnAccountComesFromALineOfItsOwn(f *testing.F) {
	f.Add("root:x:0:0:root:/root:/bin/sh\nroot:x:1:1:::\n+::::::\n", "adm:x:4:a,b\nbad\n")
	f.Fuzz(func(t *testing.T, passwd, group string) {
		all := parseAccounts(passwd, group)
		for name, user := range all.users {
			if user.UID < 0 || user.GID < 0 || !strings.Contains("\n"+passwd, "\n"+name+":") {
				t.Errorf("the user %q is %+v", name, user)
			}
		}
		for name, g := range all.groups {
			if g.GID < 0 || !strings.Contains("\n"+group, "\n"+name+":") {
				t.Errorf("the group %q is %+v", name, g)
			}
		}
	})
}

func FuzzAListingNeverLeadsOutOfItsDirectory(f *testing.F) {
	f.Add([]byte("a\x00..\x00b/c\x00\x00"))
	f.Fuzz(func(t *testing.T, names []byte) {
		for _, name := range parseListing(shell.Reply{Parts: []shell.Part{{}, {Label: "names", Data: names}}}).names {
			if path.Dir(path.Join("/d/e", name)) != "/d/e" {
				t.Errorf("it lists %q", name)
			}
		}
	})
}
