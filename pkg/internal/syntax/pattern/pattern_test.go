package pattern

import "testing"

func TestAPatternCoversWhatIsBelowItsMatch(t *testing.T) {
	for _, c := range []struct{ pattern, path, covering string }{
		{"/etc/app/", "/etc/app/a/b", "/etc/app"},
		{"/etc/app", "/etc/apple", ""},
		{"/etc/*.local", "/etc/a/b.local", ""},
		{"**/*.pyc", "/opt/a/b.pyc", "/opt/a/b.pyc"},
		{`/etc/a\[1]`, "/etc/a[1]", "/etc/a[1]"},
		{"user:*", "/etc/user:x", ""},
	} {
		var p Pattern
		if err := p.ParseField(c.pattern); err != nil {
			t.Fatal(err)
		}
		if got := (List{p}).Covering(c.path); got != c.covering {
			t.Errorf("%s covers %s by %q, want %q", c.pattern, c.path, got, c.covering)
		}
	}
}

func TestAPatternThatCouldMatchNothingIsRefused(t *testing.T) {
	for _, text := range []string{"motd", "*.bak", "users:ana", "user:", "/etc/[a", ""} {
		if new(Pattern).ParseField(text) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
