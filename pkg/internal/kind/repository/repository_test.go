package repository

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/target/change"
)

func TestAKeyIsTheSameHoweverItWasSaved(t *testing.T) {
	binary := "\x98\x33\x04" + strings.Repeat("k", 100)
	clean := string(armour([]byte(binary)))
	for _, saved := range []string{
		binary, clean, strings.TrimSpace(clean), "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"Our key:\n" + strings.ReplaceAll(strings.Replace(clean, "\n", "\nVersion: 1\n", 1), "\n", " \n  "),
	} {
		if got, err := readKey(change.Bytes([]byte(saved))); string(got) != clean {
			t.Errorf("%q gives %q, %v", saved, got, err)
		}
	}
	if got, _ := readKey(change.Bytes([]byte(clean + clean))); string(got) != clean+clean {
		t.Errorf("two keys give %q", got)
	}
	for saved, why := range map[string]string{
		"": "not an OpenPGP", "<html>404</html>": "not an OpenPGP", clean[:100]: "damaged", strings.Replace(clean, "a2tr", "a2tt", 1): "damaged",
		"\x94\x58\x04": "secret key", strings.ReplaceAll(clean, "PUBLIC", "PRIVATE"): "secret key",
	} {
		if _, err := readKey(change.Bytes([]byte(saved))); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%q gives %v", saved, err)
		}
	}
}

func TestNoValueCanAddAFieldToTheDefinition(t *testing.T) {
	for url, valid := range map[string]bool{
		"https://example.org/el/$releasever/$basearch": true, "file:/srv/debs\n": true,
		"example.org": false, "https://a\nTrusted: yes": false, "https://a https://b": false, "https://a,https://b": false, "": false,
	} {
		if err := new(address).ParseField(url); (err == nil) != valid {
			t.Errorf("%q gives %v", url, err)
		}
	}
	for _, text := range []string{"", "../x", "a b", "a]\n[b", ".hidden", "main"} {
		if new(name).ParseField(text) == nil {
			t.Errorf("%q passes as a name", text)
		}
	}
}
