package address_test

import (
	"testing"

	"github.com/sinter/sinter/pkg/internal/syntax/address"
)

func TestOnlyAKnownScopeIsTakenFromAnID(t *testing.T) {
	known := func(s address.Scope) bool { return s == "shop" || s == "shop/tls[1]" }
	for id, want := range map[string]address.Address{
		"/etc/motd":        {Name: "/etc/motd"},
		"blog/conf":        {Name: "blog/conf"},
		"shop//etc/motd":   {Scope: "shop", Name: "/etc/motd"},
		"shop/tls[1]/cert": {Scope: "shop/tls[1]", Name: "cert"},
	} {
		if got := address.Parse(id, nil, known); got != want || got.String() != id {
			t.Errorf("%s is %#v", id, got)
		}
	}
}

func FuzzAScopeIsTheInsideOfItsUse(f *testing.F) {
	for text, valid := range map[string]bool{"a": true, "a[0]": true, "a[1]/b[22]": true, "": false, "/a": false, "a/": false, "a[-1]": false, "a[01]": false, "a[1": false} {
		if _, ok := address.Scope(text).Use(); ok != valid {
			f.Errorf("%q: valid is %v", text, ok)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if use, ok := address.Scope(text).Use(); ok && use.Scope.Address(use.Name, use.LoopIndex()).String() != text {
			t.Errorf("%q is %#v", text, use)
		}
	})
}
