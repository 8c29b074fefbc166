package authorizedkeys

import (
	"bytes"
	"crypto/ed25519"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
)

// spelt puts real keys in place of <a>, <b> and <c>.
func spelt(text string) string {
	for _, letter := range []byte("abc") {
		public, _ := ssh.NewPublicKey(ed25519.PublicKey(bytes.Repeat([]byte{letter}, ed25519.PublicKeySize)))
		text = strings.ReplaceAll(text, "<"+string(letter)+">", strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))))
	}
	return text
}

func TestOnlyTheLinesThatMustChangeDo(t *testing.T) {
	for _, c := range []struct{ name, old, keys, how, want string }{
		{"a new file", "", "<a> ana\n<a> again", "", "<a> ana\n"},
		{"another comment", "  <a>\told", "<a> new", "", "  <a>\told"},
		{"no final newline", "# mine\n\n<b>", "<a>", "", "# mine\n\n<b>\n<a>\n"},
		{"CRLF", "<b>\r\n\r\n", "<b>\r\n<a>\r\n", "", "<b>\r\n\r\n<a>\r\n"},
		{"a key in a comment", "# <a>\n", "<a>", "", "# <a>\n<a>\n"},
		{"options stay", `command="echo \"a, b\"",no-pty <a>`, "<a>", "exclusive", `command="echo \"a, b\"",no-pty <a>`},
		{"options are set", "<a>\n<b>\nno-pty <a>\n", "restrict <a>", "", "<b>\nrestrict <a>\n"},
		{"one key with two sets of options", "pty <a>\n", "no-pty <a>\npty <a>", "", "pty <a>\nno-pty <a>\n"},
		{"every repeat goes", "<a>\n<b>\nno-pty <a> x", "<a>", "absent", "<b>\n"},
		{"exclusive", "# c\n<c>\n<a>\n<a>\n", "<a>\n<b>", "exclusive", "# c\n<a>\n<a>\n<b>\n"},
	} {
		var declared keyText
		if err := declared.ParseField(spelt(c.keys)); err != nil {
			t.Fatal(c.name, err)
		}
		w := wanted{keys: declared.keys, absent: c.how == "absent", exclusive: c.how == "exclusive"}
		m, err := w.into([]byte(spelt(c.old)))
		if err != nil || string(m.text) != spelt(c.want) {
			t.Errorf("%s: %q, %v", c.name, m.text, err)
		}
		if again, _ := w.into(m.text); again.added != nil || again.removed != nil {
			t.Errorf("%s does not converge", c.name)
		}
	}
}

func TestALineThatSshdWouldNotTakeIsNamed(t *testing.T) {
	for _, line := range []string{"ssh-ed25519 AAAA", "hello", "\uFEFF<a>", `command="open <a>`, "<a>\r<b>"} {
		if _, err := (wanted{}).into([]byte(spelt("<c>\n" + line + "\n"))); err == nil || !strings.Contains(err.Error(), "line 2 ") {
			t.Errorf("%q gives %v", line, err)
		}
	}
}
