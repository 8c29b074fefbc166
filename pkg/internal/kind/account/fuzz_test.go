package account

import (
	"strings"
	"testing"
)

func FuzzAPasswordHashCannotBreakALineOfShadow(f *testing.F) {
	f.Add([]byte("$6$salt$" + strings.Repeat("a", 86) + "\n"))
	f.Fuzz(func(t *testing.T, secret []byte) {
		if hash, err := parseHash(secret); err == nil && strings.ContainsAny(hash, ":\r\n\x00") {
			t.Errorf("%q passes", hash)
		}
	})
}
