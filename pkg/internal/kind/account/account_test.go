package account

import (
	"strings"
	"testing"
)

func TestOnlyOneWholeHashIsAPassword(t *testing.T) {
	sha := "$6$salt$" + strings.Repeat("a", 86)
	for secret, valid := range map[string]bool{
		sha: true, sha + "\n": true, sha + "\r\n": true,
		"$6$rounds=9000$salt$" + strings.Repeat("a", 86): true,
		"$y$j9T$salt$" + strings.Repeat("a", 43):         true,
		"hunter2":                                        false, "$1$salt$abc": false, sha[:40]: false, "!" + sha: false,
		sha + "\nroot:" + sha: false, "$6$a:b$" + strings.Repeat("a", 86): false,
	} {
		hash, err := parseHash([]byte(secret))
		if (err == nil) != valid || valid && hash != strings.TrimSpace(secret) {
			t.Errorf("%q gives %q, %v", secret, hash, err)
		}
		if err != nil && strings.Contains(err.Error(), secret) {
			t.Errorf("the error repeats the secret: %v", err)
		}
	}
}

func TestAnAccountWithoutAPasswordIsNotLocked(t *testing.T) {
	for field, lock := range map[string]string{"": "", "!": "", "!!": "", "*": "", "$6$x": "", "!$6$x": "!", "!!$6$x": "!!", "!*": ""} {
		if got := lockOf(field); got != lock {
			t.Errorf("lockOf(%q) = %q, want %q", field, got, lock)
		}
	}
}

func TestANameCannotBeAnOptionOrANumber(t *testing.T) {
	for text, valid := range map[string]bool{
		"www-data": true, "_apt": true, "first.last": true, "host$": true,
		"": false, "-r": false, "1000": false, "a:b": false, "a b": false, "a\n": false, strings.Repeat("a", 33): false,
	} {
		if err := new(name).ParseField(text); (err == nil) != valid {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
