package redact

import "testing"

func TestMask(t *testing.T) {
	for _, c := range []struct {
		known     []string
		text, out string
	}{
		{[]string{"hunter2\n"}, "a=hunter2, b=xhunter2x", "a=[redacted], b=x[redacted]x"},
		{[]string{"line one\n}\n  line two  "}, "line two } line one", "[redacted] } [redacted]"},
		{[]string{"abcdef", "defghi"}, "abcdefghi!", "[redacted]!"},
		{[]string{"42"}, "42 is not 142 or 42x, but 42", "[redacted] is not 142 or 42x, but [redacted]"},
		{[]string{"a\"b\x1bc"}, `a"b\x1bc "a\"b\x1bc"`, `[redacted] "[redacted]"`},
		{[]string{"redacted", "dact"}, "[redacted]", "[redacted]"},
		{[]string{"https://me:p%40ss@host/x"}, "me p@ss p%40ss host", "me [redacted] [redacted] host"},
		{[]string{"https://token@host", "ssh://git@host"}, "token git", "[redacted] git"},
		{[]string{"", " \n"}, "a b", "a b"},
	} {
		var s Secrets
		for _, value := range c.known {
			s.Learn(value)
		}
		if got := s.Mask(c.text); got != c.out {
			t.Errorf("with %q known, %q became %q, want %q", c.known, c.text, got, c.out)
		}
	}
}
